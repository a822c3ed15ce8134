// What Ralph states of a project for the monitor. A log tells of one run; this outlasts runs, logs and reboots.

import type { ProofLevel } from "@ralph/core/state/proof";
import type { EndReason, Progress, TaskRef } from "./loop-events.ts";

/** In the home folder. A copy lies beside the logs, for a monitor that sees only those. */
export const NOTE_FOLDER = ".ralph/monitor";
export const NOTE_SUFFIX = ".project.json";

/** `killed`: the loop died without a word. `refused`: it would not start. */
export type NeedKind = EndReason | "question" | "flag" | "held_settings" | "killed" | "refused";

/** Something that waits for a person. */
export interface Need {
  kind: NeedKind;
  /** The same while it lasts, and another where the same trouble comes back. */
  key: string;
  task: TaskRef | null;
  reason: string;
  hint: string | null;
  /** To be run in the project's folder. */
  command: string;
}

/** Where a task can be seen elsewhere, such as its issue or its pull request. */
export interface TaskLink {
  label: string;
  url: string;
}

/** A part of core's `TaskReport`, which the monitor's page cannot import. */
export interface NotedTask extends TaskRef {
  status: "open" | "done" | "blocked" | "deferred";
  proof: ProofLevel | null;
  attempts: number;
  seconds: number;
  costUsd: number | null;
  reason: string | null;
  commit: string | null;
  /** The fleet worker that has it, or had it last. */
  machine?: string | null;
  links?: TaskLink[];
}

/** A task list or a prompt, as `ralph status` shows it. */
export interface NotedList {
  /** Null for a prompt. */
  file: string | null;
  progress: Progress;
  costUsd: number | null;
  tasks: NotedTask[];
}

/** A run that has not said that it is over. */
export interface NotedRun {
  loopId: string;
  branch: string | null;
  /** Its task list; null for a prompt. */
  file: string | null;
  startedMs: number;
  /** Its process is known to be gone. */
  isDead: boolean;
  /** What carries on from where it is. */
  command: string;
}

export interface ProjectNote {
  version: 1;
  /** The checkout. */
  root: string;
  name: string;
  writtenMs: number;
  /** Where its runs write their logs. */
  logFolder: string;
  lists: NotedList[];
  runs: NotedRun[];
  needs: Need[];
  /** The remedy that the terminal gave when the last run ended. */
  lastHint: string | null;
}
