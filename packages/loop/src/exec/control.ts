import { setMaxListeners } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";

type StopReason = "stopped" | "interrupted";

/** The longest single sleep. Timers stand still while a laptop is suspended; the wall clock does not. */
const LONGEST_NAP_MS = 1000;

/** The handle by which a caller steers a run. */
export class RunControl {
  readonly #abort = new AbortController();
  #reason: StopReason | null = null;
  /** While true, no new iteration starts. */
  paused = false;

  constructor() {
    setMaxListeners(0, this.#abort.signal);
  }

  /** Aborted once running agents and gates are to end. */
  get signal(): AbortSignal {
    return this.#abort.signal;
  }

  get stopReason(): StopReason | null {
    return this.#reason;
  }

  /** Ends the agent or gate that is running, and then the run. */
  stopNow(reason: StopReason): void {
    if (!this.signal.aborted) this.#reason = reason;
    this.#abort.abort();
  }

  stopAfterIteration(): void {
    this.#reason ??= "stopped";
  }

  /** Sleeps until a time on the wall clock. `giveUp` is asked about once a second. */
  async sleepUntil(untilMs: number, giveUp: () => boolean | Promise<boolean> = () => false): Promise<void> {
    while (!this.signal.aborted && Date.now() < untilMs && !(await giveUp())) {
      const napMs = Math.max(0, Math.min(untilMs - Date.now(), LONGEST_NAP_MS));
      await sleep(napMs, undefined, { signal: this.signal }).catch(() => {});
    }
  }
}
