import { lanes } from "@ralph/core/state/journal";
import { IN_PLACE, type Work } from "@ralph/core/state/lane";
import type { Workspace } from "@ralph/core/workspace";
import { commitOf } from "../../git/refs.ts";

/** The checkout's task, if an agent is at it or has left commits up to `tip` that no gate has passed. */
export function uncheckedWork(workspace: Workspace, tip: string): Work | null {
  const state = lanes.get(workspace, IN_PLACE)?.state;
  if (!state || !("work" in state)) return null;
  const { work, phase } = state;
  const hasCommits = work.lastHead === tip && tip !== work.baseline.head;
  return hasCommits || (phase !== "unfinished" && phase !== "claimed") ? work : null;
}

/** The last commit of a branch that may be built on; null where the branch is gone. */
export async function goodTip(workspace: Workspace, branch: string): Promise<string | null> {
  const tip = await commitOf(workspace.root, `refs/heads/${branch}`);
  const baseline = tip ? uncheckedWork(workspace, tip)?.baseline : undefined;
  return baseline?.branch === branch ? baseline.head : tip;
}
