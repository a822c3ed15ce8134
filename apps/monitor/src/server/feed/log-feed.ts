import { oneLine } from "@ralph/core/system/text";
import type { Backlog, LineSink } from "../follow/cursor.ts";
import type { ListedLog } from "../follow/listing.ts";
import { LineClock } from "./line-clock.ts";
import { LineRows } from "./line-rows.ts";
import { LogCounts } from "./log-counts.ts";
import { LogFacts } from "./log-facts.ts";
import { readLogName, readOwner } from "./log-name.ts";
import type { Entry, LogReader } from "./log-reader.ts";
import { LogStory } from "./log-story.ts";
import { type Draft, Heads, type Place, type Position, shortHash } from "./place.ts";

export interface FeedOutlet {
  publish(draft: Draft): void;
  /** Its state may have changed. */
  touched(): void;
  pace: LineSink["pace"];
}

export type Mark = Pick<Position, "head" | "offset" | "timestamp">;

const MARK_EVERY_BYTES = 64 * 1024;
const MOST_MARKS = 16_000;
/** After every row of its line. */
const LAST_INDEX = 999_999;

/** Turns one log's lines into events, and keeps what they say. */
export class LogFeed implements LineSink {
  readonly key: string;
  readonly listed: ListedLog;
  /** Set where one worker of a parallel run writes it. */
  readonly worker: number | undefined;
  readonly clock: LineClock;
  readonly heads = new Heads();
  /** When some of its lines were written, in their order. The history finds a time by them. */
  readonly marks: Mark[] = [];
  facts = new LogFacts();
  counts = new LogCounts();
  story = new LogStory();
  /** Where the last line that has been read starts. */
  lastOffset = 0;
  /** Of all its rows. */
  earliestTimestamp = Infinity;
  latestTimestamp = 0;
  /** Its file has been deleted, or is too old to follow. */
  isGone = false;
  readonly #outlet: FeedOutlet;
  readonly #rows: LineRows;
  #wasReplaced = false;
  /** A heartbeat shows that Ralph lives, not that the loop has done anything. */
  #isOnlyBeating = false;
  #lastDeedAt = 0;

  constructor(logId: string, listed: ListedLog, vmOffsetMs: number, outlet: FeedOutlet) {
    const { startedAt, mode } = readLogName(listed.name);
    this.key = shortHash(logId);
    this.listed = listed;
    this.worker = readOwner(listed.name).worker;
    this.#outlet = outlet;
    this.facts.mode = mode;
    this.clock = new LineClock(startedAt, listed.modifiedMs, vmOffsetMs);
    this.#rows = new LineRows(this, this.clock, {
      entry: (entry, place) => this.#learn(entry, place),
      draft: (draft) => {
        if (draft.failed) this.counts.errors.add(this.clock.now);
        outlet.publish(draft);
      },
    });
  }

  get reader(): LogReader {
    return this.#rows.reader;
  }

  get model(): string | null {
    return this.reader.model && oneLine(this.reader.model);
  }

  get agent(): string | null {
    return this.facts.agent ?? this.reader.format;
  }

  get lastActivity(): number {
    return this.#isOnlyBeating ? this.#lastDeedAt : this.clock.lastWrittenAt;
  }

  pace(): Promise<void> | undefined {
    return this.#outlet.pace();
  }

  arriving(backlog: Backlog | null): void {
    this.clock.arriving(backlog);
    this.#outlet.touched();
  }

  restarted(cause: "rotated" | "truncated"): void {
    if (cause === "rotated") return;
    this.arriving(null);
    this.#wasReplaced = true;
    this.facts.end = null;
    this.facts.result = null;
    this.#rows.warn("The log was emptied or replaced, and is read from its start", this.lastOffset, LAST_INDEX);
  }

  line(text: string, cut: boolean, offset: number): void {
    if (offset === 0) this.#rows.head = this.heads.add(text);
    this.lastOffset = offset;
    this.#rows.line(text, cut, offset);
  }

  #learn(entry: Entry, place: Place): void {
    const fromRalph = entry.source === "ralph" ? entry : null;
    if (this.#wasReplaced && !fromRalph?.isRepeated) this.#forget();
    this.#wasReplaced = false;
    const { now } = this.clock;
    const isBeat = fromRalph?.event.type === "heartbeat";
    if (isBeat) this.clock.forgetDelays();
    this.#isOnlyBeating = isBeat && this.#lastDeedAt > 0;
    if (!this.#isOnlyBeating) this.#lastDeedAt = now;
    this.#mark(place);
    this.facts.learn(entry, now, this.reader);
    this.counts.count(entry, now, this.reader.isRalphs);
    this.story.learn(entry, place);
    if (fromRalph && this.facts.run) this.clock.startsAt(this.facts.run.startedMs);
  }

  /** The new text may repeat the old. Figures come from what the file holds, as they would after a restart. */
  #forget(): void {
    [this.facts, this.counts, this.story] = [new LogFacts(), new LogCounts(), new LogStory()];
    this.facts.mode = readLogName(this.listed.name).mode;
  }

  #mark({ head, offset, timestamp }: Place): void {
    const last = this.marks.at(-1);
    this.earliestTimestamp = Math.min(this.earliestTimestamp, timestamp);
    this.latestTimestamp = Math.max(this.latestTimestamp, timestamp);
    if (last?.head === head && offset - last.offset < MARK_EVERY_BYTES) return;
    if (this.marks.push({ head, offset, timestamp }) > MOST_MARKS) this.marks.splice(0, MOST_MARKS / 2);
  }
}
