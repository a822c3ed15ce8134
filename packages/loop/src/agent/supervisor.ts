import type { AgentEvent, AgentFailure, StreamParser } from "@ralph/agents/events";
import { awakeMs } from "@ralph/core/system/awake-clock";
import type { Turn } from "./driver.ts";

const CHECK_EVERY_MS = 200;

/** Why Ralph ended an agent. */
type Cause = "lingered" | "fatal" | "run-limit" | "timeout" | "idle" | "stop";

interface Watched {
  parser: StreamParser;
  /** 0: silence is no fault. */
  idleMs: number;
  /** Whether the agent has failed, ticked its task or ended on a marker, and so waits for nothing more. */
  hasConcluded(): boolean;
}

/** Watches one agent process through its stream, which alone tells a hang from background work. */
export class Supervisor {
  readonly #ending = new AbortController();
  readonly #turn: Turn;
  readonly #stop: AbortSignal;
  readonly #watched: Watched;
  readonly #timer: NodeJS.Timeout;
  readonly #startedAt = awakeMs();
  #lastOutputAt = this.#startedAt;
  #finishedAt: number | null = null;
  /** Its last word was a result, though it may have work in the background still. */
  #gaveResult = false;

  constructor(turn: Turn, stop: AbortSignal, watched: Watched) {
    this.#turn = turn;
    this.#stop = stop;
    this.#watched = watched;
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
    this.#lastOutputAt = awakeMs();
  }

  /** Chatter after the result, such as a server's log, does not put off the end. New work does. */
  noteLine(events: readonly AgentEvent[]): void {
    const { parser, hasConcluded } = this.#watched;
    for (const { type } of events) if (type !== "raw" && type !== "notice") this.#gaveResult = type === "result";
    // A command in the background is a dev server that never ends, or a test run that the agent waits for.
    const leftOnlyCommands = this.#gaveResult && parser.hasBackgroundWork() && !parser.awaitsSubAgent();
    const isOver = parser.isFinished() || (leftOnlyCommands && hasConcluded());
    this.#finishedAt = isOver ? (this.#finishedAt ?? this.#lastOutputAt) : null;
  }

  /** An agent may go on retrying an empty account, which it tells only in its log. */
  noteFailure(failure: AgentFailure | null): void {
    if (failure?.kind === "billing" && this.#finishedAt === null) this.giveUp();
  }

  giveUp(): void {
    this.#ending.abort("fatal" satisfies Cause);
  }

  close(): void {
    clearInterval(this.#timer);
    this.#stop.removeEventListener("abort", this.#check);
  }

  readonly #check = (): void => {
    const cause = this.#causeToEnd(awakeMs());
    if (cause) this.#ending.abort(cause);
  };

  #causeToEnd(now: number): Cause | null {
    const { parser, idleMs } = this.#watched;
    const { exit_grace_seconds, runner_timeout_seconds } = this.#turn.timeouts;
    if (this.#stop.aborted) return "stop";
    const isLate = runner_timeout_seconds > 0 && now - this.#startedAt > runner_timeout_seconds * 1000;
    if (this.#finishedAt !== null)
      return isLate || now - this.#finishedAt > exit_grace_seconds * 1000 ? "lingered" : null;
    if (parser.fatalFailure()) return "fatal";
    if (this.#turn.isOutOfTime()) return "run-limit";
    const isSilent = idleMs > 0 && now - this.#lastOutputAt > idleMs && !parser.awaitsSubAgent();
    if (!isLate && !isSilent) return null;
    // What it left in the background must not cost it the credit for its result.
    return this.#gaveResult ? "lingered" : isLate ? "timeout" : "idle";
  }
}
