import { EventEmitter, once } from "node:events";

/** How soon an idle worker sees what another process has done. Its own run's workers wake it. */
const IDLE_POLL_MS = 500;

/** What a run's workers know of each other. */
export class WorkerPool {
  /** How many have taken an iteration that has not ended. */
  atWork = 0;
  readonly #news = new EventEmitter().setMaxListeners(0);

  readonly wakeIdle = (): void => void this.#news.emit("change");

  /** Waits until there may be something new to take. */
  async idle(): Promise<void> {
    const timeout = new AbortController();
    // Not `AbortSignal.timeout`, whose timer would let the process exit.
    const timer = setTimeout(() => timeout.abort(), IDLE_POLL_MS);
    await once(this.#news, "change", timeout).catch(() => {});
    clearTimeout(timer);
  }
}
