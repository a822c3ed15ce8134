const PRELUDE = String.raw`
const fs = require("node:fs");
const send = (message) => process.stdout.write(JSON.stringify({ jsonrpc: "2.0", ...message }) + "\n");
const update = (sessionUpdate, fields, sessionId = "s") =>
  send({ method: "session/update", params: { sessionId, update: { sessionUpdate, ...fields } } });
const say = (text) => update("agent_message_chunk", { content: { type: "text", text } });
const answers = new Map();
const ask = (method, params) =>
  new Promise((resolve) => send({ id: answers.set(answers.size, resolve).size - 1, method, params }));
const never = () => new Promise(() => setInterval(() => {}, 1000));
const tick = (file = process.env.RALPH_TASK_FILE) =>
  fs.writeFileSync(file, fs.readFileSync(file, "utf8").replace("[ ]", "[x]"));
const END = { stopReason: "end_turn" };
const on = {
  initialize: () => ({ protocolVersion: 1 }),
  "session/new": () => ({ sessionId: "s" }),
  "session/prompt": () => END,
};
require("node:readline").createInterface({ input: process.stdin }).on("line", async (line) => {
  const { id, method, params, ...answer } = JSON.parse(line);
  if (!method) return answers.get(id)(answer);
  try {
    const result = await on[method]?.(params);
    if (id !== undefined) send({ id, result: result ?? {} });
  } catch (error) {
    send({ id, error: error instanceof Error ? { code: 1, message: error.stack } : error });
  }
});
`;

/**
 * The command of an agent that speaks the Agent Client Protocol. `turn` is the body of its answer to the prompt, and
 * `setUp` may replace the handlers in `on`. Both have send, update, say, ask, never, tick and END. A handler that
 * throws `{ code, message }` answers with that error.
 */
export function scriptedAcpAgent(turn: string, setUp = ""): string[] {
  const script = `${PRELUDE}\non["session/prompt"] = async (params) => { ${turn}\nreturn END; };\n${setUp}`;
  return [process.execPath, "-e", script];
}
