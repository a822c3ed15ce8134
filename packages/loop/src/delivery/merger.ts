import { appendMergeEvent } from "@ralph/core/merge-queue/queue";
import type { Gates } from "../checks/gates.ts";
import type { Emit } from "../events.ts";
import type { WorktreeLane } from "../journal/worktree-lane.ts";
import { endMerge } from "../workplace/worktree/end-merge.ts";
import { prepareWorktree } from "../workplace/worktree/prepare.ts";
import type { OpenWorktree, Worktree } from "../workplace/worktree.ts";
import type { Combiner, RedTree } from "./combine.ts";
import { settleBranch } from "./settle-branch.ts";

/** What the queue needs of its run, for a batch or for one branch. */
export interface Merger extends Combiner {
  gates: Pick<Gates, "accept" | "dueFor">;
  /** By lane: how it failed as a batch of one, so that its agent need not wait for the same checks again. */
  redTrees: Map<string, RedTree>;
  open(lane: WorktreeLane, emit: Emit): Worktree;
  /** Closes an iteration that a crash left open in the worktree. */
  recover(place: Worktree): Promise<unknown>;
  /** True while this run has a task in hand in the checkout, which gets out of a merge's way by itself. */
  isCheckoutInUse(): boolean;
}

/** The user may commit while the gates run; the merge is then made again on the new tip. */
export const MOST_ROUNDS = 3;

/** The same lane, in a spare worktree if it has none and there is one. */
export const withSpare = (place: Worktree, merger: Merger): Worktree =>
  place.spares?.lend(place.lane) ? merger.open(place.lane, place.emit) : place;

/** Leaves the lane in a clean worktree, and gives the commit to merge. Null where a stop cut that short. */
export async function readyWorktree(place: Worktree, merger: Merger): Promise<string | null> {
  if (!(await prepareWorktree(place))) return null;
  await endMerge(place);
  await merger.recover(place);
  return settleBranch(place);
}

export function announceMerging({ workspace, lane, emit }: OpenWorktree, others = 0): void {
  appendMergeEvent(workspace.projectRoot, lane.id, { type: "merging", pid: process.pid });
  emit({ type: "merge", id: lane.id, state: "merging", detail: null, others });
}
