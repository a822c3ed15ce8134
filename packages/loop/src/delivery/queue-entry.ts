// A lane's note says what is to happen to its branch. merge-queue.jsonl tells the same to everyone else.
import { appendMergeEvent, type MergeState, readMergeQueue } from "@ralph/core/merge-queue/queue";
import type { WorktreeNote } from "@ralph/core/state/journal";
import type { Workspace } from "@ralph/core/workspace";
import { saveKeepingOwner, subjectOf, type WorktreeLane } from "../workplace/worktree/lane.ts";

export function recordedState({ projectRoot }: Workspace, id: string): MergeState | null {
  return readMergeQueue(projectRoot).entries.find(({ loopId }) => loopId === id)?.state ?? null;
}

export function recordQueued(workspace: Workspace, lane: WorktreeLane): void {
  if (recordedState(workspace, lane.id) === "queued") return;
  appendMergeEvent(workspace.projectRoot, lane.id, { type: "queued", prompt: subjectOf(lane) });
}

export function setMergeState(
  workspace: Workspace,
  lane: WorktreeLane,
  merge: WorktreeNote["merge"],
  detail: string | null = null,
): void {
  Object.assign(lane.worktree, { merge, mergeDetail: detail });
  saveKeepingOwner(workspace, lane);
}

/** Puts the lane at the end of the queue. */
export function enqueue(workspace: Workspace, lane: WorktreeLane): void {
  recordQueued(workspace, lane);
  lane.worktree.queuedMs = Date.now();
  setMergeState(workspace, lane, "queued");
}
