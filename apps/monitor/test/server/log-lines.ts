// Lines as Claude Code and Ralph write them, each with its line end.

const line = (record: object) => `${JSON.stringify(record)}\n`;

const assistant = (block: object, more = {}) =>
  line({ type: "assistant", message: { model: "claude-test", content: [block] }, session_id: "s1", ...more });

export const init = (sessionId = "s1") =>
  line({ type: "system", subtype: "init", session_id: sessionId, cwd: "/srv/shop", model: "claude-test" });

export const says = (text: string, more = {}) => assistant({ type: "text", text }, more);

export const calls = (id: string, name: string, input: object, more = {}) =>
  assistant({ type: "tool_use", id, name, input }, more);

export const returns = (id: string, content: string, failed = false, more = {}) =>
  line({
    type: "user",
    message: { content: [{ type: "tool_result", tool_use_id: id, content, is_error: failed }] },
    ...more,
  });

export const result = (costUsd: number, more = {}) =>
  line({ type: "result", subtype: "success", is_error: false, total_cost_usd: costUsd, ...more });

export const ralph = (event: object, timeMs = Date.now()) =>
  line({ type: "ralph", timestamp: new Date(timeMs).toISOString(), event });

/** "n0", "n1", ... up to but without `to`. */
export const numbered = (from: number, to: number, prefix = "n") =>
  Array.from({ length: to - from }, (_, index) => `${prefix}${from + index}`);

export const saysEach = (texts: string[]) => texts.map((text) => says(text)).join("");
