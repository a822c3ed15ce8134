import { type Lane, lanes, type WorktreeNote } from "@ralph/core/state/journal";
import type { Workspace } from "@ralph/core/workspace";
import type { Site } from "../run/run.ts";

export type WorktreeLane = Lane & { worktree: WorktreeNote };

export type MergeSite = Site & { lane: WorktreeLane };

/** Saves what a merge has changed in a lane. Its owner may have let go of it in the meantime. */
export function saveMerge(workspace: Workspace, lane: WorktreeLane): void {
  const saved = lanes.get(workspace, lane.id);
  lane.owner = saved ? saved.owner : lane.owner;
  lanes.put(workspace, lane);
}

export function setMergeState(
  workspace: Workspace,
  lane: WorktreeLane,
  merge: WorktreeNote["merge"],
  detail: string | null,
): void {
  Object.assign(lane.worktree, { merge, mergeDetail: detail });
  saveMerge(workspace, lane);
}
