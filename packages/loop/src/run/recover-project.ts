import { existsSync } from "node:fs";
import { join } from "node:path";
import { RalphError } from "@ralph/core/errors";
import { isOwned } from "@ralph/core/state/journal";
import type { Source } from "@ralph/core/state/lane";
import { forgetLane } from "@ralph/core/state/worktree-lanes";
import { insideRoot } from "@ralph/core/system/paths";
import type { Workspace } from "@ralph/core/workspace";
import { resumeLanding } from "../delivery/land.ts";
import { warn } from "../events.ts";
import { requireCommittable } from "../git/preflight.ts";
import { commitOf } from "../git/refs.ts";
import { unmarkBare } from "../git/repair.ts";
import { clearStaleLocks } from "../git/stale-locks.ts";
import { readStatus } from "../git/status.ts";
import { branchRef, relinkWorktree } from "../git/worktree.ts";
import { Lane } from "../journal/lane.ts";
import { mayTouchCheckout } from "../journal/locks.ts";
import { WorktreeLane } from "../journal/worktree-lane.ts";
import { endMerge } from "../workplace/worktree/end-merge.ts";
import { isCheckedOut } from "../workplace/worktree/prepare.ts";
import { forgetBranchlessLane, removeSpares } from "../workplace/worktree/remove.ts";
import { collectCopies } from "../workplace/worktree/shared-files.ts";
import { openInPlace, openWorktree, recoverLane } from "./open-lane.ts";
import type { Run } from "./run.ts";

/** Puts in order what earlier runs left in the checkout and its worktrees. Gives the branch that work goes to. */
export async function recoverProject(run: Run): Promise<string> {
  const { workspace } = run;
  await unmarkBare(workspace, run.loop.emit);
  if (run.primary) {
    const active = openInPlace(run);
    await recoverLane(run, active);
    if (!active.place.lane.work) active.place.lane.finishTask();
  }
  // Taking the lock also waits for a merge that began before this run had the checkout.
  if (mayTouchCheckout(run)) await run.queue.withLock(() => recoverWorktrees(run));
  const { root } = workspace;
  return run.primary ? requireCommittable(root, await readStatus(root)) : branchOfCheckout(workspace, run.source);
}

/** An agent in a busy checkout may be on any branch just now. */
export async function branchOfCheckout(workspace: Workspace, source: Source): Promise<string> {
  const busyBranch = Lane.inPlace(workspace, source).work?.baseline.branch;
  return busyBranch ?? requireCommittable(workspace.root, await readStatus(workspace.root));
}

/** Leaves each worktree so that it can be taken up, merged or forgotten. */
async function recoverWorktrees(run: Run): Promise<void> {
  const { workspace, ledger, loop } = run;
  // First, since one of them may still have a lane's branch checked out.
  await removeSpares({ ledger, emit: loop.emit }, run.spares);
  for (const lane of mayTouchCheckout(run) ? WorktreeLane.all(workspace) : []) {
    // Its owner lives, so it was another loop that died while landing it.
    if (isOwned(lane.record)) await resumeLanding(openWorktree(run, lane).place);
    const isOurs = await ledger.exclusively(() => {
      const isFree = lane.reload() && !isOwned(lane.record);
      if (isFree) lane.occupy();
      return isFree;
    });
    if (!isOurs) continue;
    try {
      if (followMove(workspace, lane)) await recoverWorktree(run, lane);
      else forgetLane(workspace, lane.id);
    } catch (error) {
      if (!(error instanceof RalphError) || lane.state.phase === "landing") throw error;
      lane.release();
      warn(loop.emit, `Left the worktree ${lane.dir} as it is: ${error.message}`);
    }
  }
}

async function recoverWorktree(run: Run, lane: WorktreeLane): Promise<void> {
  const active = openWorktree(run, lane);
  const { place } = active;
  await resumeLanding(place);
  const wasMade = lane.worktree.stage !== "absent" || lane.worktree.queue !== null;
  if (wasMade && !(await commitOf(run.workspace.root, branchRef(lane)))) return forgetBranchlessLane(place);

  if (isCheckedOut(place)) {
    await clearStaleLocks(lane.dir, lane.dir, { ownOnly: true });
    await endMerge(place);
    await recoverLane(run, active);
    await collectCopies(place, null);
  }
  const { passed, queue } = lane.worktree;
  if (passed.length > 0 && !queue)
    lane.setQueueStatus(run.config.parallel.merge_policy === "manual" ? "manual" : "queued");
  await place.leave();
}

/** Finds the worktree again in a project that was moved or copied. False where it is still the original's. */
function followMove({ root }: Workspace, lane: WorktreeLane): boolean {
  const { home } = lane.worktree;
  if (home === root) return true;
  const path = insideRoot(home, lane.dir);
  if (path === null && existsSync(home)) return false;
  const dir = path === null ? lane.dir : join(root, path);
  relinkWorktree(root, dir, lane.dir);
  lane.moveTo(dir);
  return true;
}
