import type { EndReason } from "@ralph/agents/loop-events";
import type { Config } from "@ralph/core/config/schema";
import type { Spent } from "@ralph/core/state/schema";
import { formatCost, formatDuration } from "@ralph/core/system/format";
import { count } from "@ralph/core/system/text";

export interface Ending {
  reason: EndReason;
  message: string;
  /** What the user can do about it. */
  hint?: string;
  /** What was thrown, where that ended the run. */
  error?: unknown;
}

/** The run's own counters, and the limits that they are held to. */
export class Limits {
  readonly #loop: Config["loop"];
  readonly #startedAt = performance.now();
  #waitedMs = 0;
  #waiters = 0;
  #waitingSince = 0;
  #idleStreak = 0;
  #lastBlockingCheck: string | undefined;
  iterations = 0;

  constructor(loop: Config["loop"]) {
    this.#loop = loop;
  }

  describe(): string[] {
    const { max_iterations, max_runtime_seconds, max_cost_usd, max_tokens, rate_limit_per_hour } = this.#loop;
    return [
      count(max_iterations, "iteration"),
      max_runtime_seconds ? formatDuration(max_runtime_seconds * 1000) : "no time limit",
      max_cost_usd ? formatCost(max_cost_usd) : "no cost cap",
      ...(max_tokens ? [`${max_tokens} tokens`] : []),
      ...(rate_limit_per_hour ? [`${rate_limit_per_hour} calls an hour`] : []),
    ];
  }

  /** Time spent in here does not count against the run's time limit. */
  async whileWaiting(wait: () => Promise<void>): Promise<void> {
    if (this.#waiters++ === 0) this.#waitingSince = performance.now();
    try {
      await wait();
    } finally {
      if (--this.#waiters === 0) this.#waitedMs += performance.now() - this.#waitingSince;
    }
  }

  timeLeftMs(): number {
    const now = this.#waiters > 0 ? this.#waitingSince : performance.now();
    return (this.#loop.max_runtime_seconds || Infinity) * 1000 - (now - this.#startedAt - this.#waitedMs);
  }

  moneyLeft(spent: Spent): number | undefined {
    return this.#loop.max_cost_usd === undefined ? undefined : this.#loop.max_cost_usd - (spent.cost_usd ?? 0);
  }

  noteProgress(progressed: boolean): void {
    this.#idleStreak = progressed ? 0 : this.#idleStreak + 1;
  }

  /** Notes how a task ended: `check` is what blocked it. The same one twice in a row ends the run. */
  noteTaskEnd(check?: string): Ending | null {
    const repeated = check !== undefined && check === this.#lastBlockingCheck;
    this.#lastBlockingCheck = check;
    if (!repeated) return null;
    return {
      reason: "red_gate",
      message: `Two tasks in a row were blocked by the same check: ${check}`,
      hint: "Run that check by hand; the fault may not be the agent's.",
    };
  }

  costCap(spent: Spent): Ending {
    return {
      reason: "max_cost",
      message: `Reached the cost cap of ${formatCost(this.#loop.max_cost_usd ?? null)} (${formatCost(spent.cost_usd)} spent)`,
      hint: "Raise it with --max-cost, or count from zero with --fresh.",
    };
  }

  /** The limit that forbids one more call to an agent. */
  spendingLimit(spent: Spent): Ending | null {
    const { max_tokens, max_runtime_seconds } = this.#loop;
    if ((this.moneyLeft(spent) ?? 1) < 1e-8) return this.costCap(spent);
    if (max_tokens && spent.tokens >= max_tokens) {
      const hint = "Raise it with --max-tokens, or count from zero with --fresh.";
      return { reason: "max_tokens", message: `Reached the cap of ${max_tokens} tokens (${spent.tokens} used)`, hint };
    }
    if (this.timeLeftMs() > 0) return null;
    return {
      reason: "max_runtime",
      message: `Reached the time limit of ${formatDuration(max_runtime_seconds * 1000)}`,
    };
  }

  /** The limit that forbids one more iteration. */
  reached(spent: Spent): Ending | null {
    const { max_iterations, no_progress_limit } = this.#loop;
    const spending = this.spendingLimit(spent);
    if (spending) return spending;
    if (this.#idleStreak >= no_progress_limit) {
      return {
        reason: "no_progress",
        message: `Stalled: ${count(this.#idleStreak, "iteration")} in a row changed nothing`,
      };
    }
    if (this.iterations < max_iterations) return null;
    return { reason: "max_iterations", message: `Reached the limit of ${count(max_iterations, "iteration")}` };
  }
}
