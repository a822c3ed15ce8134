import type { AgentEvent, StreamParser } from "@ralph/agents/events";
import type { Turn } from "./driver.ts";

const CHECK_EVERY_MS = 200;

/** Why Ralph ended an agent. */
type Cause = "lingered" | "fatal" | "run-limit" | "idle" | "stop";

/** Watches one agent process through its stream, which alone tells a hang from background work. */
export class Supervisor {
  readonly #ending = new AbortController();
  readonly #turn: Turn;
  readonly #stop: AbortSignal;
  readonly #parser: StreamParser;
  readonly #idleMs: number;
  readonly #timer: NodeJS.Timeout;
  #lastOutputAt = performance.now();
  #finishedAt: number | null = null;
  /** Its last word was a result, though it may have work in the background still. */
  gaveResult = false;

  constructor(turn: Turn, stop: AbortSignal, parser: StreamParser, idleMs: number) {
    this.#turn = turn;
    this.#stop = stop;
    this.#parser = parser;
    this.#idleMs = idleMs;
    // Output that piled up while this process was held up is read before an immediate runs.
    this.#timer = setInterval(() => setImmediate(this.#check), CHECK_EVERY_MS);
    stop.addEventListener("abort", this.#check);
    this.#check();
  }

  /** Aborted, with a `Cause`, once the agent is to end. */
  get signal(): AbortSignal {
    return this.#ending.signal;
  }

  noteOutput(): void {
    this.#lastOutputAt = performance.now();
  }

  /** Chatter after the result, such as a server's log, does not put off the end. New work does. */
  noteLine(events: readonly AgentEvent[]): void {
    this.#finishedAt = this.#parser.isFinished() ? (this.#finishedAt ?? this.#lastOutputAt) : null;
    for (const { type } of events) if (type !== "raw" && type !== "notice") this.gaveResult = type === "result";
  }

  close(): void {
    clearInterval(this.#timer);
    this.#stop.removeEventListener("abort", this.#check);
  }

  readonly #check = (): void => {
    const cause = this.#causeToEnd(performance.now());
    if (cause) this.#ending.abort(cause);
  };

  #causeToEnd(now: number): Cause | null {
    if (this.#stop.aborted) return "stop";
    if (this.#finishedAt !== null) {
      return now - this.#finishedAt > this.#turn.timeouts.exit_grace_seconds * 1000 ? "lingered" : null;
    }
    if (this.#parser.fatalFailure()) return "fatal";
    if (this.#turn.isOutOfTime()) return "run-limit";
    const silent = this.#idleMs > 0 && now - this.#lastOutputAt > this.#idleMs;
    return silent && !this.#parser.hasBackgroundWork() ? "idle" : null;
  }
}
