import { type Lane, lanes } from "@ralph/core/state/journal";
import type { Task } from "@ralph/core/task-list/task";
import { recordQueued } from "../../delivery/queue-entry.ts";
import { park } from "../../iteration/block.ts";
import { openVoice } from "../../run/listeners/announce.ts";
import { findEntry, type Run, type Site } from "../../run/run.ts";
import { openSite } from "../../run/site.ts";
import { hasWorktree, inWorktree } from "./lane.ts";
import { isCheckedOut } from "./prepare.ts";
import { removeIfUnused } from "./remove.ts";

/** Opens a task's lane as a loop of its own, so that it can be listed, followed and steered. */
export async function enterWorktree(run: Run, lane: Lane, task: Task, worker: number): Promise<Site> {
  const voice = await openVoice(run, { id: lane.id, prompt: task.title, worktreePath: lane.dir }, worker);
  return openSite(run, lane, voice);
}

/** Lets go of a lane. Its worktree stays for as long as it holds anything unmerged. */
export async function leaveWorktree(site: Site): Promise<void> {
  const { run, lane } = site;
  try {
    await parkUnwantedWork(site);
    await release(site);
  } finally {
    run.busyLanes.delete(lane.id);
    if (site.loopId !== run.loopId) {
      run.steering.forget(site.presence.eventsFile);
      await site.close(lane.work ? "stopped" : "ended");
    }
  }
}

/** Nobody will take up a task that was meanwhile finished, blocked or removed by hand. */
async function parkUnwantedWork(site: Site): Promise<void> {
  const { work } = site.lane;
  if (!work || work.attempt || findEntry(site.ledger.read().entries, work.key)?.task.status === "open") return;
  if (inWorktree(site) && isCheckedOut(site)) await park(site, work);
}

async function release(site: Site): Promise<void> {
  const { workspace } = site.run;
  // Whoever merges the lane writes to it too.
  const lane = lanes.get(workspace, site.lane.id);
  if (!hasWorktree(lane) || (await removeIfUnused({ ...site, lane }))) return;
  if (lane.worktree.merge === "manual") recordQueued(workspace, lane);
  lanes.put(workspace, { ...lane, owner: null, holds: lane.work?.key ?? null });
}
