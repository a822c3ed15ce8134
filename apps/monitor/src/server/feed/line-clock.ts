import { CLOCK_TOLERANCE_MS } from "../../lib/protocol.ts";
import type { Backlog } from "../follow/cursor.ts";
import type { RowClock } from "./line-rows.ts";

/** A name whose time is further than this from the file's own is taken for a copy's. */
const LONGEST_RUN_MS = 7 * 86_400_000;
/** A name that is this much older than the first line was written in another time zone. */
const OTHER_ZONE_MS = 25 * 60_000;

/** Beyond this a number is not a date. */
export const isTime = (ms: number | undefined): ms is number => ms !== undefined && Math.abs(ms) <= 8e15;

/** Says when each line of one log was written. Many lines carry no time, and a VM's clock may be wrong. */
export class LineClock implements RowClock {
  lastWrittenAt: number;
  /** The line being read was seen as it was written. */
  isLive = false;
  /** Added to the log's own times, it gives the monitor's. */
  offsetMs: number;
  /** The shortest time that one of Ralph's lines has seemed to take on its way. A slow link only adds to it. */
  #leastDelayMs = Infinity;
  readonly #namedStart: number | null;
  /** The first time that a line has given, by the log's own clock. */
  #ownStart: { ms: number; isExact: boolean } | undefined;
  readonly #firstSeen: number;
  #arrival = 0;
  #estimate = 0;
  /** The last time that a line has given. */
  #told: number | undefined;

  /** `modifiedMs` is on the monitor's clock, as far as `vmOffsetMs` tells it. */
  constructor(namedStart: number | null, modifiedMs: number, vmOffsetMs: number) {
    const aheadMs = modifiedMs - Date.now();
    this.lastWrittenAt = Math.min(modifiedMs, Date.now());
    this.offsetMs = vmOffsetMs - (aheadMs > CLOCK_TOLERANCE_MS ? aheadMs : 0);
    this.#firstSeen = this.lastWrittenAt;
    this.#namedStart = namedStart;
  }

  get startedAt(): number {
    const [own, named] = [this.#ownStart, this.#namedStart];
    if (!own) return named ?? this.#firstSeen;
    const ms = own.ms + this.offsetMs;
    return named !== null && !own.isExact && named <= ms && ms - named < OTHER_ZONE_MS ? named : ms;
  }

  /** Ralph has said when the run began. */
  startsAt(ownTime: number): void {
    if (!this.#ownStart?.isExact) this.#ownStart = { ms: ownTime, isExact: true };
  }

  /** The VM's clock may have been set since the last line, so earlier delays no longer count. */
  forgetDelays(): void {
    if (this.isLive) this.#leastDelayMs = Infinity;
  }

  arriving(backlog: Backlog | null): void {
    this.#arrival = Date.now();
    this.isLive = backlog === null;
    const writtenAt = Math.min(backlog?.modifiedMs ?? Infinity, this.#arrival);
    this.lastWrittenAt = Math.max(this.lastWrittenAt, writtenAt);
    // Old lines are spread evenly over the file's life, so that a restart does not count a night's work as now.
    const span = writtenAt - this.startedAt;
    const spread = backlog && span > 0 && span < LONGEST_RUN_MS ? span * (1 - backlog.share) : 0;
    this.#estimate = Math.max(this.#estimate, Math.round(writtenAt - spread));
    if (this.isLive) this.#told = undefined;
  }

  /** Notes a line's own time, and gives the time to show for it. */
  timeOf(ownTime: number | undefined, isRalphs: boolean): number {
    if (!isTime(ownTime)) return this.now;
    if (isRalphs) this.#compareClocks(this.#arrival - ownTime);
    this.#ownStart ??= { ms: ownTime, isExact: false };
    this.#told = ownTime + this.offsetMs;
    return this.#told;
  }

  /** The time of the line being read on the monitor's clock, as nearly as that is known. */
  get now(): number {
    return this.isLive ? this.#arrival : Math.min(this.#told ?? this.#estimate, this.#arrival);
  }

  #compareClocks(delayMs: number): void {
    // An old line says only that it cannot have come from the future.
    if (!this.isLive && delayMs >= this.offsetMs) return;
    this.#leastDelayMs = Math.min(this.#leastDelayMs, delayMs);
    if (Math.abs(this.#leastDelayMs - this.offsetMs) <= CLOCK_TOLERANCE_MS) return;
    this.offsetMs = Math.abs(this.#leastDelayMs) > CLOCK_TOLERANCE_MS ? this.#leastDelayMs : 0;
  }
}
