import type { AgentFailure } from "@ralph/agents/events";
import type { LoopEvent } from "@ralph/agents/loop-events";
import { type Emit, inform, warn } from "../events.ts";
import { halt, isEnding, type Run } from "../run/run.ts";
import type { Agent } from "./resolve.ts";
import { spentSoFar, type Tab } from "./spending.ts";

const HOUR_MS = 3_600_000;

type Wait = Omit<Extract<LoopEvent, { type: "waiting" }>, "type"> & { untilMs: number };

interface Need {
  /** Default: the main agent, or a stand-in for it. */
  name?: string;
  tab?: Tab;
  /** Called now and then during a wait. True where it had something to tell, so that the wait is told again. */
  meanwhile?(): Promise<boolean>;
}

/**
 * The agent for one more call, once usage limits, outages and the user's own rate limit are waited out.
 * Null where a cap forbids the call, or the run ends first.
 */
export async function awaitAgent(run: Run, emit: Emit, { name, tab, meanwhile }: Need = {}): Promise<Agent | null> {
  // A stop after the iteration still lets that iteration have its judge, but does not wait for one.
  for (let waited = false; !run.control.signal.aborted; waited = true) {
    // Other workers go on spending while this one waits or sets up.
    const limit = run.limits.spendingLimit(spentSoFar(run, tab));
    halt(run, limit);
    if (limit) break;
    const next = run.agents.next(Date.now(), name);
    const wait = "argv" in next ? await takeCallSlot(run) : next;
    if (!wait) {
      const agent = next as Agent;
      if (waited) emit({ type: "resumed" });
      if (agent !== run.agents.named(name)) inform(emit, `${agent.name} stands in for ${run.agents.main.name}.`);
      return agent;
    }
    if (!isEnding(run)) await run.limits.whileWaiting(() => sitOut(run, emit, wait, meanwhile));
    if (isEnding(run)) break;
  }
  return null;
}

async function sitOut(
  run: Run,
  emit: Emit,
  { cause, untilMs, detail }: Wait,
  meanwhile: Need["meanwhile"],
): Promise<void> {
  const tell = (): void => emit({ type: "waiting", cause, untilMs, detail });
  tell();
  await run.control.sleepUntil(untilMs, async () => {
    if (await meanwhile?.()) tell();
    return isEnding(run);
  });
}

/** Counts one call against `rate_limit_per_hour`, or says how long to wait. It holds across restarts and loops. */
async function takeCallSlot(run: Run): Promise<Wait | null> {
  const perHour = run.config.loop.rate_limit_per_hour;
  if (perHour === 0) return null;
  return run.ledger.update(({ state }) => {
    state.invocations = state.invocations.filter((seconds) => seconds * 1000 > Date.now() - HOUR_MS);
    const oldest = state.invocations.at(-perHour);
    if (oldest !== undefined) {
      return { cause: "rate_limit", untilMs: oldest * 1000 + HOUR_MS, detail: `rate_limit_per_hour is ${perHour}` };
    }
    state.invocations.push(Date.now() / 1000);
    return null;
  });
}

/** Acts on a failure that is not the task's fault: rests the agent, or ends the run. False for any other. */
export function absorbFailure(run: Run, emit: Emit, agent: Agent, failure: AgentFailure | null): boolean {
  switch (failure?.kind) {
    case undefined:
    case "crash":
    case "budget":
      run.agents.noteSuccess(agent, Date.now());
      return false;
    case "usage_limit":
    case "outage":
      if (!run.agents.rest(agent, failure.kind, failure, Date.now())) {
        const hint = "Check the network and the provider's status page.";
        halt(run, { reason: "error", message: `${agent.name} has been failing for a day: ${failure.message}`, hint });
      }
      return true;
    default: {
      const message = `${agent.name} cannot work: ${failure?.message}`;
      if (run.agents.dropFallback(agent)) warn(emit, `${message} Going on without it.`);
      else halt(run, { reason: "error", message, hint: failure?.hint });
      return true;
    }
  }
}
