import { basename } from "node:path";
import { PRIMARY } from "../loops/registry.ts";
import { isFields, nestsTooDeep, textOf, wholeOf } from "../system/fields.ts";
import { appendJsonl, followJsonl, type JsonlFollower, type RecordParser } from "../system/jsonl.ts";
import { loopIdInName } from "./files.ts";

/** One line of a project's events files. */
export interface ProjectEvent {
  /** As written; usually RFC 3339. */
  ts: string;
  topic: string;
  /** "" where there is none. A payload that is not a string is given as compact JSON with sorted keys. */
  payload: string;
  /** "(primary)" for an event of the main checkout that names no loop. */
  loopId: string;
  /** 0 where it was not recorded. */
  iteration: number;
  /** "loop" for the loop's own records, a hat's name from ralph-orchestrator, and otherwise "". */
  hat: string;
}

export interface NewEvent {
  topic: string;
  /** Text, or any JSON value. */
  payload?: unknown;
  loopId?: string;
  iteration?: number;
  /** "loop" marks the loop's own records. */
  hat?: string;
  /** Default: now. */
  ts?: string;
}

/** Its payload goes into every later prompt of the run. */
export const GUIDANCE_TOPIC = "human.guidance";

export function appendEvent(eventsFile: string, event: NewEvent): void {
  const { ts = new Date().toISOString(), iteration, hat, topic, payload = null, loopId } = event;
  appendJsonl(eventsFile, { ts, iteration, hat, topic, payload, loop_id: loopId });
}

/** Each `read()` gives the events that were added since the one before. */
export function followEvents(eventsFile: string, fromOffset = 0): JsonlFollower<ProjectEvent> {
  return followJsonl(eventsFile, eventParser(loopIdInName(basename(eventsFile)) ?? PRIMARY), fromOffset);
}

export function eventParser(fileLoopId: string): RecordParser<ProjectEvent> {
  return ({ ts, topic, payload, loop_id, iteration, hat }) => {
    if (typeof ts !== "string" || typeof topic !== "string" || nestsTooDeep(payload)) return null;
    return {
      ts,
      topic,
      payload: textOf(payload ?? "") ?? JSON.stringify(payload, sortKeys),
      loopId: textOf(loop_id) || fileLoopId,
      iteration: wholeOf(Number(textOf(iteration) ?? wholeOf(iteration))) ?? 0,
      hat: textOf(hat) ?? "",
    };
  };
}

function sortKeys(_key: string, value: unknown): unknown {
  if (!isFields(value)) return value;
  return Object.fromEntries(Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1)));
}
