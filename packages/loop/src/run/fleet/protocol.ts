// What a run and its workers tell each other. Temporal carries only the small messages; git carries the parcels.

import type { LoopEvent } from "@ralph/agents/loop-events";
import type { GateOutcome, Source, Work } from "@ralph/core/state/lane";
import type { RunState, Spent, TaskRecord } from "@ralph/core/state/schema";
import { count, oneLine } from "@ralph/core/system/text";
import * as z from "zod/mini";
import type { Rest } from "../../agent/pool.ts";
import type { Verdict } from "../../iteration/verdict.ts";

export const FLEET_REFS = "refs/ralph/fleet/";

/** One iteration, as Temporal hands it out. */
export const jobSchema = z.object({
  version: z.string(),
  /** Its jobs share their settings. */
  run: z.string(),
  repository: z.string(),
  /** The folder of refs that holds its parcels. */
  refs: z.string().check(z.regex(/^refs\/ralph\/fleet\/\w+\/[\w-]+$/)),
});

/** What a worker tells with each heartbeat. The figures include the tries that were lost before. */
export const noteSchema = z.object({
  worker: z.string(),
  step: z.enum(["setting up", "working", "checking"]),
  agent: z.string(),
  model: z.optional(z.string()),
  costUsd: z.nullable(z.number()),
  tokens: z.number(),
});

/** Why a worker cannot take a job. One that `isLasting` holds for all of the run's. */
export const refusalSchema = z.object({
  worker: z.string(),
  message: z.string(),
  hint: z.string(),
  isLasting: z.boolean(),
  /** It cannot use the agent that this task names. */
  lacksAgent: z.optional(z.boolean()),
});

export type Job = z.infer<typeof jobSchema>;
export type Note = z.infer<typeof noteSchema>;
export type Refusal = z.infer<typeof refusalSchema>;
export type Trouble = Pick<Refusal, "message" | "hint">;

/** In base64, by path from the project's root. */
export type Files = Record<string, string>;

/** What one iteration on a task leaves to the next, beside its files. */
export type Memory = Pick<Work, "asked" | "subject" | "isSubjectRefused" | "gatesBefore">;

/** The parcel from the run: all that an iteration reads, but for the code. */
export interface Brief {
  project: string;
  branch: string;
  /** The commit to start from, and one with the task's unfinished work. */
  base: string;
  work: string | null;
  committer: { name: string; email: string };
  config: object;
  source: Extract<Source, { kind: "list" }>;
  files: Files;
  key: string;
  iteration: number;
  records: TaskRecord[];
  state: Pick<RunState, "plans" | "pull_requests" | "gates_passed_once">;
  spent: Spent;
  gates: { latest: GateOutcome[]; red: [command: string, output: string][] };
  messages: string[];
  promptNotes?: string[];
  memory?: Memory;
}

/** The parcel from a worker. It pushes one now and then while the agent works, and one at the end. */
export interface Report extends Omit<Note, "step"> {
  /** How many of the job's reports came before the one that it builds on, so that the newest can be told without a clock. */
  sequence: number;
  base: string;
  /** The commit that passed, or one with the unfinished work. Null where nothing has changed. */
  work: string | null;
  /** Absent until the iteration has ended. */
  result?: Result;
}

export interface Result extends Pick<Work, "handoff" | "listMovedTo"> {
  verdict: Verdict;
  returnCode: number | null;
  memory?: Memory;
  supersedes?: string[];
  /** Those of Ralph's that the agent has changed. */
  files: Files;
  /** The checks' results and the warnings. */
  events: LoopEvent[];
  /** The worker takes nothing for this long. */
  rest?: Pick<Rest, "cause" | "detail"> & { ms: number };
  /** Its agent cannot work, or with `isThrown`, Ralph itself has failed. */
  trouble?: Trouble & { isThrown: boolean };
}

export interface Machine {
  name: string;
  slots: number;
  version: string;
}

/** Temporal lists workers by this, so it holds what a run needs to know of them. `id` tells namesakes apart. */
export const identify = ({ name, slots, version }: Machine, id: string): string =>
  `${name} (${count(slots, "slot")}, Ralph ${version}, ${id})`;

export function machineOf(identity: string): Machine {
  const [, name = identity, slots = "0", version = "unknown"] =
    /^(.*) \((\d+) slots?, Ralph (\S+), \w+\)$/.exec(identity) ?? [];
  return { name: oneLine(name, 60), slots: Number(slots), version };
}

export const otherVersion = (theirs: string, needed: string): Trouble => ({
  message: `it runs Ralph ${theirs}, and the run needs ${needed}`,
  hint: "Install the same version on all machines, and start ralph worker again.",
});
