import { setTimeout as sleep } from "node:timers/promises";
import { passedKeys } from "@ralph/core/state/lane";
import { isVerified } from "@ralph/core/state/proof";
import type { Lifetime } from "../exec/lifetime.ts";
import { enqueue } from "../journal/merge-log.ts";
import { giveUpWorktree } from "../workplace/worktree/remove.ts";
import { withdrawCopies } from "../workplace/worktree/shared-files.ts";
import type { OpenWorktree } from "../workplace/worktree.ts";
import type { Delivery } from "./delivery.ts";
import { announceMerged } from "./land.ts";
import { notePassed } from "./passed-tree.ts";
import type { MergeQueue } from "./queue.ts";

const POLL_MS = 100;
/** With these flags, the checks may not pass on the commit as they did on the files. */
const UNSURE = ["flaky", "hidden_change", "unsteady_file", "more"];

/** For commits that are made in a worktree. They are done once the merge queue has landed them. */
export function queuedDelivery(place: OpenWorktree, queue: MergeQueue, lifetime: Lifetime): Delivery {
  const { workspace, config, lane, emit } = place;
  /** Null also where the lane was discarded meanwhile. */
  const status = (): string | null => (lane.reload() && lane.worktree.queue?.status) || null;
  const isQueued = (): boolean => status() === "queued" && !lifetime.signal.aborted;

  async function awaitMerge(): Promise<void> {
    const passed = passedKeys(lane);
    let triedItself = await queue.process(emit, { ownLane: lane.id });
    if (!isQueued()) return;

    const detail = "the merge lands between the iterations of the loop in the checkout";
    emit({ type: "waiting", cause: "other_loop", untilMs: null, detail });
    await lifetime.whileWaiting(async () => {
      while (isQueued()) {
        await sleep(POLL_MS);
        triedItself = await queue.process(emit, { ownLane: lane.id });
      }
    });
    if (lifetime.signal.aborted) return;
    emit({ type: "resumed" });
    if (triedItself) return;
    // The loop that did the merge has told only its own listeners.
    const entry = lane.worktree.queue;
    if (entry?.status === "needs_review" || entry?.status === "waiting")
      emit({ type: "merge", id: lane.id, state: entry.status, detail: entry.detail });
    else if (lane.state.phase === "landed") announceMerged(place, lane.state.commit, passed);
  }

  return {
    outcome: "passed",
    async accept({ key, title, handoff, listMovedTo }, { commit, proof, results }) {
      if (commit && !proof.flags.some(({ kind }) => UNSURE.includes(kind))) notePassed(place, commit, results);
      lane.finishTask({ key, title, handoff, listMovedTo, proof, verified: isVerified(proof) });
    },
    async vacate() {
      // A person who merges by hand may want to look at the worktree first.
      if (config.parallel.merge_policy !== "manual") await giveUpWorktree(place);
    },
    async deliver() {
      await withdrawCopies(place);
      if (config.parallel.merge_policy === "manual") {
        lane.setQueueStatus("manual");
        emit({ type: "merge", id: lane.id, state: "queued", detail: `merge it with: ralph loops merge ${lane.id}` });
        return null;
      }
      enqueue(workspace, lane);
      emit({ type: "merge", id: lane.id, state: "queued", detail: null });
      await awaitMerge();
      const left = status();
      return left === null || left === "needs_review" ? left : "awaiting_merge";
    },
  };
}
