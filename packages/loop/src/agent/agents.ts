import type { AgentFailure, AgentOutcome } from "@ralph/agents/events";
import type { AgentRole } from "@ralph/agents/loop-events";
import type { Config } from "@ralph/core/config/schema";
import type { Entry } from "@ralph/core/state/entries";
import { addCost } from "@ralph/core/state/schema";
import { formatClock } from "@ralph/core/system/format";
import { type Emit, inform, warn } from "../events.ts";
import type { ExecContext } from "../exec/executor.ts";
import type { Lifetime } from "../exec/lifetime.ts";
import type { Budget, Usage } from "./budget.ts";
import type { TurnResult } from "./driver.ts";
import type { AgentPool } from "./pool.ts";
import type { Agent } from "./resolve.ts";

/** Who pays for a call. */
export interface Account {
  usage: Usage;
  /** Called when `usage` has grown, also in the middle of a call. */
  onChange?(): void;
}

interface Request {
  role: AgentRole;
  prompt: string;
  account: Account;
}

export interface Reply extends TurnResult {
  /** It failed through no fault of the task, and the agent now rests or the run ends. */
  excused: boolean;
  /** Set where that failure was the agent's refusal of a model, which the run now does without. */
  refusedModel?: string;
}

interface Need {
  /** Default: the main agent, or a fallback for it. */
  name?: string;
  /** The task that it is to do an iteration on. */
  entry?: Entry;
  usage?: Usage;
  /** Called now and then during a wait. True where it had something to tell, so that the wait is told again. */
  meanwhile?(): Promise<boolean>;
}

const LASTING_TROUBLE_HINTS = {
  usage_limit: "Check the account's limits and billing: this one does not lift by waiting.",
  outage: "Check the network and the provider's status page.",
};

/** Calls agents within the run's caps, and waits out their usage limits and outages. */
export class Agents {
  readonly #findAgents: () => AgentPool;
  readonly #config: Config["loop"];
  readonly #budget: Budget;
  readonly #lifetime: Lifetime;
  readonly #warnedOfCap = new Set<string>();
  #pool: AgentPool | undefined;
  /** What this run's own calls have cost. */
  costUsd: number | null = null;

  constructor(findAgents: () => AgentPool, config: Config["loop"], budget: Budget, lifetime: Lifetime) {
    this.#findAgents = findAgents;
    this.#config = config;
    this.#budget = budget;
    this.#lifetime = lifetime;
  }

  /** Looked for on first use, since a merge needs no agent until it has a conflict. Throws where one is missing. */
  get pool(): AgentPool {
    this.#pool ??= this.#findAgents();
    return this.#pool;
  }

  /** The agent for one more call, once it is free. Null where a cap forbids the call, or the run ends first. */
  async next(emit: Emit, { name, entry, usage, meanwhile }: Need = {}): Promise<Agent | null> {
    const lifetime = this.#lifetime;
    // A stop after the iteration still lets that iteration have its judge, but does not wait for one.
    for (let waited = false; !lifetime.signal.aborted; waited = true) {
      // Other workers go on spending while this one waits or sets up.
      const limit = this.#budget.reached(this.#budget.spent(usage)) ?? lifetime.timeLimit();
      lifetime.end(limit);
      if (limit) break;
      const next = entry ? this.pool.nextToBuild(Date.now(), entry) : this.pool.next(Date.now(), name);
      const wait = "driver" in next ? await this.#budget.takeCallSlot() : next;
      if (!wait) {
        const agent = next as Agent;
        if (waited) emit({ type: "resumed" });
        const wanted = entry ? this.pool.namedBy(entry.task) : this.pool.named(name);
        if (agent.name !== wanted.name) inform(emit, `${agent.name} stands in for ${this.pool.main.name}.`);
        return agent;
      }
      const { cause, untilMs } = wait;
      const endsFirst =
        lifetime.untilMs < untilMs ? ` (the run ends at ${formatClock(lifetime.untilMs, Date.now())})` : "";
      const tell = (): void => emit({ type: "waiting", cause, untilMs, detail: wait.detail + endsFirst });
      const giveUp = async (): Promise<boolean> => {
        if (await meanwhile?.()) tell();
        return lifetime.isEnding();
      };
      if (lifetime.isEnding()) break;
      tell();
      await lifetime.whileWaiting(() => lifetime.control.sleepUntil(untilMs, giveUp));
      if (lifetime.isEnding()) break;
    }
    return null;
  }

