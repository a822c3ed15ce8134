import { oneLine } from "@ralph/core/system/text";
import { type Backlog, type LineSink, LONGEST_LINE_BYTES } from "../follow/cursor.ts";
import type { ListedLog } from "../follow/listing.ts";
import { LineClock } from "./line-clock.ts";
import { LogFacts } from "./log-facts.ts";
import { readLogName, readOwner } from "./log-name.ts";
import { type Entry, LogReader } from "./log-reader.ts";
import type { LoopCounts } from "./loop-counts.ts";
import { type Draft, Pairing, type Place } from "./pairing.ts";
import { agentNewsRow, noticeRow, type Row, ralphRow, rawRow, scriptRow, speechRow } from "./rows.ts";

export interface FeedOutlet {
  publish(draft: Draft): void;
  /** Its state may have changed. */
  touched(): void;
  pace: LineSink["pace"];
}

/** Turns one log's lines into events, and keeps what they say. */
export class LogFeed implements LineSink {
  readonly path: string;
  /** Set where one worker of a parallel run writes it. */
  readonly worker: number | undefined;
  readonly facts = new LogFacts();
  readonly #logId: string;
  readonly #counts: LoopCounts;
  readonly #outlet: FeedOutlet;
  readonly #pairing = new Pairing();
  readonly #clock: LineClock;
  readonly #reader: LogReader;
  #generation = 0;
  #lineNumber = 0;
  #pairedSession: string | null = null;
  /** A heartbeat shows that Ralph lives, not that the loop has done anything. */
  #isOnlyBeating = false;
  #lastDeedAt = 0;

  constructor(logId: string, log: ListedLog, counts: LoopCounts, outlet: FeedOutlet) {
    const { startedAt, mode } = readLogName(log.name);
    this.path = log.path;
    this.worker = readOwner(log.name).worker;
    this.#logId = logId;
    this.#counts = counts;
    this.#outlet = outlet;
    this.facts.mode = mode;
    this.#clock = new LineClock(startedAt, log.modifiedMs);
    this.#reader = new LogReader(() => this.#clock.now);
  }

  get model(): string | null {
    return this.#reader.model && oneLine(this.#reader.model);
  }

  get agent(): string | null {
    return this.facts.agent ?? this.#reader.format;
  }

  get startedAt(): number {
    return this.#clock.startedAt;
  }

  get lastWrittenAt(): number {
    return this.#clock.lastWrittenAt;
  }

  get lastActivity(): number {
    return this.#isOnlyBeating ? this.#lastDeedAt : this.#clock.lastWrittenAt;
  }

  pace(): Promise<void> | undefined {
    return this.#outlet.pace();
  }

  arriving(backlog: Backlog | null): void {
    this.#clock.arriving(backlog);
    this.#outlet.touched();
  }

  restarted(cause: "rotated" | "truncated"): void {
    this.#generation++;
    this.#lineNumber = 0;
    if (cause === "rotated") return;
    this.#clock.arriving(null);
    this.facts.end = null;
    this.facts.result = null;
    this.#warn("The log was emptied or replaced, and is read from its start");
  }

  line(text: string, cut: boolean): void {
    if (text === "" || text === "\r") return;
    this.#lineNumber++;
    let index = 0;
    try {
      if (cut) this.#warn(`A line of over ${LONGEST_LINE_BYTES / 2 ** 20} MB was skipped`);
      else for (const entry of this.#reader.read(text)) this.#take(entry, index++);
    } catch {
      // Such as a Ralph line that lacks a field. It is shown as it is, and the lines after it are still read.
      this.#publish(draftOf(rawRow(text), this.#place(index, undefined)));
    }
  }

  #take(entry: Entry, index: number): void {
    const ownTime = entry.source === "agent" ? entry.event.timeMs : entry.source === "ralph" ? entry.timeMs : undefined;
    const place = this.#place(index, ownTime);
    this.#isOnlyBeating = entry.source === "ralph" && entry.event.type === "heartbeat" && this.#lastDeedAt > 0;
    if (!this.#isOnlyBeating) this.#lastDeedAt = this.#clock.now;
    const draft = this.#draft(entry, place);
    this.facts.learn(entry, this.#clock.now, this.#reader);
    this.#counts.count(entry, this.#clock.now);
    this.#publish(draft);
  }

  #draft(entry: Entry, place: Place): Draft | null {
    if (entry.source === "script") return draftOf(scriptRow(entry.marker, entry.line), place);
    if (entry.source === "ralph") {
      // The run's own log tells of these too.
      const isCopy = this.worker !== undefined && ["run_started", "run_ended"].includes(entry.event.type);
      return isCopy ? null : draftOf(ralphRow(entry.event, place.timestamp), place);
    }
    const { event } = entry;
    switch (event.type) {
      case "session":
        if (this.#reader.sessionId !== this.#pairedSession) this.#pairing.forget();
        this.#pairedSession = this.#reader.sessionId;
        return null;
      case "tool_call":
        return this.#pairing.call(event, place, { model: this.#reader.model, sessionId: this.#reader.sessionId });
      case "tool_result":
        return this.#pairing.result(event, place);
      case "text":
      case "thinking": {
        if (!/\S/.test(event.text)) return null;
        const make = (): Row => speechRow(event.text, event.type === "thinking");
        return { place, nested: event.nested, failed: false, make };
      }
      case "raw":
        return draftOf(rawRow(event.line), place);
      default:
        return draftOf(agentNewsRow(event, this.#reader.isRalphs), place);
    }
  }

  #place(index: number, ownTime: number | undefined): Place {
    return {
      id: `${this.#logId}:${this.#generation}:${this.#lineNumber}:${index}`,
      timestamp: this.#clock.timeOf(ownTime),
      arrivedAt: this.#clock.isLive ? this.#clock.now : null,
      row: null,
      worker: this.worker,
    };
  }

  #warn(text: string): void {
    this.#publish(draftOf(noticeRow(text, "warning"), this.#place(0, undefined)));
  }

  #publish(draft: Draft | null): void {
    if (!draft) return;
    if (draft.failed) this.#counts.errors.add(this.#clock.now);
    this.#outlet.publish(draft);
  }
}

function draftOf(row: Row | null, place: Place): Draft | null {
  return row && { place, nested: undefined, failed: row.failed, make: () => row };
}
