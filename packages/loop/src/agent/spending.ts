import { type Attempt, lanes, sourceKey } from "@ralph/core/state/journal";
import { addCost, type Spent } from "@ralph/core/state/schema";
import type { Run } from "../run/run.ts";

/** Collects what calls cost, until that is booked in the state. */
export type Tab = Pick<Attempt, "costUsd" | "tokens"> & Partial<Pick<Attempt, "id">>;

export function withTab(spent: Spent, tab: Tab): Spent {
  return { cost_usd: addCost(spent.cost_usd, tab.costUsd), tokens: spent.tokens + tab.tokens };
}

/** What the caps are held against: the booked total, the caller's own tab, and the iterations that are still open. */
export function spentSoFar({ workspace, ledger, config }: Run, own?: Tab): Spent {
  const isCapped = config.loop.max_cost_usd !== undefined || config.loop.max_tokens;
  // Read before the state, so that an iteration which ends in between is in one of the two.
  const open = (isCapped ? lanes.all(workspace) : [])
    .filter(({ source }) => sourceKey(source) === sourceKey(ledger.source))
    .flatMap(({ work }) => work?.attempt ?? []);
  const { spent, state } = ledger.read();
  const unbooked = open.filter(({ id }) => id !== own?.id && !state.history.some((past) => past.attempt_id === id));
  return [...unbooked, ...(own ? [own] : [])].reduce(withTab, spent);
}
