import type { Backlog } from "../follow/cursor.ts";

/** A name whose time is further than this from the file's own is taken for a copy's. */
const LONGEST_RUN_MS = 7 * 86_400_000;

/** Says when each line of one log was written. Many lines carry no time, and a VM's clock may be wrong. */
export class LineClock {
  lastWrittenAt: number;
  /** The line being read was seen as it was written. */
  isLive = false;
  /** Set where the file's name, or else its first line, gives a time. */
  #startedAt: number | null;
  readonly #firstSeen: number;
  #arrival = 0;
  #estimate = 0;
  /** The last time that a line has given. */
  #told: number | undefined;

  constructor(namedStart: number | null, modifiedMs: number) {
    this.lastWrittenAt = Math.min(modifiedMs, Date.now());
    this.#firstSeen = this.lastWrittenAt;
    this.#startedAt = namedStart;
  }

  get startedAt(): number {
    return this.#startedAt ?? this.#firstSeen;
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
  timeOf(ownTime: number | undefined): number {
    // Beyond this a number is not a date.
    if (ownTime === undefined || Math.abs(ownTime) > 8e15) return this.now;
    this.#startedAt ??= ownTime;
    this.#told = ownTime;
    return ownTime;
  }

  /** The time of the line being read on the monitor's clock, as nearly as that is known. */
  get now(): number {
    return this.isLive ? this.#arrival : Math.min(this.#told ?? this.#estimate, this.#arrival);
  }
}
