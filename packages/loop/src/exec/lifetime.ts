import type { EndReason } from "@ralph/agents/loop-events";
import { awakeMs } from "@ralph/core/system/awake-clock";
import { messageOf, remedyFor } from "@ralph/core/system/errno";
import { formatClock, formatDuration } from "@ralph/core/system/format";
import type { RunControl } from "./control.ts";

export interface Ending {
  reason: EndReason;
  message: string;
  /** What the user can do about it. */
  hint?: string;
  /** What was thrown, where that ended the run. */
  error?: unknown;
  /** The time of `--until` has come. */
  isAtUntil?: boolean;
}

/** How long a run goes on: its clock, requests to stop, and the first reason that it met to end. */
export class Lifetime {
  readonly control: RunControl;
  /** No iteration starts after this moment. One that is under way then is finished. */
  readonly untilMs: number;
  readonly #limitMs: number;
  readonly #takeStopRequest: () => boolean;
  readonly #startedAt = awakeMs();
  #waitedMs = 0;
  #waiters = 0;
  #waitingSince = 0;
  /** Set once no new iteration may start. */
  ending: Ending | null = null;

  /** `takeStopRequest` is true once for each request from another process to stop after the iteration. */
  constructor(control: RunControl, limitSeconds: number, takeStopRequest: () => boolean, untilMs = Infinity) {
    this.control = control;
    this.untilMs = untilMs;
    this.#limitMs = (limitSeconds || Infinity) * 1000;
    this.#takeStopRequest = takeStopRequest;
  }

  /** Aborted once running agents and gates are to end. */
  get signal(): AbortSignal {
    return this.control.signal;
  }

  /** The first reason stands. */
  end(ending: Ending | null): void {
    this.ending ??= ending;
  }

  /** An error outranks any other reason to end. */
  readonly fail = (error: unknown): void => {
    if (this.ending?.reason === "error") return;
    this.ending = { reason: "error", message: messageOf(error), hint: remedyFor(error), error };
  };

  /** True once the run is to start nothing new. */
  isEnding(): boolean {
    if (this.#takeStopRequest()) this.control.stopAfterIteration();
    if (!this.ending && Date.now() >= this.untilMs) {
      const message = `Reached ${formatClock(this.untilMs, Date.now())}, the time given with --until`;
      this.ending = { reason: "max_runtime", message, isAtUntil: true };
    }
    return this.ending !== null || this.control.stopReason !== null;
  }

  /** Time spent in here does not count against the time limit. */
  async whileWaiting(wait: () => Promise<void>): Promise<void> {
    if (this.#waiters++ === 0) this.#waitingSince = awakeMs();
    try {
      await wait();
    } finally {
      if (--this.#waiters === 0) this.#waitedMs += awakeMs() - this.#waitingSince;
    }
  }

  /** Null while there is time left. */
  timeLimit(): Ending | null {
    const now = this.#waiters > 0 ? this.#waitingSince : awakeMs();
    if (now - this.#startedAt - this.#waitedMs < this.#limitMs) return null;
    return { reason: "max_runtime", message: `Reached the time limit of ${formatDuration(this.#limitMs)}` };
  }
}
