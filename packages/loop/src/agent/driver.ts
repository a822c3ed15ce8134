import type { AgentOutcome } from "@ralph/agents/events";
import type { AgentRole } from "@ralph/agents/loop-events";
import type { Config } from "@ralph/core/config/schema";
import type { ExecContext } from "../exec/executor.ts";

/** What an agent is asked, in a fresh context. */
export interface Turn {
  role: AgentRole;
  prompt: string;
  /** What is left of the cost cap. */
  budgetUsd: number | undefined;
  timeouts: Pick<Config["loop"], "runner_timeout_seconds" | "idle_timeout_seconds" | "exit_grace_seconds">;
  /** True once the run's time limit is reached. */
  isOutOfTime(): boolean;
  /** Told now and then what the turn has cost so far. */
  onSpending(soFar: Pick<AgentOutcome, "costUsd" | "tokens">): void;
}

export interface TurnResult extends AgentOutcome {
  code: number | null;
  /** Ralph ended it before it had finished: on a stop, or at the run's time limit. */
  cutShort: boolean;
  /** In words, where one of the agent's timeouts ended it. */
  timedOut: string | null;
}

/** One way to talk to an agent. It runs a turn to its end, emits what the agent does, and ends what it leaves behind. */
export interface AgentDriver {
  run(turn: Turn, context: ExecContext): Promise<TurnResult>;
}
