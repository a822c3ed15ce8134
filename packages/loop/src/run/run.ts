import type { Progress } from "@ralph/agents/loop-events";
import type { Presence } from "@ralph/core/loops/presence";
import type { Entry } from "@ralph/core/state/entries";
import { type Lane, lanes } from "@ralph/core/state/journal";
import type { Ledger } from "@ralph/core/state/ledger";
import { messageOf, remedyFor } from "@ralph/core/system/errno";
import { progressOf } from "@ralph/core/task-list/select";
import type { AgentPool } from "../agent/pool.ts";
import type { Emit } from "../events.ts";
import type { Checkout } from "../git/checkout.ts";
import type { FileCopies } from "../git/file-copies.ts";
import type { Backups } from "../journal/backups.ts";
import type { Steering } from "../prompt/steering.ts";
import type { RunRequest } from "../request.ts";
import type { Ending, Limits } from "./limits.ts";
import type { Settings } from "./settings.ts";
import type { Job } from "./source.ts";

/** A loop as the outside sees it: its id, its registration, and where its events go. */
export interface Voice {
  loopId: string;
  presence: Presence;
  emit: Emit;
  /** The same, on behalf of one worker of a parallel run. */
  emitAs(worker: number): Emit;
  close(reason: string): Promise<void>;
}

/** What one invocation's workers share. */
export interface Run extends RunRequest, Job, Voice {
  /** Where tasks are worked on: the checkout, one worktree, a worktree for each task, or nowhere. */
  placement: "in-place" | "worktree" | "parallel" | "merge-only";
  /** It holds the checkout, and so it alone may move the checkout's branch. */
  primary: boolean;
  settings: Settings;
  ledger: Ledger;
  agents: AgentPool;
  limits: Limits;
  backups: Backups;
  copies: FileCopies;
  steering: Steering;
  /** The environment of agents and gates, less what belongs to one call. */
  childEnv: NodeJS.ProcessEnv;
  /** Gates that failed when they last ran, with the end of their output. */
  redGates: Map<string, string>;
  /** Files that were untracked before the run. */
  usersFiles: Set<string>;
  /** Lanes that one of this run's workers is in. */
  busyLanes: Set<string>;
  /** Set once no new iteration may start. The first reason stands. */
  ending: Ending | null;
  /** The checkout's branch, where finished work ends up. */
  branch: string;
  /** The gates have had their first round, so `redGates` can be believed. */
  gatesSurveyed: boolean;
  /** The key of the task that the last iteration was about. */
  lastTask: string | null;
  /** The run before this one did not end cleanly. */
  crashed: boolean;
  /** What this run's own calls have cost. */
  costUsd: number | null;
}

/** A lane, opened for work. */
export interface Site extends Voice {
  run: Run;
  lane: Lane;
  checkout: Checkout;
  /** The lane's own, which differs from the run's where another run left the lane. */
  ledger: Ledger;
}

export function halt(run: Run, ending: Ending | null): void {
  run.ending ??= ending;
}

/** An error outranks any other reason to end. */
export function haltOnError(run: Run, error: unknown): void {
  if (run.ending?.reason === "error") return;
  run.ending = { reason: "error", message: messageOf(error), hint: remedyFor(error), error };
}

/** True once the run is to start nothing new. */
export function isEnding(run: Run): boolean {
  if (run.presence.takeStopRequest()) run.control.stopAfterIteration();
  return run.ending !== null || run.control.stopReason !== null;
}

export const saveLane = ({ run, lane }: Site): void => lanes.put(run.workspace, lane);

export const findEntry = (entries: readonly Entry[], key: string | null | undefined): Entry | undefined =>
  entries.find((entry) => entry.record.key === key);

export const progressIn = (ledger: Ledger): Progress => progressOf(ledger.read().entries.map((entry) => entry.task));

export function announceDone(
  { emit, ledger }: Pick<Site, "emit" | "ledger">,
  { id, title }: { id: string; title: string },
  verified: boolean,
  commit: string | null,
): void {
  emit({ type: "task_done", task: { id, title }, verified, commit, progress: progressIn(ledger) });
}
