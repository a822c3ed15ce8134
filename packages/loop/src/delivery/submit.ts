import { setTimeout as sleep } from "node:timers/promises";
import { lanes, type PassedTask, type WorktreeNote } from "@ralph/core/state/journal";
import { halt } from "../run/run.ts";
import { withdrawCopies } from "../workplace/worktree/file-copies.ts";
import type { WorktreeSite } from "../workplace/worktree/lane.ts";
import { tellMerged } from "./land.ts";
import { processQueue } from "./queue.ts";
import { enqueue, setMergeState } from "./queue-entry.ts";

const POLL_MS = 100;

/** Queues a lane whose task has passed, and sees the merge through unless merging is left to the user. */
export async function submitForMerge(site: WorktreeSite): Promise<void> {
  const { run, lane, emit } = site;
  await withdrawCopies(site);
  if (run.config.parallel.merge_policy === "manual") {
    setMergeState(run.workspace, lane, "manual");
    emit({ type: "merge", id: lane.id, state: "queued", detail: `merge it with: ralph loops merge ${lane.id}` });
    return;
  }
  enqueue(run.workspace, lane);
  emit({ type: "merge", id: lane.id, state: "queued", detail: null });
  await awaitMerge(site);

  const { merge } = lane.worktree;
  // A loop has one worktree, and cannot go on in it on top of work that did not land.
  if (lane.id === run.loopId && merge) {
    halt(run, { reason: merge === "needs_review" ? "needs_review" : "awaiting_merge", message: "" });
  }
}

async function awaitMerge(site: WorktreeSite): Promise<void> {
  const { run, lane, emit } = site;
  const { passed } = lane.worktree;
  const isQueued = (): boolean => {
    const discarded: WorktreeNote = { ...lane.worktree, passed: [], merge: null };
    lane.worktree = lanes.get(run.workspace, lane.id)?.worktree ?? discarded;
    return lane.worktree.merge === "queued" && !run.control.signal.aborted;
  };
  let triedItself = await processQueue(run, emit, { ownLane: lane.id });
  if (!isQueued()) return;

  emit({
    type: "waiting",
    cause: "other_loop",
    untilMs: null,
    detail: "the merge lands between the iterations of the loop in the checkout",
  });
  await run.limits.whileWaiting(async () => {
    while (isQueued()) {
      await sleep(POLL_MS);
      triedItself = await processQueue(run, emit, { ownLane: lane.id });
    }
  });
  if (run.control.signal.aborted) return;
  emit({ type: "resumed" });
  if (!triedItself) reportOutcome(site, passed);
}

/** The loop that did the merge has told only its own listeners. */
function reportOutcome(site: WorktreeSite, passed: readonly PassedTask[]): void {
  const { lane, emit } = site;
  const { merge, mergeDetail, trial } = lane.worktree;
  if (merge === "needs_review" || merge === "waiting") {
    emit({ type: "merge", id: lane.id, state: merge, detail: mergeDetail });
  } else if (trial?.landed) {
    tellMerged(site, trial.landed, passed);
  }
}
