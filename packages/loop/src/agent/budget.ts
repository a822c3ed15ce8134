import type { Config } from "@ralph/core/config/schema";
import { lanesOf } from "@ralph/core/state/journal";
import { type Attempt, attemptOf } from "@ralph/core/state/lane";
import type { Ledger } from "@ralph/core/state/ledger";
import { addCost, type Spent } from "@ralph/core/state/schema";
import { formatCost } from "@ralph/core/system/format";
import type { Ending } from "../exec/lifetime.ts";

const HOUR_MS = 3_600_000;

/** What some calls have cost, until that is booked in the state. An iteration's has its id. */
export type Usage = Pick<Attempt, "costUsd" | "tokens"> & { id?: string };

export function addUsage(spent: Spent, usage: Usage): Spent {
  return { cost_usd: addCost(spent.cost_usd, usage.costUsd), tokens: spent.tokens + usage.tokens };
}

/** The caps on money, tokens and calls an hour. They hold across workers, loops and restarts. */
export class Budget {
  readonly #caps: Config["loop"];
  readonly #ledger: Ledger;

  constructor(caps: Config["loop"], ledger: Ledger) {
    this.#caps = caps;
    this.#ledger = ledger;
  }

  /** The booked total, the caller's `own` usage, and the iterations that are still open. */
  spent(own?: Usage): Spent {
    const isCapped = this.#caps.max_cost_usd !== undefined || this.#caps.max_tokens;
    const { workspace, source } = this.#ledger;
    // Read before the state, so that an iteration which ends in between is in one of the two.
    const open = (isCapped ? lanesOf(workspace, source) : []).flatMap(
      (lane) => attemptOf(lane) ?? lane.worktree?.job?.attempt ?? [],
    );
    const { spent, state } = this.#ledger.read();
    const unbooked = open.filter(({ id }) => id !== own?.id && !state.history.some((past) => past.attempt_id === id));
    return [...unbooked, ...(own ? [own] : [])].reduce(addUsage, spent);
  }

  moneyLeft(spent: Spent): number | undefined {
    return this.#caps.max_cost_usd === undefined ? undefined : this.#caps.max_cost_usd - (spent.cost_usd ?? 0);
  }

  costCap(spent: Spent): Ending {
    return {
      reason: "max_cost",
      message: `Reached the cost cap of ${formatCost(this.#caps.max_cost_usd ?? null)} (${formatCost(spent.cost_usd)} spent)`,
      hint: "Raise it with --max-cost, or count from zero with --fresh.",
    };
  }

  /** The cap that forbids one more call. */
  reached(spent: Spent): Ending | null {
    const { max_tokens } = this.#caps;
    if ((this.moneyLeft(spent) ?? 1) < 1e-8) return this.costCap(spent);
    if (!max_tokens || spent.tokens < max_tokens) return null;
    const hint = "Raise it with --max-tokens, or count from zero with --fresh.";
    return { reason: "max_tokens", message: `Reached the cap of ${max_tokens} tokens (${spent.tokens} used)`, hint };
  }

  /** Counts one call against `rate_limit_per_hour`, or says how long to wait. */
  async takeCallSlot(): Promise<{ cause: "rate_limit"; untilMs: number; detail: string } | null> {
    const perHour = this.#caps.rate_limit_per_hour;
    if (perHour === 0) return null;
    return this.#ledger.update(({ state }) => {
      state.invocations = state.invocations.filter((seconds) => seconds * 1000 > Date.now() - HOUR_MS);
      const oldest = state.invocations.at(-perHour);
      if (oldest !== undefined)
        return { cause: "rate_limit", untilMs: oldest * 1000 + HOUR_MS, detail: `rate_limit_per_hour is ${perHour}` };
      state.invocations.push(Date.now() / 1000);
      return null;
    });
  }
}
