import { randomUUID } from "node:crypto";
import type { IterationReport } from "@ralph/core/bridge/events";
import { RalphError } from "@ralph/core/errors";
import { RunControl, type RunSummary, runLoop } from "@ralph/loop";
import { JSONRPCErrorException } from "json-rpc-2.0";
import type { Context } from "../context.ts";
import type { ListArgs } from "../project/ledger.ts";
import { prepareRun } from "../run/prepare-run.ts";
import { type Notify, problemOf, RUN_ACTIVE } from "./protocol.ts";
import { Relay } from "./relay.ts";

export interface Order {
  step: boolean;
  agent?: string;
  maxIterations?: number;
  taskId?: string;
}

type Outcome = { summary: RunSummary; lastIteration: IterationReport | null } | { error: unknown };

interface ActiveRun {
  runId: string;
  control: RunControl;
  outcome: Promise<Outcome>;
}

export type BridgeArgs = ListArgs & { skipConstraintScan?: boolean };

/** The runs that one client starts, one at a time. */
export class Session {
  active: ActiveRun | null = null;
  readonly #context: Context;
  readonly #args: BridgeArgs;
  readonly #notify: Notify;

  constructor(context: Context, args: BridgeArgs, notify: Notify) {
    this.#context = context;
    this.#args = args;
    this.#notify = notify;
  }

  /** Whatever happens next, a refusal included, ends in one `run_stopped`. */
  start(order: Order): ActiveRun {
    if (this.active) throw new JSONRPCErrorException("A run is already active.", RUN_ACTIVE);
    const runId = randomUUID();
    const control = new RunControl();
    const notify: Notify = (news) => this.#notify({ runId, ...news });
    const outcome = this.#run(order, control, notify)
      .catch((error: unknown) => ({ error }))
      .then((ended) => {
        this.active = null;
        announceEnd(ended, notify);
        return ended;
      });
    this.active = { runId, control, outcome };
    return this.active;
  }

  /** Gives whether a run is paused now. */
  setPaused(paused: boolean): boolean {
    if (!this.active) return false;
    const { control, runId } = this.active;
    if (control.paused !== paused) this.#notify({ type: paused ? "run_paused" : "run_resumed", runId });
    control.paused = paused;
    return paused;
  }

  async #run({ step, agent, maxIterations, taskId }: Order, control: RunControl, notify: Notify): Promise<Outcome> {
    const args = { ...this.#args, agent, taskId, maxIterations: step ? 1 : maxIterations };
    const { inputs, job } = await prepareRun(this.#context, args, { step, quiet: true });
    const relay = new Relay(inputs, notify);
    const summary = await runLoop({ ...inputs, ...job, control, listener: relay.take }).finally(() => relay.drained());
    if (summary.reason !== "error") return { summary, lastIteration: relay.lastIteration };
    return { error: summary.error ?? new RalphError(summary.message, { hint: summary.hint ?? "" }) };
  }
}

const GOLD_REASONS: Partial<Record<RunSummary["reason"], string>> = { completed: "complete", interrupted: "stopped" };

function announceEnd(outcome: Outcome, notify: Notify): void {
  if ("error" in outcome) {
    notify({ type: "error", ...problemOf(outcome.error) });
    notify({ type: "run_stopped", reason: "error", ...problemOf(outcome.error), exitCode: 1 });
    return;
  }
  const { reason, message, hint = null, exitCode } = outcome.summary;
  notify({ type: "run_stopped", reason: GOLD_REASONS[reason] ?? reason, message, hint, exitCode });
}
