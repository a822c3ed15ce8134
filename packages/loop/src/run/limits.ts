import type { Config } from "@ralph/core/config/schema";
import { formatClock, formatCost, formatDuration } from "@ralph/core/system/format";
import { count } from "@ralph/core/system/text";
import type { Ending } from "../exec/lifetime.ts";
import type { Verdict } from "../iteration/verdict.ts";

export function describeLimits(loop: Config["loop"], untilMs?: number): string[] {
  const { max_iterations, max_runtime_seconds, max_cost_usd, max_tokens, rate_limit_per_hour } = loop;
  return [
    count(max_iterations, "iteration"),
    max_runtime_seconds ? formatDuration(max_runtime_seconds * 1000) : "no time limit",
    max_cost_usd ? formatCost(max_cost_usd) : "no cost cap",
    ...(max_tokens ? [`${max_tokens} tokens`] : []),
    ...(rate_limit_per_hour ? [`${rate_limit_per_hour} calls an hour`] : []),
    ...(loop.pause_at_usage_percent ? [`${loop.pause_at_usage_percent}% of the usage window`] : []),
    ...(untilMs ? [`until ${formatClock(untilMs, Date.now())}`] : []),
  ];
}

/** Counts a run's iterations, and tells when it has had too many or is getting nowhere. */
export class Limits {
  readonly #loop: Config["loop"];
  readonly #isPrompt: boolean;
  #idleStreak = 0;
  #lastBlockingCheck: string | undefined;
  /** Those that have begun, less those that were given back. */
  iterations = 0;
  /** The key of the task that the last one was about. */
  lastTask: string | null = null;

  constructor(loop: Config["loop"], { isPrompt = false } = {}) {
    this.#loop = loop;
    this.#isPrompt = isPrompt;
  }

  /** An iteration that was cut short is given back. Gives the reason to end the run, if this is one. */
  noteIteration(key: string, verdict: Verdict): Ending | null {
    if (verdict.outcome === "cut_short") this.iterations--;
    else if (verdict.outcome !== "asked")
      this.#idleStreak = verdict.progressed || verdict.committed ? 0 : this.#idleStreak + 1;
    this.lastTask = key;
    return this.noteTaskEnd(verdict);
  }

  noteTaskEnd({ outcome, failure, committed, blockedBy, skipped }: Verdict): Ending | null {
    if (skipped && !this.#loop.skip_blocked_tasks)
      return { reason: "skipped", message: "A task could not begin, and skip_blocked_tasks is off" };
    // A prompt is the run's only task, and cannot be set aside.
    if (outcome === "asked" && this.#isPrompt)
      return { reason: "blocked", message: `The agent asks: ${failure?.reason}` };
    if (!committed && !blockedBy) return null;
    const check = blockedBy?.check;
    const repeated = check !== undefined && check === this.#lastBlockingCheck;
    this.#lastBlockingCheck = check;
    if (repeated) {
      const hint = "Run that check by hand; the fault may not be the agent's.";
      return { reason: "red_gate", message: `Two tasks in a row were blocked by the same check: ${check}`, hint };
    }
    if (!blockedBy || this.#loop.skip_blocked_tasks) return null;
    return { reason: "blocked", message: "A task is blocked, and skip_blocked_tasks is off" };
  }

  /** The limit that forbids one more iteration. */
  reached(): Ending | null {
    const { max_iterations, no_progress_limit } = this.#loop;
    const message = `Stalled: ${count(this.#idleStreak, "iteration")} in a row changed nothing`;
    if (this.#idleStreak >= no_progress_limit) return { reason: "no_progress", message };
    if (this.iterations < max_iterations) return null;
    return { reason: "max_iterations", message: `Reached the limit of ${count(max_iterations, "iteration")}` };
  }
}
