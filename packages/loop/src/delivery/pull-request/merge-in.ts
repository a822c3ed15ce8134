import { randomBytes } from "node:crypto";
import { resolve } from "node:path";
import type { Source } from "@ralph/core/state/lane";
import type { Proof } from "@ralph/core/state/proof";
import { git } from "@ralph/core/system/git";
import { signingFlags } from "../../git/history.ts";
import { isAncestor } from "../../git/refs.ts";
import { WorktreeLane } from "../../journal/worktree-lane.ts";
import type { Project } from "../../project.ts";
import { withLog } from "../../workplace/workplace.ts";
import { endMerge } from "../../workplace/worktree/end-merge.ts";
import { isCheckedOut, prepareWorktree } from "../../workplace/worktree/prepare.ts";
import type { Spares } from "../../workplace/worktree/spares.ts";
import type { Worktree } from "../../workplace/worktree.ts";
import { type Combiner, combine } from "../combine.ts";
import type { Sides } from "../git-merge.ts";

export interface Merger extends Project, Combiner {
  source: Source;
  spares: Spares;
  open(lane: WorktreeLane): Worktree;
}

/**
 * Merges `target` into `tip`, the head of `branch`, as the merge queue would: in a worktree, through the checks, and
 * with an agent's fix. It moves no branch. Null where the run's end cut it short.
 */
export async function mergeIn(
  merger: Merger,
  branch: string,
  sides: Required<Sides>,
): Promise<{ commit: string; proof: Proof } | { reason: string } | null> {
  const { workspace, config, source, lifetime } = merger;
  const { root } = workspace;
  const { tip, target, about } = sides;
  const id = `update-${randomBytes(3).toString("hex")}`;
  const dir = resolve(root, config.parallel.worktree_root, id);
  const lane = WorktreeLane.create(workspace, { id, dir, source, target: branch, prompt: null });
  lane.occupy();
  merger.spares.lend(lane);
  const place = merger.open(lane);
  try {
    if (!(await prepareWorktree(place))) return null;
    lane.startMerge(tip);
    const result = await withLog(place, id, (context) => combine(place, merger, sides, context));
    if ("reason" in result) return lifetime.isEnding() ? null : result;
    const { checked, proof } = result;
    const hasTarget = await isAncestor(root, target, tip);
    const isAsItWas = hasTarget && checked.tree === (await git(root, ["rev-parse", `${tip}^{tree}`]));
    const args = [
      "commit-tree",
      checked.tree,
      "-p",
      tip,
      ...(hasTarget ? [] : ["-p", target]),
      ...(await signingFlags(root)),
    ];
    const stdin = hasTarget ? "Make the checks pass\n" : `Merge branch '${about.target}' into ${branch}\n`;
    const commit = isAsItWas ? tip : await git(root, args, { stdin });
    // All that the worktree holds is in that commit, so nothing of it has to be saved.
    lane.startMerge(tip, checked);
    return { commit, proof };
  } finally {
    if (isCheckedOut(place)) await endMerge(place);
    await place.leave();
  }
}
