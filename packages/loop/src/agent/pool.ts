import { withoutModelFlag } from "@ralph/agents/command";
import type { AgentFailure, UsageWindow } from "@ralph/agents/events";
import { RalphError } from "@ralph/core/errors";
import type { Entry } from "@ralph/core/state/entries";
import { orRalphError } from "@ralph/core/system/problems";
import type { Choice } from "@ralph/core/task-list/choice";
import { climb } from "./ladder.ts";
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

/** The run's agents, and which of them are resting. All models of an agent share its account, and so its rests. */
export class AgentPool {
  readonly main: Agent;
  readonly #context: Context;
  readonly #byName = new Map<string, Agent>();
  readonly #rests = new Map<string, Rest & { streak: number; troubleMs: number }>();
  /** These hold up only new iterations, so that work which is paid for still gets its judge and its merge. */
  readonly #pauses = new Map<string, Rest>();
  /** The main agent and its fallbacks in order, without those that cannot work. */
  #workers: Agent[];
  /** A judge or a reviewer that the config names has no stand-in. */
  readonly #indispensable = new Set<string>();
  readonly #dropped = new Set<string>();
  /** These two go by "<agent> <model>". An agent is kept, since its driver learns from one turn to the next. */
  readonly #byModel = new Map<string, Agent>();
  readonly #droppedModels = new Set<string>();

  /** Resolves every agent that the config names, so that a missing one is reported before any work. */
  constructor(context: Context) {
    const { loop, gates } = context.config;
    this.#context = context;
    this.main = { ...resolveMainAgent(context), model: loop.model };
    this.#byName.set(this.main.name, this.main);
    this.#workers = [this.main, ...loop.fallback_agents.map((name) => this.named(name))];
    for (const { enabled, agent } of [gates.llm_judge, gates.review])
      if (enabled && agent && agent !== this.main.name) this.#indispensable.add(this.named(agent).name);
  }

  /** The main one for no name. Throws where there is no such agent. */
  named(name?: string): Agent {
    if (!name) return this.main;
    const agent = this.#byName.get(name) ?? resolveAgent(name, this.#context);
    this.#byName.set(name, agent);
    return agent;
  }

