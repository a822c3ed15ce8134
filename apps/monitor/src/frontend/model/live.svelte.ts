import { Fleet, type FleetView } from "./fleet.ts";
import { keepLink } from "./link.ts";

/** However fast events come, the page is drawn no more often than this. */
const REDRAW_MS = 100;
/** Nobody can read a burst, so it is drawn less often, which leaves the page free to answer the reader. */
const BURST = { messagesASecond: 500, redrawMs: 1000 };

/** The fleet as the components see it. */
export class Live {
  view = $state.raw<FleetView | null>(null);
  /** When the link to the monitor went down; null while it is up. */
  offlineSince = $state<number | null>(null);
  /** The server's time, which every other time on the page is measured against. */
  now = $state(Date.now());

  #fleet = new Fleet();
  #clockOffset = 0;
  #undrawn = 0;
  #redrawMs = REDRAW_MS;
  #redraw: ReturnType<typeof setTimeout> | undefined;

  /** Follows the monitor that served the page, until the returned function is called. */
  start(): () => void {
    const clock = setInterval(() => this.#tick(), 1000);
    const close = keepLink({
      url: () => `${location.origin.replace(/^http/, "ws")}/ws${this.#fleet.resumeQuery}`,
      onMessage: (message) => {
        if ("now" in message) this.#clockOffset = message.now - Date.now();
        this.#fleet.apply(message);
        this.#undrawn++;
        if (message.type === "snapshot") this.#onSnapshot();
        else this.#redraw ??= setTimeout(() => this.#publish(), this.#redrawMs);
      },
      onDown: () => {
        this.offlineSince ??= this.now;
      },
    });
    return () => {
      close();
      clearInterval(clock);
      clearTimeout(this.#redraw);
    };
  }

  #onSnapshot(): void {
    this.offlineSince = null;
    this.#tick();
    this.#publish();
  }

  #tick(): void {
    this.now = Date.now() + this.#clockOffset;
  }

  #publish(): void {
    clearTimeout(this.#redraw);
    this.#redraw = undefined;
    const isBurst = (1000 * this.#undrawn) / this.#redrawMs >= BURST.messagesASecond;
    this.#redrawMs = isBurst ? BURST.redrawMs : REDRAW_MS;
    this.#undrawn = 0;
    this.view = this.#fleet.view();
  }
}
