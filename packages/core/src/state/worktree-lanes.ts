import { rmSync } from "node:fs";
import { checkoutOf, listWorktrees } from "../loops/checkouts.ts";
import { resolveWorkspace, type Workspace } from "../workspace.ts";
import { dueInstalls, laneFiles, lanes } from "./journal.ts";
import type { LaneRecord } from "./lane.ts";
import { storePath } from "./store.ts";

interface LaneAtHome {
  /** The checkout whose run made the lane, and which its work is merged into. */
  workspace: Workspace;
  lane: LaneRecord;
}

/** Every worktree lane of a project. A run may have been started in any of its checkouts. */
export function projectLanes(projectRoot: string): LaneAtHome[] {
  const linked = listWorktrees(projectRoot).flatMap(({ path }) => checkoutOf(projectRoot, path) ?? []);
  return [...new Set([projectRoot, ...linked])]
    .map(resolveWorkspace)
    .flatMap((workspace) => lanes.all(workspace).map((lane) => ({ workspace, lane })))
    .filter(({ lane }) => lane.worktree !== null);
}

/** The checkout that a worktree loop's work is to be merged into. For another tool's loop, the main one. */
export function homeOfLoop(projectRoot: string, id: string): Workspace {
  return projectLanes(projectRoot).find(({ lane }) => lane.id === id)?.workspace ?? resolveWorkspace(projectRoot);
}

/** Holds Ralph's files as they were handed out to a lane's worktree. */
export const handOutFolder = (workspace: Workspace, id: string): string =>
  storePath(workspace, "hand-outs", encodeURIComponent(id));

/** Its tasks are free for others from here on. Its worktree and branch are the caller's business. */
export function forgetLane(workspace: Workspace, id: string): void {
  rmSync(handOutFolder(workspace, id), { recursive: true, force: true });
  dueInstalls.remove(workspace, id);
  laneFiles.remove(workspace, id);
}
