// What is going on in a checkout right now, written down before it happens so that a crash can be fixed.
import { isAlive, type ProcessIdentity } from "../system/process-identity.ts";
import type { Workspace } from "../workspace.ts";
import type { Failure } from "./schema.ts";
import { defineRecords, type Records } from "./store.ts";

/** What a run works through: a task list, or a prompt as its one task. */
export type Source =
  { kind: "list"; file: string } | { kind: "prompt"; hash: string; title: string; file: string | null };

export const sourceKey = (source: Source): string => (source.kind === "list" ? source.file : `prompt:${source.hash}`);

/** A run that has begun and not ended cleanly. */
export interface RunNote {
  id: string;
  owner: ProcessIdentity;
  /** Carried by every process that the run starts. */
  tag: string;
  source: string;
  /** Its processes when it last looked, some of which may have shed the tag. */
  members: ProcessIdentity[];
  /** If the run is dead, it had stopped changing files by this time. */
  quietMs: number;
}

/** A file that git does not hold. `hash` names its copy in the store, where it has one. */
export interface FileNote {
  stamp: string;
  hash?: string;
  mode?: number;
}

/** What lies in a repository inside the checkout, where no commit of the checkout's can hold it. */
export interface Nested {
  path: string;
  /** A submodule's uncommitted `edits` or `new files`, or a whole `repository` that is no submodule. */
  holds: "edits" | "new files" | "repository";
}

/** A checkout as it was before some work began. */
export interface Baseline {
  head: string;
  branch: string;
  /** A commit with the tracked files as they were: `head`, unless some had uncommitted changes. */
  content: string;
  untracked: Record<string, FileNote>;
  /** Ignored files, and ignored folders ending in "/". */
  ignored: string[];
  nested: Nested[];
  takenMs: number;
}

export interface Attempt {
  id: string;
  iteration: number;
  agent: string;
  startedMs: number;
  /** Set for an attempt that is closed long after it was cut off. */
  endedMs?: number;
  /** After a crash: whatever changed later than this is the user's doing. */
  cutOffMs?: number;
  costUsd: number | null;
  tokens: number;
  returnCode: number | null;
  /** Files under a deny rule that git does not show, as they were before the agent. */
  hidden?: Record<string, FileNote>;
  /** Chosen after the agent has ended and put in the commit, so that no agent can forge one. */
  seal?: string;
  verified?: boolean;
  /** Keys of other tasks that the commit finishes too. */
  alsoDone?: string[];
}

/** A task that has been started and is neither done nor blocked. */
export interface Work {
  key: string;
  title: string;
  /** The task in words, as it was first handed out. */
  asked: string | null;
  baseline: Baseline;
  /** Where the last iteration left HEAD. Anything newer is not the task's. */
  lastHead: string;
  /** The files that it had changed by then. Any other untracked file is not the task's either. */
  lastChanges: string[];
  /** The task made commits that now lie below the baseline. */
  committedEarlier: boolean;
  /** A hash of the changes that another task or prompt had left unfinished when this one began. */
  inherited?: string;
  /** The agent has claimed it, and the checks have not yet had their say. */
  claimed: boolean;
  /** Set while an iteration runs. */
  attempt: Attempt | null;
  /** Set while the work is being moved to its branch. */
  blocking: { failure: Failure | null; branch: string } | null;
}

export interface PassedTask {
  key: string;
  title: string;
  verified: boolean;
}

/** A place where tasks are worked on, one at a time: the checkout itself, or a worktree. */
export interface Lane {
  id: string;
  dir: string;
  source: Source;
  owner: ProcessIdentity | null;
  /** Null until the first iteration has taken its baseline. */
  work: Work | null;
  /** The task that the lane holds. No other lane takes it. */
  holds: string | null;
  /** The last iteration number that the lane took. */
  iteration: number;
  /** Null for the checkout itself. */
  worktree: WorktreeNote | null;
}

export interface WorktreeNote {
  /** The root of the checkout that it was made from. It differs once the project is moved or copied. */
  home: string;
  /** The branch that its work is merged into. */
  target: string;
  /** The start of the user's prompt; null for a task list. */
  prompt: string | null;
  /** While it is `absent`, its folder is at most half made or half removed. `ready` follows the set-up. */
  stage: "absent" | "checked_out" | "ready";
  /** It serves a whole loop, not one task. */
  servesLoop: boolean;
  /** Tasks that are done once it is merged. */
  passed: PassedTask[];
  /** Gates that had never passed on the commit that it started from. */
  redGates: string[];
  /** The stamp of each file that copying and set-up left. While it is unchanged, it is nobody's work. */
  setupFiles: Record<string, string | null>;
  /** Untracked files that are no part of the work, and that no merge takes. */
  litter: string[];
  /** `manual` waits for the user's word, and `waiting` for something in the checkout to get out of the way. */
  merge: "queued" | "manual" | "waiting" | "needs_review" | null;
  mergeDetail: string | null;
  queuedMs: number;
  /** Set while the worktree holds a merge with the target, instead of its own branch alone. */
  trial: Trial | null;
  /** Set while the checkout moves to a merge commit. */
  landing: { commit: string; paths: string[] } | null;
}

export interface Trial {
  /** The branch's own last commit. */
  tip: string;
  /** What the gates were given, and where HEAD was then. */
  checked: { tree: string; head: string } | null;
  /** The merge commit, once the target has it. */
  landed: string | null;
}

/** Tracked files that the gates have rewritten in a lane, and that are not committed yet. */
export interface GateWrites {
  id: string;
  /** The fingerprint of each as the gates left it. */
  files: Record<string, string>;
  /** Set while the first round runs. `cutOffMs` is added after a crash. */
  round?: { startedMs: number; cutOffMs?: number };
}

export const IN_PLACE = "in-place";

export const runNotes: Records<RunNote> = defineRecords("runs");
export const lanes: Records<Lane> = defineRecords("lanes");
export const gateWrites: Records<GateWrites> = defineRecords("gate-writes");

export const isOwned = (lane: Lane): boolean => lane.owner !== null && isAlive(lane.owner);

/** An agent may have touched the task list since Ralph last checked it. */
export function listIsGuarded(workspace: Workspace, source: Source): boolean {
  const key = sourceKey(source);
  const inPlace = lanes.get(workspace, IN_PLACE);
  if (inPlace?.work?.attempt && sourceKey(inPlace.source) === key) return true;
  return runNotes.all(workspace).some((note) => note.source === key && isAlive(note.owner));
}
