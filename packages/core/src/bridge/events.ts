// What `ralph bridge` tells. The names are ralph-gold's, so that its clients work. Fields may be added, never changed.
import type { ProofLevel } from "../state/proof.ts";

export interface IterationReport {
  iteration: number;
  agent: string;
  storyId: string;
  title: string;
  /** "done", "passed", "progress", "refused", "no_change", "asked", "crashed", "timed_out" or "cut_short". */
  outcome: string;
  reason: string | null;
  /** Every task is done. */
  exitSignal: boolean;
  returnCode: number | null;
  progressMade: boolean;
  noProgressStreak: number;
  repoClean: boolean;
  /** Each of these three is null where no such check ran. */
  gatesOk: boolean | null;
  judgeOk: boolean | null;
  reviewOk: boolean | null;
  blocked: boolean;
  attemptId: string;
  receiptsDir: string;
  contextDir: string;
  logPath: string;
  durationSeconds: number;
  costUsd: number | null;
}

/** An event without its time and run. `storyId` is a task's id. */
export type BridgeNews =
  | { type: "bridge_started"; version: string; cwd: string }
  | { type: "run_started"; loopId: string; agent: string; maxIterations: number; startIteration: number }
  | { type: "iteration_started"; iteration: number; agent: string; storyId: string; title: string; attempt: number }
  | ({ type: "iteration_finished" } & IterationReport)
  | { type: "task_done"; storyId: string; verified: boolean; proof?: ProofLevel; commit: string | null }
  | { type: "task_blocked"; storyId: string; reason: string; branch: string | null }
  /** A line of what the terminal would show. `worker` counts from 1 in a parallel run, and is otherwise 0. */
  | { type: "line"; text: string; tone: "heading" | "plain" | "good" | "warning" | "bad"; worker: number }
  | { type: "error"; message: string; hint: string | null }
  /** The last of every run, also of one that was refused. `reason` is such as "complete", "blocked" or "error". */
  | { type: "run_stopped"; reason: string; message: string; hint: string | null; exitCode: number }
  | { type: "run_paused" | "run_resumed" | "bridge_stopped" };

/** Later releases may add types. */
export type BridgeEvent = BridgeNews & { ts: string; runId?: string };
