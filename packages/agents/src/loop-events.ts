// What a loop tells its listeners. It lives here so that the terminal and the monitor share it.

import type { Flag, ProofLevel } from "@ralph/core/state/proof";

export type AgentRole = "build" | "plan" | "judge" | "review" | "merge";

export interface TaskRef {
  id: string;
  title: string;
  /** Its page in the tracker that it comes from. */
  url?: string;
}

export interface Progress {
  done: number;
  total: number;
  blocked: number;
}

export type EndReason =
  | "completed"
  | "blocked"
  | "needs_review"
  | "awaiting_merge"
  | "checkpoint"
  | "red_gate"
  | "no_progress"
  /** All that is left waits for a task that could not begin. */
  | "skipped"
  | "max_iterations"
  | "max_runtime"
  | "max_cost"
  | "max_tokens"
  | "stopped"
  | "interrupted"
  | "error";

export type IterationOutcome =
  | "done"
  /** It passed its checks in a worktree, and is done once it is merged. */
  | "passed"
  | "progress"
  | "refused"
  | "no_change"
  /** The agent cannot go on without a person. */
  | "asked"
  | "crashed"
  | "timed_out"
  /** A usage limit, an outage or a stop ended it. It uses no attempt. */
  | "cut_short";

export type LoopEvent =
  | {
      type: "run_started";
      loopId: string;
      project: string;
      root: string;
      /** The checkout that it was started in. Absent from the logs of release 0.1.0. */
      checkout?: string;
      branch: string | null;
      /** "worker": it does single tasks for a fleet's run, which counts their cost and commits as its own. */
      mode: "tasks" | "prompt" | "worker";
      /** The task list or prompt file; null for a prompt given as text. */
      source: string | null;
      agent: string;
      isSandboxed?: boolean;
      gates: string[];
      /** In words: "50 iterations", "8h", "$20.00". */
      limits: string[];
      workers: number;
      /** The address of the server through which it hands tasks to other machines. */
      fleet?: string;
      /** In the stream file of one worker of a parallel run: which. */
      worker?: number;
      progress: Progress;
    }
  /** A worker has a task, and makes a worktree ready for it. */
  | { type: "task_taken"; task: TaskRef }
  | {
      type: "iteration_started";
      iteration: number;
      task: TaskRef;
      /** The task's 1-based place in the list. */
      position: number;
      attempt: number;
      agent: string;
      /** The model that the agent is asked for, if any. */
      model?: string;
      /** The fleet worker that does it. */
      machine?: string;
      progress: Progress;
    }
  /** What a fleet worker is doing. The agent's output stays on that machine. */
  | { type: "machine_step"; machine: string; step: MachineStep }
  /** Lines that follow in a stream file are this process's output. */
  | { type: "agent_started"; role: AgentRole; agent: string; format: string }
  /** For the kind "proof", `command` says in words what is being run. For "hook", it is the hook's name. */
  | { type: "check_started"; kind: CheckKind; command: string }
  /** As many gates are running as `limit` allows. `check_started` follows once it is this one's turn. */
  | { type: "check_waiting"; limit: number }
  | {
      type: "check_finished";
      kind: CheckKind;
      command: string;
      passed: boolean;
      /** False for a gate that has been red from the start, and does not count against this task. */
      binding: boolean;
      durationMs: number;
      /** Where it failed, the part of its output that seems to say why. */
      output: string;
      /** The end of all that it printed, where that is more than `output`. */
      wholeOutput?: string;
    }
  | {
      type: "iteration_finished";
      iteration: number;
      task: TaskRef;
      outcome: IterationOutcome;
      reason: string | null;
      durationMs: number;
      costUsd: number | null;
      /** Everything that the cost cap counts, earlier runs included. */
      totalCostUsd: number | null;
    }
  | {
      type: "task_done";
      task: TaskRef;
      verified: boolean;
      /** Absent from the logs of release 0.1.0. */
      proof?: ProofLevel;
      commit: string | null;
      progress: Progress;
    }
  /** Follows `task_done`, once for each flag. */
  | { type: "task_flagged"; task: TaskRef; flag: Flag }
  | {
      type: "task_blocked";
      task: TaskRef;
      reason: string;
      branch: string | null;
      files: string[];
      /** The reason is the agent's question. Absent from the logs of release 0.1.0. */
      isQuestion?: boolean;
      progress: Progress;
    }
  | {
      type: "merge";
      id: string;
      state: "queued" | "merging" | "waiting" | "merged" | "needs_review";
      detail: string | null;
      /** For "merging": how many other branches are checked together with it. */
      others?: number;
    }
  /** The whole merge queue, oldest first, whenever it changes, by loop id. Both lists are empty once nothing is left. */
  | { type: "merge_queue"; checking: TaskRef[]; waiting: TaskRef[] }
  | {
      type: "pull_request";
      /** More than one where the run has a single pull request. */
      tasks: TaskRef[];
      number: number;
      url: string;
      state: "opened" | "waiting" | "repairing" | "merged" | "closed";
      /** What it waits for, what is to be repaired, or why it was closed. */
      detail: string | null;
    }
  | {
      type: "waiting";
      cause: "usage_limit" | "outage" | "rate_limit" | "other_loop" | "idle";
      untilMs: number | null;
      detail: string;
    }
  | { type: "resumed" }
  | { type: "notice"; level: "info" | "warning"; text: string }
  /** Written to stream files only, once a minute, so that a long gate does not look like a dead loop. */
  | { type: "heartbeat" }
  | {
      type: "run_ended";
      reason: EndReason;
      exitCode: number;
      /** One sentence that says why. */
      message: string;
      /** The remedy. Absent from the logs of release 0.1.0. */
      hint?: string;
      progress: Progress;
      costUsd: number | null;
      durationMs: number;
    };

export type MachineStep = "setting up" | "working" | "checking";

export type CheckKind = "gate" | "verify" | "setup" | "judge" | "review" | "proof" | "hook";

/** Ralph's own line in a stream file, between the agent's. */
export interface StreamLine {
  type: "ralph";
  timestamp: string;
  event: LoopEvent;
  /** Absent from the logs of release 0.1.0. */
  run?: RunFigures;
  /** It has been written before, and is said again at the start of a new file. */
  repeated?: true;
}

/** What a run has come to so far, over all its workers. Any one line has it, so no lost line changes a total. */
export interface RunFigures {
  startedMs: number;
  costUsd: number | null;
  commits: number;
}
