import { existsSync } from "node:fs";
import { join } from "node:path";
import { RalphError } from "@ralph/core/errors";
import { isOwned, lanes } from "@ralph/core/state/journal";
import { forgetLane } from "@ralph/core/state/worktree-lanes";
import { ownIdentity } from "@ralph/core/system/process-identity";
import { resumeLanding } from "../../delivery/land.ts";
import { setMergeState } from "../../delivery/queue-entry.ts";
import { endTrial } from "../../delivery/trial.ts";
import { warn } from "../../events.ts";
import { insideRoot } from "../../git/own-files.ts";
import { commitOf } from "../../git/refs.ts";
import { clearStaleLocks } from "../../git/stale-locks.ts";
import { branchRef, relinkWorktree } from "../../git/worktree.ts";
import { recoverLane } from "../../iteration/recover.ts";
import type { Run } from "../../run/run.ts";
import { openSite } from "../../run/site.ts";
import { leaveWorktree } from "./enter-leave.ts";
import { collectCopies } from "./file-copies.ts";
import { hasWorktree, type WorktreeLane, type WorktreeSite } from "./lane.ts";
import { isCheckedOut } from "./prepare.ts";
import { forgetBranchlessLane } from "./remove.ts";

/**
 * Puts in order the worktrees that earlier runs left, so that each can be taken up, merged or forgotten.
 * The caller holds the merge lock and may move the branch.
 */
export async function sortOutWorktrees(run: Run): Promise<void> {
  const { workspace } = run;
  for (const found of lanes.all(workspace).filter(hasWorktree)) {
    // Its owner lives, so it was another loop that died while landing it.
    if (isOwned(found)) await resumeLanding({ ...openSite(run, found), lane: found });
    const lane = await run.ledger.exclusively(() => claim(run, found.id));
    if (!lane) continue;
    if (!followMove(run, lane)) {
      forgetLane(workspace, lane.id);
      continue;
    }
    try {
      await sortOut({ ...openSite(run, lane), lane });
    } catch (error) {
      if (!(error instanceof RalphError) || lane.worktree.landing) throw error;
      lanes.put(workspace, { ...lane, owner: null });
      warn(run.emit, `Left the worktree ${lane.dir} as it is: ${error.message}`);
    }
  }
}

function claim({ workspace }: Run, id: string): WorktreeLane | null {
  const lane = lanes.get(workspace, id);
  if (!hasWorktree(lane) || isOwned(lane)) return null;
  lane.owner = ownIdentity();
  lanes.put(workspace, lane);
  return lane;
}

async function sortOut(site: WorktreeSite): Promise<void> {
  const { run, lane } = site;
  const { workspace } = run;
  const { worktree } = lane;
  await resumeLanding(site);
  const wasMade = worktree.stage !== "absent" || worktree.merge !== null;
  if (wasMade && !(await commitOf(workspace.root, branchRef(lane)))) return forgetBranchlessLane(site);

  if (isCheckedOut(site)) {
    await clearStaleLocks(lane.dir, lane.dir, { ownOnly: true });
    await endTrial(site);
    await recoverLane(site);
    await collectCopies(site, null);
  }
  const unqueued = worktree.passed.length > 0 && !worktree.merge;
  if (unqueued) setMergeState(workspace, lane, run.config.parallel.merge_policy === "manual" ? "manual" : "queued");
  await leaveWorktree(site);
}

/** Finds the worktree again in a project that was moved or copied. False where it is still the original's. */
function followMove({ workspace }: Run, lane: WorktreeLane): boolean {
  const { worktree, dir: formerDir } = lane;
  if (worktree.home === workspace.root) return true;
  const path = insideRoot(worktree.home, formerDir);
  if (path === null && existsSync(worktree.home)) return false;
  if (path !== null) lane.dir = join(workspace.root, path);
  relinkWorktree(workspace.root, lane.dir, formerDir);
  worktree.home = workspace.root;
  lanes.put(workspace, lane);
  return true;
}
