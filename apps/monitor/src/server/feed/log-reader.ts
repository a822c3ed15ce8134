import { AGENT_NAMES, type AgentEvent, type StreamFormat, type StreamParser } from "@ralph/agents/events";
import { asFields, asText, asTime, type Fields, isFields } from "@ralph/agents/fields";
import type { LoopEvent } from "@ralph/agents/loop-events";
import { createStreamParser, detectRecordFormat } from "@ralph/agents/parser";
import { parseRecord } from "@ralph/agents/tangled-lines";
import { type Marker, readMarker } from "./markers.ts";

const FORMATS = [...AGENT_NAMES, "acp"] as const;

/** What a line of a log says. A `LoopEvent` is as the file has it, so any of its fields may be wrong. */
export type Entry =
  | { source: "agent"; event: AgentEvent }
  | { source: "ralph"; event: LoopEvent; timeMs: number | undefined; figures: Fields; isRepeated: boolean }
  | { source: "script"; marker: Marker; line: string };

/** Tells Ralph's lines, a script's and an agent's apart, and has each read by the right parser. */
export class LogReader {
  /** Null until a line has shown which agent writes here. */
  format: StreamFormat | null = null;
  /** As the agent's latest lines name them. */
  model: string | null = null;
  sessionId: string | null = null;
  isRalphs = false;
  #parser: StreamParser;
  readonly #now: () => number;

  /** `now` gives the time of the line being read. */
  constructor(now: () => number) {
    this.#now = now;
    this.#parser = createStreamParser("claude", { now });
  }

  get hasBackgroundWork(): boolean {
    return this.#parser.hasBackgroundWork();
  }

  /** For a start in the middle of the log that `other` has read. A plain-text agent shows in no line of its own. */
  takeAfter(other: LogReader): void {
    this.isRalphs = other.isRalphs;
    if (other.format === "text" || other.format === "acp") this.#switchTo(other.format);
  }

  read(line: string): Entry[] {
    const record = parseRecord(line.charCodeAt(0) === 0xfeff ? line.slice(1) : line);
    if (record?.type === "ralph" && isFields(record.event)) return this.#readRalph(record, record.event);
    if (this.format === "text") return fromAgent(this.#parser.push(line));
    if (record) {
      const events = this.#readRecord(record);
      const isKnown = isAgents(record) || (this.format === "acp" && "jsonrpc" in record);
      return fromAgent(events.length === 0 && !isKnown ? [{ type: "raw", line }] : events);
    }
    const marker = this.isRalphs ? null : readMarker(line);
    if (marker) return [...fromAgent(this.#parser.flush()), { source: "script", marker, line }];
    return fromAgent(this.#parser.push(line));
  }

  #readRalph(record: Fields, event: Fields): Entry[] {
    this.isRalphs = true;
    const held = event.type === "heartbeat" ? [] : this.#parser.flush();
    if (event.type === "agent_started") this.#switchTo(FORMATS.find((name) => name === event.format) ?? "text");
    const told = {
      timeMs: asTime(record.timestamp),
      figures: asFields(record.run),
      isRepeated: record.repeated === true,
    };
    return [...fromAgent(held), { source: "ralph", event: event as LoopEvent, ...told }];
  }

  #readRecord(record: Fields): AgentEvent[] {
    const format = detectRecordFormat(record);
    let held: AgentEvent[] | undefined;
    // A bare error line looks alike in several agents' streams, so it does not unseat a known one.
    if (format && format !== this.format && !(this.format && record.type === "error")) {
      held = this.#parser.flush();
      this.#switchTo(format);
    }
    const model = asFields(record.message).model;
    if (typeof model === "string" && model[0] !== "<" && !record.parent_tool_use_id) this.model = model.slice(0, 100);
    if (record.session_id) this.sessionId = asText(record.session_id).slice(0, 100);
    const events = this.#parser.pushRecord(record);
    for (const event of events) {
      if (event.type !== "session") continue;
      this.model = event.model?.slice(0, 100) ?? this.model;
      this.sessionId = event.sessionId?.slice(0, 100) ?? null;
    }
    return held ? [...held, ...events] : events;
  }

  #switchTo(format: StreamFormat): void {
    if (format !== this.format) this.model = null;
    this.format = format;
    this.#parser = createStreamParser(format, { now: this.#now });
  }
}

const fromAgent = (events: AgentEvent[]): Entry[] => events.map((event) => ({ source: "agent", event }));

/** Agents add types of line without notice, but name their session in them. Any other JSON is a script's own. */
const isAgents = (record: Fields): boolean =>
  "session_id" in record || "sessionID" in record || "sessionId" in record || detectRecordFormat(record) !== null;
