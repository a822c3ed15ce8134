import type { AgentRole } from "@ralph/agents/loop-events";
import type { Attempt } from "@ralph/core/state/journal";
import { addCost, type RunState } from "@ralph/core/state/schema";
import { warn } from "../events.ts";
import type { Recorder } from "../iteration/recorder.ts";
import { halt, type Run, type Site } from "../run/run.ts";
import { absorbFailure, awaitAgent } from "./availability.ts";
import { type CallResult, callAgent } from "./call.ts";
import type { Agent } from "./resolve.ts";

export type Tab = Pick<Attempt, "costUsd" | "tokens">;

export interface Errand {
  role: AgentRole;
  prompt: string;
  env: NodeJS.ProcessEnv;
  recorder: Recorder;
  /** Collects the cost until it is booked in the state. */
  tab: Tab;
}

export function withTab(spent: RunState["spent"], tab: Tab): RunState["spent"] {
  return { cost_usd: addCost(spent.cost_usd, tab.costUsd), tokens: spent.tokens + tab.tokens };
}

const warnedOfCost = new WeakSet<Agent>();

/** One call, charged to the errand's tab. `absorbed` is true where it failed through no fault of the task. */
export async function chargeCall(
  site: Site,
  agent: Agent,
  errand: Errand,
): Promise<CallResult & { absorbed: boolean }> {
  const { run, emit } = site;
  const { tab } = errand;
  const result = await callAgent(site, { ...errand, agent, budgetUsd: run.limits.moneyLeft(spentWith(run, tab)) });
  tab.costUsd = addCost(tab.costUsd, result.costUsd);
  tab.tokens += result.tokens ?? 0;
  run.costUsd = addCost(run.costUsd, result.costUsd);

  const { max_cost_usd, max_tokens } = run.config.loop;
  const finished = !result.failure && !result.cutShort && !result.timedOut;
  const blindCap =
    (max_cost_usd && result.costUsd === null && "cost") || (max_tokens && result.tokens === null && "token");
  if (finished && blindCap && !warnedOfCost.has(agent)) {
    warnedOfCost.add(agent);
    const instead = result.tokens === null || max_tokens ? "" : " Use --max-tokens instead.";
    warn(
      emit,
      `${agent.name} reports no ${blindCap} figures, so the ${blindCap} cap cannot be enforced for it.${instead}`,
    );
  }
  // Without a cap of Ralph's, a spent budget is one that the user gave the agent: its own way to fail.
  const capped = result.failure?.kind === "budget" && max_cost_usd !== undefined;
  if (capped) halt(run, run.limits.costCap(spentWith(run, tab)));
  return { ...result, absorbed: capped || absorbFailure(run, emit, agent, result.failure) };
}

const spentWith = (run: Run, tab: Tab): RunState["spent"] => withTab(run.ledger.read().state.spent, tab);

/** Calls an agent until one has had its say, waiting out limits. Null where the run ends first. */
export async function consult(site: Site, errand: Errand, agentName?: string): Promise<CallResult | null> {
  const { run } = site;
  for (;;) {
    const limit = run.limits.spendingLimit(spentWith(run, errand.tab));
    halt(run, limit);
    const agent = limit ? null : await awaitAgent(run, site.emit, agentName);
    if (!agent) return null;
    const result = await chargeCall(site, agent, errand);
    if (result.cutShort || (result.absorbed && run.ending)) return null;
    if (!result.absorbed) return result;
  }
}
