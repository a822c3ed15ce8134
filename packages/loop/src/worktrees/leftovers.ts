import { existsSync } from "node:fs";
import { isOwned, lanes } from "@ralph/core/state/journal";
import { ownIdentity } from "@ralph/core/system/process-identity";
import { commitOf } from "../git/refs.ts";
import { clearStaleLocks } from "../git/stale-locks.ts";
import { recoverLane } from "../iteration/recover.ts";
import type { Run } from "../run/run.ts";
import { openSite } from "../run/site.ts";
import { branchRef } from "./git-worktree.ts";
import { resumeLanding } from "./land.ts";
import { dropLane, leaveWorktree } from "./lifecycle.ts";
import type { WorktreeLane } from "./merge-state.ts";
import { enqueue } from "./queue.ts";

/** Puts in order the worktrees that earlier runs left, so that each can be taken up, merged or forgotten. */
export async function sortOutWorktrees(run: Run, mayMoveBranch: boolean): Promise<void> {
  const { workspace } = run;
  for (const { id } of lanes.all(workspace)) {
    const lane = await run.ledger.exclusively(() => {
      const found = lanes.get(workspace, id);
      if (!found?.worktree || isOwned(found)) return null;
      found.owner = ownIdentity();
      lanes.put(workspace, found);
      return found as WorktreeLane;
    });
    if (!lane) continue;
    const site = { ...openSite(run, lane), lane };
    if (mayMoveBranch && (await resumeLanding(site))) {
      await leaveWorktree(site);
      continue;
    }
    // Discarded, or merged and deleted by hand: its tasks are open to others again.
    if (!lane.worktree.landing && !(await commitOf(workspace.root, branchRef(lane)))) {
      await dropLane(run, lane);
      continue;
    }
    if (lane.worktree.ready && existsSync(lane.dir)) {
      await clearStaleLocks(lane.dir, lane.dir, { ownOnly: true });
      await recoverLane(site);
    }
    const { passed, merge } = lane.worktree;
    if (passed.length > 0 && !merge) {
      enqueue(
        run,
        lane,
        run.config.parallel.merge_policy === "manual" ? "manual" : "queued",
        passed.map(({ title }) => title).join("; "),
      );
    }
    await leaveWorktree(site);
  }
}
