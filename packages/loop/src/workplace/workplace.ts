import { join } from "node:path";
import type { TaskRef } from "@ralph/agents/loop-events";
import type { Presence } from "@ralph/core/loops/presence";
import type { Permissions } from "@ralph/core/permissions/permissions";
import type { Attempt, Work } from "@ralph/core/state/lane";
import type { Ledger } from "@ralph/core/state/ledger";
import type { Proof } from "@ralph/core/state/proof";
import type { Failure } from "@ralph/core/state/schema";
import { formatStamp } from "@ralph/core/system/format";
import type { Task } from "@ralph/core/task-list/task";
import type { Emit } from "../events.ts";
import type { ExecContext, Executor } from "../exec/executor.ts";
import type { GateSlots } from "../exec/gate-slots.ts";
import { Recorder } from "../exec/recorder.ts";
import type { Checkout, Survey } from "../git/checkout.ts";
import type { CommitStyle } from "../git/commit-style.ts";
import type { TreeWatch } from "../git/tree-watch.ts";
import type { Backups } from "../journal/backups.ts";
import type { Lane } from "../journal/lane.ts";
import type { Project } from "../project.ts";
import type { Marks } from "../tasks/list-guard.ts";

/** A lane with its files and its tasks. */
export interface OpenLane<L extends Lane = Lane> extends Project {
  lane: L;
  checkout: Checkout;
  /** The lane's own, which differs from the run's where another run left the lane. */
  ledger: Ledger;
  emit: Emit;
}

/** What an agent's changes are held to. */
export interface Guards {
  permissions: Permissions | null;
  backups: Backups;
  /** The run's entry in the list of loops, which an agent may delete. */
  presence: Pick<Presence, "restore">;
}

/** How commands are started, and which loop they belong to. */
export interface Launcher {
  exec: Executor;
  signal: AbortSignal;
  loopId: string;
  eventsFile: string;
  /** The variables that make checks in a copy of the project test that copy. */
  envForCopy(dir: string): NodeJS.ProcessEnv;
  commitStyle: CommitStyle;
  gateSlots?: GateSlots;
}

export interface Inspection {
  survey: Survey;
  /** Why some of the agent's changes were undone. */
  undone: string | null;
  /** The agent had gone back in git's history. */
  rewound: boolean;
}

/** A claim that has passed its checks. */
export interface Approved {
  work: Work;
  attempt: Attempt;
  survey: Survey;
  /** Its files as they were checked. */
  tree: TreeWatch;
  /** The claimed task, then any others that the commit finishes too. */
  tasks: [TaskRef & { key: string }, ...(TaskRef & { key: string })[]];
  proof: Proof;
  /** The trailer that no other commit has. */
  seal: string;
}

export interface HookRefusal {
  failure: Failure;
  /** The files passed, and every message that Ralph tried did not. */
  isAboutMessage: boolean;
}

export type FoundCommit = Promise<{ commit: string | null; verified: boolean } | null>;

/** Where a task is worked on: the checkout itself, or a worktree. */
export interface Workplace extends OpenLane {
  launcher: Launcher;
  /** The list that an agent here is to tick; null for a prompt. */
  readonly taskFile: string | null;
  /** Makes it ready for commands, whatever state it was left in. False where a stop cut that short. */
  prepare(): Promise<boolean>;
  /** Brings Ralph's files up to date for an agent. Gives the denied files that git does not show. */
  beforeAgent(): Promise<Attempt["hidden"]>;
  /** Undoes what an agent may not do, then sees what it has changed. */
  inspect(work: Work, attempt: Attempt): Promise<Inspection>;
  /** Takes in the agent's edits to the list, and gives its ticks. */
  readMarks(work: Work, inspection: Inspection): Promise<Marks>;
  /** Gates that cannot be held against a task here. */
  excusedGates(): Promise<string[]>;
  /** The commit is null where the user has switched commits off. A hook can still refuse, or change files. */
  commit(claim: Approved, context: ExecContext): Promise<{ commit: string | null } | { moved: string[] } | HookRefusal>;
  /** Leaves no tick, and no file of the user's in the agent's commits, after an iteration that finished nothing. */
  withdrawClaim(work: Work): Promise<void>;
  /** Moves the work to a branch of its own, and frees the lane. With a `failure`, the task is blocked. */
  setAside(work: Work, failure: Failure | null): Promise<void>;
  /** After a crash: the commit with this trailer, if it was made. */
  findCommit(work: Work, attempt: Attempt, seal: string): FoundCommit;
  /** After a crash: tells the task's changes from what the user and the gates have done. */
  sortOutLeftovers(work: Work, attempt: Attempt): Promise<void>;
  /** Lets go of it. Unfinished and unmerged work stays for a later run. */
  leave(): Promise<void>;
}

type Launchable = Pick<Workplace, "launcher" | "taskFile" | "lane" | "ledger" | "emit">;

/** The variables are what agents and gates are told of their work. */
export function contextFor(
  place: Launchable,
  recorder: Recorder,
  iteration: number,
  task?: TaskRef & Pick<Task, "file">,
): ExecContext {
  const { exec, signal, loopId, eventsFile, gateSlots } = place.launcher;
  const cwd = place.lane.dir;
  const env = {
    ...(place.lane.record.worktree && place.launcher.envForCopy(cwd)),
    RALPH_ROLE: "build",
    RALPH_TASK_ID: task?.id ?? "",
    RALPH_TASK_TITLE: task?.title.replaceAll("\0", "") ?? "",
    RALPH_TASK_FILE: place.taskFile ? join(place.taskFile, task?.file ?? "") : "",
    RALPH_ITERATION: String(iteration),
    RALPH_WORKER_INDEX: String(place.lane.record.worktree?.index ?? 0),
    RALPH_LOOP_ID: loopId,
    RALPH_WORKSPACE_ROOT: cwd,
    RALPH_EVENTS_FILE: eventsFile,
    PWD: cwd,
  };
  return { exec, cwd, env, signal, recorder, gateSlots, emit: place.emit };
}

/** Runs something that is no iteration, such as the first round of gates, with a log and receipts of its own. */
export function withLog<T>(place: Launchable, name: string, action: (context: ExecContext) => Promise<T>): Promise<T> {
  const { ledger } = place;
  const recorder = new Recorder(ledger.workspace.root, `${formatStamp(Date.now())}-${name}`);
  return action(contextFor(place, recorder, ledger.read().state.iteration)).finally(() => recorder.close());
}
