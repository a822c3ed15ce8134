import type { AgentEvent, AgentExit, StreamFormat, StreamParser } from "../src/events.ts";
import { narrateAgentEvent } from "../src/narrate-agent.ts";
import { createStreamParser } from "../src/parser.ts";

export const exited = (code: number | null, stderr = ""): AgentExit => ({ code, stderr, endedByRalph: false });

export const ENDED_BY_RALPH: AgentExit = { code: 143, stderr: "", endedByRalph: true };

/** Reads a whole output, given as text or as its lines and records. */
export function readStream(
  format: StreamFormat,
  output: string | unknown[],
  nowMs?: number,
): { parser: StreamParser; events: AgentEvent[]; story: string[] } {
  const parser = createStreamParser(format, nowMs === undefined ? {} : { now: () => nowMs });
  const lines = typeof output === "string" ? output.split("\n") : output;
  const events = lines.flatMap((line) => parser.push(typeof line === "string" ? line : JSON.stringify(line)));
  events.push(...parser.flush());
  return { parser, events, story: events.flatMap((event) => narrateAgentEvent(event)?.text ?? []) };
}
