import type { Row } from "../../lib/protocol.ts";
import { LONGEST_LINE_BYTES } from "../follow/cursor.ts";
import { type Entry, LogReader } from "./log-reader.ts";
import { Pairing } from "./pairing.ts";
import type { Draft, Place } from "./place.ts";
import { agentNewsRow, noticeRow, ralphRow, rawRow, scriptRow, speechRow } from "./rows.ts";

/** Says when the line being read was written. */
export interface RowClock {
  readonly now: number;
  readonly isLive: boolean;
  timeOf(ownTime: number | undefined, isRalphs: boolean): number;
}

export interface RowOutlet {
  /** Comes before the entry's row, if it has one. */
  entry?(entry: Entry, place: Place): void;
  /** A later draft with the same `place` replaces the earlier. */
  draft(draft: Draft): void;
}

/** After these, no result can come for a call that is still open. */
const AGENT_IS_GONE = ["agent_started", "iteration_finished", "run_ended"];

/** Turns one log's lines into rows. The live feed and the history both use it, so they agree on every row. */
export class LineRows {
  /** The file that the lines come from. */
  head = "";
  readonly reader: LogReader;
  readonly pairing = new Pairing();
  readonly #log: { key: string; worker: number | undefined };
  readonly #clock: RowClock;
  readonly #outlet: RowOutlet;
  #pairedSession: string | null = null;

  constructor(log: { key: string; worker: number | undefined }, clock: RowClock, outlet: RowOutlet) {
    this.#log = log;
    this.#clock = clock;
    this.#outlet = outlet;
    this.reader = new LogReader(() => clock.now);
  }

  line(text: string, cut: boolean, offset: number): void {
    if (text === "" || text === "\r") return;
    let index = 0;
    try {
      if (cut) this.warn(`A line of over ${LONGEST_LINE_BYTES / 2 ** 20} MB was skipped`, offset, 0);
      else {
        for (const entry of this.reader.read(text)) {
          // Text that was held back from earlier lines comes first. The line's own rows have the same index without it.
          if (entry.source !== "agent" || entry.event.type !== "text") index ||= 1;
          this.#take(entry, offset, index++);
        }
      }
    } catch {
      // Such as a Ralph line that lacks a field. It is shown as it is, and the lines after it are still read.
      this.#show(this.#place(offset, index), (whole) => rawRow(text, whole));
    }
  }

  warn(text: string, offset: number, index: number): void {
    this.#show(this.#place(offset, index), () => noticeRow(text, "warning"));
  }

  abandonCalls(): void {
    for (const draft of this.pairing.abandon()) this.#outlet.draft(draft);
  }

  #take(entry: Entry, offset: number, index: number): void {
    const ownTime = entry.source === "agent" ? entry.event.timeMs : entry.source === "ralph" ? entry.timeMs : undefined;
    const place = this.#place(offset, index, ownTime, entry.source === "ralph");
    this.#outlet.entry?.(entry, place);
    if (entry.source === "agent") this.#takeFromAgent(entry, place);
    else if (entry.source === "script") {
      if (entry.marker.type === "end") this.abandonCalls();
      this.#show(place, (whole) => scriptRow(entry.marker, entry.line, whole));
    } else if (!entry.isRepeated) {
      const { event } = entry;
      if (AGENT_IS_GONE.includes(event.type)) this.abandonCalls();
      // The run's own log tells of these too.
      const isCopy = this.#log.worker !== undefined && (event.type === "run_started" || event.type === "run_ended");
      if (!isCopy) this.#show(place, (whole) => ralphRow(event, place.timestamp, whole));
    }
  }

  #takeFromAgent({ event }: Entry & { source: "agent" }, place: Place): void {
    const { model, sessionId, isRalphs } = this.reader;
    if (event.type === "tool_call") this.#outlet.draft(this.pairing.call(event, place, { model, sessionId }));
    else if (event.type === "tool_result") this.#outlet.draft(this.pairing.result(event, place));
    else if (event.type === "session") {
      if (sessionId !== this.#pairedSession) this.abandonCalls();
      this.#pairedSession = sessionId;
    } else if (event.type === "text" || event.type === "thinking") {
      const make = (whole: boolean): Row => speechRow(event.text, event.type === "thinking", whole);
      if (/\S/.test(event.text)) this.#outlet.draft({ place, nested: event.nested, failed: false, make });
    } else if (event.type === "raw") this.#show(place, (whole) => rawRow(event.line, whole));
    else this.#show(place, () => agentNewsRow(event, isRalphs));
  }

  #place(offset: number, index: number, ownTime?: number, isRalphs = false): Place {
    const timestamp = Math.round(this.#clock.timeOf(ownTime, isRalphs));
    const arrivedAt = this.#clock.isLive ? this.#clock.now : null;
    const { key, worker } = this.#log;
    return { log: key, head: this.head, offset, index, timestamp, arrivedAt, row: null, worker };
  }

  #show(place: Place, make: (whole: boolean) => Row | null): void {
    const row = make(false);
    if (!row) return;
    this.#outlet.draft({ place, nested: undefined, failed: row.failed, make: (whole) => (whole && make(true)) || row });
  }
}