  /** The agent that a task names; the main one where it names none. */
  namedBy({ agent }: Choice): Agent {
    return this.named(agent && spellingOf(agent, this.#context));
  }

  /** The agent and the model that the task is due for. */
  assignedTo(entry: Entry): Agent {
    const { loop } = this.#context.config;
    const agent = this.namedBy(entry.task);
    const isUsable = (model?: string): boolean => !this.#droppedModels.has(`${agent.name} ${model}`);
    const own = isUsable(entry.task.model) ? entry.task.model : undefined;
    const isMain = agent === this.main;
    const model = isMain ? climb(loop.model_ladder.filter(isUsable), own ?? loop.model, entry) : own;
    if (model === agent.model) return agent;
    // The user's own arguments come last, where such a flag would beat the task's.
    const details = isMain
      ? { agent_args: withoutModelFlag(loop.agent_args, ["--model", "-m"]) }
      : { agent_args: [], agent_command: undefined };
    const key = `${agent.name} ${model}`;
    const assigned = this.#byModel.get(key) ?? {
      ...resolveAgent(agent.name, this.#context, { ...loop, ...details, model }),
      model,
    };
    this.#byModel.set(key, assigned);
    return assigned;
  }

  /** Why the agent that a task names cannot do it; null where it can. */
  obstacleTo({ task }: Entry): string | null {
    if (task.agent === undefined) return null;
    if (this.#dropped.has(spellingOf(task.agent, this.#context))) return `its agent, ${task.agent}, cannot work`;
    const agent = orRalphError(() => this.namedBy(task));
    return agent instanceof RalphError ? `${agent.message} ${agent.hint}` : null;
  }

  /** The first agent that is free now; else the shortest rest. Only the main agent has fallbacks. */
  next(nowMs: number, name?: string): Agent | Rest {
    const wanted = this.named(name);
    return firstFree(wanted === this.main ? this.#workers : [wanted], nowMs, [this.#rests]);
  }

  /** The same for an iteration. A fallback keeps its own model, and stands in for no agent that the task names. */
  nextToBuild(nowMs: number, entry?: Entry): Agent | Rest {
    const wanted = entry ? this.assignedTo(entry) : this.main;
    const workers = this.#workers.map((agent) => (agent === this.main ? wanted : agent));
    return firstFree(entry?.task.agent ? [wanted] : workers, nowMs, [this.#rests, this.#pauses]);
  }

  /** Pauses the agent until each window that has reached the share in the config is reset. */
  noteUsage({ name }: Agent, windows: readonly UsageWindow[]): void {
    const percent = this.#context.config.loop.pause_at_usage_percent ?? Infinity;
    for (const { name: limit, share, resetAtMs } of windows) {
      const untilMs = resetAtMs + RESET_MARGIN_MS;
      if (share < percent / 100 || untilMs <= (this.#pauses.get(name)?.untilMs ?? 0)) continue;
      const detail = `${name}: ${Math.round(share * 100)}% of the ${limit} is used, and pause_at_usage_percent is ${percent}`;
      this.#pauses.set(name, { cause: "usage_limit", untilMs, detail });
    }
  }

  /** A rest that is not over stands: the call that succeeded had begun before it, in another worker. */
  noteSuccess(agent: Agent, nowMs: number): void {
    if ((this.#rests.get(agent.name)?.untilMs ?? 0) <= nowMs) this.#rests.delete(agent.name);
  }

  /** Rests the agent. False where it has failed for so long that waiting is no use. */
  rest(agent: Agent, cause: Rest["cause"], { message, resetAtMs }: AgentFailure, nowMs: number): boolean {
    const earlier = this.#rests.get(agent.name);
    // Parallel workers run into the same limit together; that is one failure, not several.
    if (earlier && earlier.untilMs > nowMs && !resetAtMs) return true;
    const stated = resetAtMs !== undefined && resetAtMs > nowMs ? resetAtMs + RESET_MARGIN_MS : null;
    const streak = stated ? 0 : (earlier?.streak ?? 0);
    const firstBackoffMs = Math.max(this.#context.config.loop.backoff_seconds * 1000, 100);
    const untilMs = stated ?? nowMs + Math.min(firstBackoffMs * 2 ** streak, LONGEST_BACKOFF_MS);
    const detail = `${agent.name}: ${message}`;
    // The waits are summed, so that a sleeping machine adds nothing, and a week's wait for a reset adds little.
    const troubleMs = (earlier?.troubleMs ?? 0) + Math.min(untilMs - nowMs, LONGEST_BACKOFF_MS);
    this.#rests.set(agent.name, { cause, untilMs, detail, streak: stated ? 0 : streak + 1, troubleMs });
    return (earlier?.troubleMs ?? 0) < LONGEST_TROUBLE_MS;
  }

  /** Stops using an agent that cannot work. False for one that the run cannot do without. */
  drop({ name }: Agent): boolean {
    const others = this.#workers.filter((other) => other.name !== name);
    if (others.length === 0 || this.#indispensable.has(name)) return false;
    this.#workers = others;
    this.#dropped.add(name);
    return true;
  }

  /** Stops asking for a model that a task or the ladder has named. False for the one that the agent has anyway. */
  dropModel({ name, model }: Agent): boolean {
    if (model === this.named(name).model) return false;
    this.#droppedModels.add(`${name} ${model}`);
    return true;
  }
}

/** A list has agents' names in lower case, and the config may spell a runner's otherwise. */
export function spellingOf(name: string, { config: { runners } }: Context): string {
  return Object.hasOwn(runners, name) ? name : (Object.keys(runners).find((own) => own.toLowerCase() === name) ?? name);
}

function firstFree(agents: readonly Agent[], nowMs: number, holds: ReadonlyMap<string, Rest>[]): Agent | Rest {
  const rests = agents.map(
    ({ name }) => holds.flatMap((hold) => hold.get(name) ?? []).sort((a, b) => b.untilMs - a.untilMs)[0],
  );
  const free = agents.find((_, index) => (rests[index]?.untilMs ?? 0) <= nowMs);
  return free ?? (rests as Rest[]).reduce((a, b) => (a.untilMs <= b.untilMs ? a : b));
}
