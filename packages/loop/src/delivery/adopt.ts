import { existsSync } from "node:fs";
import { join } from "node:path";
import { RalphError } from "@ralph/core/errors";
import { listWorktrees, loopBranch } from "@ralph/core/loops/checkouts";
import { readMergeQueue } from "@ralph/core/merge-queue/queue";
import { lanes } from "@ralph/core/state/journal";
import { IN_PLACE, type Source, workOf } from "@ralph/core/state/lane";
import type { Workspace } from "@ralph/core/workspace";
import { LOOP_WORKTREES } from "../git/own-files.ts";
import { safeName } from "../git/refs.ts";
import { readStatus } from "../git/status.ts";
import { WorktreeLane } from "../journal/worktree-lane.ts";

/** Stands in for a task list where branches are merged that belong to none. */
export const MERGING: Source = { kind: "prompt", hash: "merge", title: "Merge", file: null };

/** A lane for a `ralph/<id>` branch that has none: ralph-orchestrator's, or one restored after a discard. */
export async function adoptBranch(workspace: Workspace, id: string): Promise<WorktreeLane> {
  const { root, projectRoot } = workspace;
  // An agent in a busy checkout may be on any branch just now.
  const branch = workOf(lanes.get(workspace, IN_PLACE))?.baseline.branch ?? (await readStatus(root)).branch;
  if (!branch || branch === loopBranch(id)) {
    throw new RalphError(`${root} is on ${branch ?? "a detached HEAD"}, so ${id} has nothing to be merged into.`, {
      hint: "Switch to the branch that is to get its work.",
    });
  }
  const prompt = readMergeQueue(projectRoot).entries.find(({ loopId }) => loopId === id)?.prompt || null;
  const listed = listWorktrees(projectRoot).find(({ loopId }) => loopId === id)?.path;
  const dir = listed ?? freeFolder(join(root, LOOP_WORKTREES, safeName(id)));
  const stage = listed ? "checked_out" : "absent";
  return WorktreeLane.create(workspace, { id, dir, source: MERGING, target: branch, prompt, stage });
}

const freeFolder = (wanted: string): string => (existsSync(wanted) ? `${wanted}-${Date.now()}` : wanted);
