import { randomBytes } from "node:crypto";
import { existsSync } from "node:fs";
import { join, resolve } from "node:path";
import type { Entry } from "@ralph/core/state/entries";
import { type Lane, lanes, type Source, type WorktreeNote } from "@ralph/core/state/journal";
import { ownIdentity } from "@ralph/core/system/process-identity";
import { clip } from "@ralph/core/system/text";
import type { Task } from "@ralph/core/task-list/task";
import type { Workspace } from "@ralph/core/workspace";
import { safeName } from "../../git/refs.ts";
import { findEntry, type Run, type Site } from "../../run/run.ts";

export type WorktreeLane = Lane & { worktree: WorktreeNote };

export type WorktreeSite = Site & { lane: WorktreeLane };

/** What a new lane takes from the run that makes it. */
interface Origin {
  workspace: Workspace;
  source: Source;
  branch: string;
  prompt: string | null;
}

const PROMPT_LENGTH = 4000;

export const hasWorktree = (lane: Lane | null): lane is WorktreeLane => Boolean(lane?.worktree);

export const inWorktree = (site: Site): site is WorktreeSite => hasWorktree(site.lane);

export function newLane(origin: Origin, id: string, dir: string, servesLoop: boolean): WorktreeLane {
  const { workspace, source, branch, prompt } = origin;
  const worktree: WorktreeNote = {
    home: workspace.root,
    target: branch,
    prompt: prompt && clip(prompt, PROMPT_LENGTH),
    stage: "absent",
    servesLoop,
    passed: [],
    redGates: [],
    setupFiles: {},
    litter: [],
    merge: null,
    mergeDetail: null,
    queuedMs: 0,
    trial: null,
    landing: null,
  };
  return { id, dir, source, owner: ownIdentity(), work: null, holds: null, iteration: 0, worktree };
}

/** Its folder is named after the task, unless that name is in use. */
export function newTaskLane(run: Run, task: Task, otherLanes: readonly Lane[]): WorktreeLane {
  const name = safeName(task.id);
  const id = `task-${name.replace(/^task-(?=.)/i, "")}-${randomBytes(3).toString("hex")}`;
  const folder = resolve(run.workspace.root, run.config.parallel.worktree_root);
  const wanted = join(folder, name);
  const inUse = existsSync(wanted) || otherLanes.some(({ dir }) => dir.toLowerCase() === wanted.toLowerCase());
  return newLane(run, id, inUse ? join(folder, id) : wanted, false);
}

/** Saves a lane that another process may own, and may have let go of in the meantime. */
export function saveKeepingOwner(workspace: Workspace, lane: WorktreeLane): void {
  const saved = lanes.get(workspace, lane.id);
  if (saved) lane.owner = saved.owner;
  lanes.put(workspace, lane);
}

/** The tasks that wait for this lane's merge, where the list still has them. */
export function passedEntries({ ledger, lane }: WorktreeSite): Entry[] {
  const { entries } = ledger.read();
  return lane.worktree.passed.flatMap(({ key }) => findEntry(entries, key) ?? []);
}

/** What the lane's work is about, in words. */
export function subjectOf({ worktree, work }: WorktreeLane): string {
  return worktree.prompt ?? (worktree.passed.map(({ title }) => title).join("; ") || (work?.title ?? ""));
}
