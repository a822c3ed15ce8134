// Lines of a log as Claude Code and Ralph write them, each with its line end. `more` adds fields to the record.

import { randomUUID } from "node:crypto";

const line = (record: object): string => `${JSON.stringify(record)}\n`;

const assistant = (block: object, more: object): string =>
  line({ type: "assistant", message: { model: "opus", content: [block] }, session_id: "s1", ...more });

export const init = (sessionId = "s1", project = "shop"): string =>
  line({ type: "system", subtype: "init", session_id: sessionId, cwd: `/srv/${project}`, model: "opus" });

export const says = (text: string, more = {}): string => assistant({ type: "text", text }, more);

export const calls = (id: string, name: string, input: object, more = {}): string =>
  assistant({ type: "tool_use", id, name, input }, more);

export const returns = (id: string, content: string, failed = false, more = {}): string =>
  line({
    type: "user",
    message: { content: [{ type: "tool_result", tool_use_id: id, content, is_error: failed }] },
    ...more,
  });

/** A call and its result. */
export function uses(name: string, input: object, output = "", failed = false): string {
  const id = randomUUID();
  return calls(id, name, input) + returns(id, output, failed);
}

export const result = (costUsd: number, more = {}): string =>
  line({ type: "result", subtype: "success", is_error: false, total_cost_usd: costUsd, ...more });

export const ralph = (event: object, timeMs = Date.now()): string =>
  line({ type: "ralph", timestamp: new Date(timeMs).toISOString(), event });

/** "n0", "n1", ... up to but without `to`. */
export const numbered = (from: number, to: number, prefix = "n"): string[] =>
  Array.from({ length: to - from }, (_, index) => `${prefix}${from + index}`);

export const saysEach = (texts: string[]): string => texts.map((text) => says(text)).join("");
