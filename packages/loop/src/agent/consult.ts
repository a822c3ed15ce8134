import type { AgentOutcome } from "@ralph/agents/events";
import type { AgentRole } from "@ralph/agents/loop-events";
import { addCost } from "@ralph/core/state/schema";
import { warn } from "../events.ts";
import type { Recorder } from "../exec/recorder.ts";
import { halt, type Site, saveLane } from "../run/run.ts";
import { absorbFailure, awaitAgent } from "./availability.ts";
import { type CallResult, callAgent } from "./call.ts";
import type { Agent } from "./resolve.ts";
import { spentSoFar, type Tab } from "./spending.ts";

export interface Errand {
  role: AgentRole;
  prompt: string;
  env: NodeJS.ProcessEnv;
  recorder: Recorder;
  tab: Tab;
}

/** One call, charged to the errand's tab. `absorbed` is true where it failed through no fault of the task. */
export async function chargeCall(
  site: Site,
  agent: Agent,
  errand: Errand,
): Promise<CallResult & { absorbed: boolean }> {
  const { run, emit } = site;
  const { tab } = errand;
  const before = { costUsd: tab.costUsd, tokens: tab.tokens };
  function charge({ costUsd, tokens }: Pick<AgentOutcome, "costUsd" | "tokens">): void {
    const now = { costUsd: addCost(before.costUsd, costUsd), tokens: before.tokens + (tokens ?? 0) };
    if (now.costUsd === tab.costUsd && now.tokens === tab.tokens) return;
    Object.assign(tab, now);
    try {
      // What was spent must survive a crash.
      if (tab === site.lane.work?.attempt) saveLane(site);
    } catch {
      // If the disk is full, the next write of state says so.
    }
  }
  const budgetUsd = run.limits.moneyLeft(spentSoFar(run, tab));
  const result = await callAgent(site, { ...errand, agent, budgetUsd, onSpending: charge });
  charge(result);
  run.costUsd = addCost(run.costUsd, result.costUsd);
  warnOfBlindCap(site, agent, result);

  // Without a cap of Ralph's, a spent budget is one that the user gave the agent: its own way to fail.
  const capped = result.failure?.kind === "budget" && budgetUsd !== undefined;
  if (capped) halt(run, run.limits.costCap(spentSoFar(run, tab)));
  return { ...result, absorbed: capped || absorbFailure(run, emit, agent, result.failure) };
}

const warnedOfCap = new WeakSet<Agent>();

function warnOfBlindCap({ run, emit }: Site, agent: Agent, result: CallResult): void {
  const { max_cost_usd, max_tokens } = run.config.loop;
  const { costUsd, tokens } = result;
  const cap = (max_cost_usd && costUsd === null && "cost") || (max_tokens && tokens === null && "token");
  if (!cap || warnedOfCap.has(agent)) return;
  if (result.failure || result.cutShort || result.timedOut) {
    if (tokens) warn(emit, `${agent.name} ended before it had reported its cost, so the cap does not count this call.`);
    return;
  }
  warnedOfCap.add(agent);
  const instead = tokens === null || max_tokens ? "" : " Use --max-tokens instead.";
  warn(emit, `${agent.name} reports no ${cap} figures, so the ${cap} cap cannot be enforced for it.${instead}`);
}

/** Calls an agent until one has had its say, waiting out limits. Null where the run ends first. */
export async function consult(site: Site, errand: Errand, agentName?: string): Promise<CallResult | null> {
  const { run } = site;
  for (;;) {
    const agent = await awaitAgent(run, site.emit, { name: agentName, tab: errand.tab });
    if (!agent) return null;
    const result = await chargeCall(site, agent, errand);
    if (result.cutShort || (result.absorbed && run.ending)) return null;
    if (!result.absorbed) return result;
  }
}
