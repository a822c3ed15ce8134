import type { AgentFailure } from "@ralph/agents/events";
import { type Agent, type Context, resolveAgent, resolveMainAgent } from "./resolve.ts";

/** Why an agent cannot be called, and until when. */
export interface Rest {
  cause: "usage_limit" | "outage";
  untilMs: number;
  detail: string;
}

const LONGEST_BACKOFF_MS = 15 * 60_000;
/** What has failed again and again for a day is not going to pass by itself. */
const LONGEST_TROUBLE_MS = 24 * 3_600_000;
/** The provider's clock and ours differ a little. */
const RESET_MARGIN_MS = 500;

/** The run's agents, and which of them are resting after a usage limit or an outage. */
export class AgentPool {
  readonly main: Agent;
  readonly #firstBackoffMs: number;
  readonly #byName = new Map<string, Agent>();
  readonly #rests = new Map<Agent, Rest & { streak: number; troubleMs: number }>();
  /** The main agent and its fallbacks in order, without those that cannot work. */
  #workers: Agent[];
  /** A judge or a reviewer that the config names has no stand-in. */
  readonly #indispensable = new Set<Agent>();

  /** Resolves every agent that the config names, so that a missing one is reported before any work. */
  constructor(context: Context) {
    const { loop, gates } = context.config;
    this.main = resolveMainAgent(context);
    this.#firstBackoffMs = loop.backoff_seconds * 1000;
    this.#byName.set(this.main.name, this.main);
    const add = (name: string): Agent => {
      const agent = this.#byName.get(name) ?? resolveAgent(name, context);
      this.#byName.set(name, agent);
      return agent;
    };
    this.#workers = [this.main, ...loop.fallback_agents.map(add)];
    for (const { enabled, agent } of [gates.llm_judge, gates.review])
      if (enabled && agent && agent !== this.main.name) this.#indispensable.add(add(agent));
  }

  /** The agent of that name in the config; the main one for none. */
  named(name?: string): Agent {
    return (name && this.#byName.get(name)) || this.main;
  }

  /** The first agent that is free now; else the shortest rest. Only the main agent has fallbacks. */
  next(nowMs: number, name?: string): Agent | Rest {
    const wanted = this.named(name);
    const candidates = wanted === this.main ? this.#workers : [wanted];
    const free = candidates.find((agent) => (this.#rests.get(agent)?.untilMs ?? 0) <= nowMs);
    const rests = candidates.flatMap((agent) => this.#rests.get(agent) ?? []);
    return free ?? rests.reduce((a, b) => (a.untilMs <= b.untilMs ? a : b));
  }

  /** A rest that is not over stands: the call that succeeded had begun before it, in another worker. */
  noteSuccess(agent: Agent, nowMs: number): void {
    if ((this.#rests.get(agent)?.untilMs ?? 0) <= nowMs) this.#rests.delete(agent);
  }

  /** Rests the agent. False where it has failed for so long that waiting is no use. */
  rest(agent: Agent, cause: Rest["cause"], { message, resetAtMs }: AgentFailure, nowMs: number): boolean {
    const earlier = this.#rests.get(agent);
    // Parallel workers run into the same limit together; that is one failure, not several.
    if (earlier && earlier.untilMs > nowMs && !resetAtMs) return true;
    const stated = resetAtMs !== undefined && resetAtMs > nowMs ? resetAtMs + RESET_MARGIN_MS : null;
    const streak = stated ? 0 : (earlier?.streak ?? 0);
    const untilMs = stated ?? nowMs + Math.min(Math.max(this.#firstBackoffMs, 100) * 2 ** streak, LONGEST_BACKOFF_MS);
    const detail = `${agent.name}: ${message}`;
    // The waits are summed, so that a sleeping machine adds nothing, and a week's wait for a reset adds little.
    const troubleMs = (earlier?.troubleMs ?? 0) + Math.min(untilMs - nowMs, LONGEST_BACKOFF_MS);
    this.#rests.set(agent, { cause, untilMs, detail, streak: stated ? 0 : streak + 1, troubleMs });
    return (earlier?.troubleMs ?? 0) < LONGEST_TROUBLE_MS;
  }

  /** Stops using an agent that cannot work. False for one that the run cannot do without. */
  drop(agent: Agent): boolean {
    const others = this.#workers.filter((other) => other !== agent);
    if (others.length === 0 || this.#indispensable.has(agent)) return false;
    this.#workers = others;
    return true;
  }
}
