// A lane's record says what is to happen to its branch. merge-queue.jsonl tells the same to everyone else.
import { appendMergeEvent, type MergeState, readMergeQueue } from "@ralph/core/merge-queue/queue";
import type { Workspace } from "@ralph/core/workspace";
import type { WorktreeLane } from "./worktree-lane.ts";

export function recordedState({ projectRoot }: Workspace, id: string): MergeState | null {
  return readMergeQueue(projectRoot).entries.find(({ loopId }) => loopId === id)?.state ?? null;
}

export function recordQueued(workspace: Workspace, lane: WorktreeLane): void {
  if (recordedState(workspace, lane.id) === "queued") return;
  appendMergeEvent(workspace.projectRoot, lane.id, { type: "queued", prompt: lane.subject });
}

/** Puts the lane at the end of the queue. */
export function enqueue(workspace: Workspace, lane: WorktreeLane): void {
  recordQueued(workspace, lane);
  lane.setQueueStatus("queued", null, Date.now());
}