  /** One call, charged to the request's account. */
  async call(agent: Agent, { role, prompt, account }: Request, context: ExecContext): Promise<Reply> {
    const budgetUsd = this.#budget.moneyLeft(this.#budget.spent(account.usage));
    const onSpending = chargeTo(account);
    const isOutOfTime = (): boolean => this.#lifetime.timeLimit() !== null;
    const turn = { role, prompt, budgetUsd, timeouts: this.#config, isOutOfTime, onSpending };
    const env = { ...context.env, RALPH_ROLE: role, RALPH_MODEL: agent.model ?? "" };
    const result = await agent.driver.run(turn, { ...context, env });
    this.pool.noteUsage(agent, result.usageWindows ?? []);
    onSpending(result);
    this.costUsd = addCost(this.costUsd, result.costUsd);
    this.#warnOfBlindCap(context.emit, agent, result);

    // Without a cap of Ralph's, a spent budget is one that the user gave the agent: its own way to fail.
    const capped = result.failure?.kind === "budget" && budgetUsd !== undefined;
    if (capped) this.#lifetime.end(this.#budget.costCap(this.#budget.spent(account.usage)));
    if (isAboutModel(result.failure) && this.pool.dropModel(agent))
      return { ...result, excused: true, refusedModel: agent.model };
    return { ...result, excused: capped || this.#excuse(context.emit, agent, result.failure) };
  }

  /** Calls an agent until one has answered, waiting out limits. Null where the run ends first. */
  async ask(request: Request, context: ExecContext, name?: string): Promise<TurnResult | null> {
    for (;;) {
      const agent = await this.next(context.emit, { name, usage: request.account.usage });
      if (!agent) return null;
      const reply = await this.call(agent, request, context);
      if (reply.cutShort || (reply.excused && this.#lifetime.ending)) return null;
      if (!reply.excused) return reply;
    }
  }

  /** Acts on a failure that is not the task's fault: rests the agent, drops it, or ends the run. False for any other. */
  #excuse(emit: Emit, agent: Agent, failure: AgentFailure | null): boolean {
    if (!failure || failure.kind === "crash" || failure.kind === "budget") {
      this.pool.noteSuccess(agent, Date.now());
      return false;
    }
    const { kind } = failure;
    const mayPass = kind === "usage_limit" || kind === "outage";
    if (mayPass && this.pool.rest(agent, kind, failure, Date.now())) return true;
    const message = `${agent.name} ${mayPass ? "has been failing for a day" : "cannot work"}: ${failure.message}`;
    const hint = mayPass ? LASTING_TROUBLE_HINTS[kind] : failure.hint;
    if (this.pool.drop(agent)) warn(emit, `${message} Going on without it. ${hint ?? ""}`.trim());
    else this.#lifetime.end({ reason: "error", message, hint });
    return true;
  }

  #warnOfBlindCap(emit: Emit, agent: Agent, result: TurnResult): void {
    const { max_cost_usd, max_tokens } = this.#config;
    const { costUsd, tokens } = result;
    const cap = (max_cost_usd && costUsd === null && "cost") || (max_tokens && tokens === null && "token");
    if (!cap || this.#warnedOfCap.has(agent.name)) return;
    if (result.failure || result.cutShort || result.timedOut) {
      if (tokens)
        warn(emit, `${agent.name} ended before it had reported its cost, so the cap does not count this call.`);
      return;
    }
    this.#warnedOfCap.add(agent.name);
    const instead = tokens === null || max_tokens ? "" : " Use --max-tokens instead.";
    warn(emit, `${agent.name} reports no ${cap} figures, so the ${cap} cap cannot be enforced for it.${instead}`);
  }
}

const isAboutModel = (failure: AgentFailure | null): boolean =>
  (failure?.kind === "setup" || failure?.kind === "billing") && /model/i.test(`${failure.message} ${failure.hint}`);

/** Gives a function that takes one call's running total. */
function chargeTo({ usage, onChange }: Account): (soFar: Pick<AgentOutcome, "costUsd" | "tokens">) => void {
  const before = { ...usage };
  return ({ costUsd, tokens }) => {
    const now = { costUsd: addCost(before.costUsd, costUsd), tokens: before.tokens + (tokens ?? 0) };
    if (now.costUsd === usage.costUsd && now.tokens === usage.tokens) return;
    Object.assign(usage, now);
    try {
      onChange?.();
    } catch {
      // If the disk is full, the next write of state says so.
    }
  };
}
