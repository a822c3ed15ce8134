import { expect, test } from "vitest";
import { exited, readStream } from "./read-stream.ts";
import { linesOf } from "./recordings.ts";

function read(name, lines = linesOf(`acp/${name}`)) {
  const stream = readStream("acp", lines);
  return { ...stream, ...stream.parser.outcome(exited(0)) };
}

test.for([
  ["copilot", undefined, 5400, null],
  ["qwen", "claude-sonnet-4-5", 5400, null],
  ["gemini", "auto", 5400, null],
  ["opencode", "anthropic/claude-sonnet-4-5", 1350, 0.0084],
])("%s tells each step once, whatever order its fields come in", ([name, model, tokens, costUsd]) => {
  const { story, events, ...outcome } = read(name);

  expect(outcome).toMatchObject({ tokens, costUsd, failure: null });
  expect(events[0].model).toBe(model);
  expect(story.slice(0, 5)).toEqual([
    ...["Looking first.", "Reading math.js", "Editing math.js", "Writing n.txt"],
    "Running git commit -am 'Fix add'",
  ]);
  expect(story.filter((line) => line.startsWith("Committed"))).toHaveLength(1);
  // Gemini CLI gives no exit code.
  expect(story.includes("Failed: Running echo no; exit 3 (exit 3)")).toBe(name !== "gemini");
  expect(events.filter(({ type, call }) => type === "tool_result" && call)).toHaveLength(5);
});

test.for([
  ["copilot-401", "auth"],
  ["copilot-500", "outage"],
  ["qwen-401", "auth"],
  ["qwen-no-key", "auth"],
  ["qwen-billing", "billing"],
])("%s is a failure of the kind %s, and no message of the model's", ([name, kind]) => {
  expect(read(name)).toMatchObject({ failure: { kind }, finalText: "" });
});

const update = (sessionUpdate, text, more) => ({
  jsonrpc: "2.0",
  method: "session/update",
  params: { update: { sessionUpdate, content: { type: "text", text }, ...more } },
});
const says = (text, more) => update("agent_message_chunk", text, more);
const END = { jsonrpc: "2.0", id: 2, result: { stopReason: "end_turn" } };

test("Copilot CLI's own notice does not join the answer, and an error that the model goes on from is its words", () => {
  const [greeting] = linesOf("acp/copilot");

  const result = read("", [
    greeting,
    says("Info: Request failed. Retrying..."),
    says("Error: 429 is"),
    says(" fine"),
    END,
  ]);

  expect(result).toMatchObject({ finalText: "Error: 429 is fine", failure: null });
});

test("a new message replaces the last, which is kept as a possible ending", () => {
  const { finalText, parser } = read("", [
    says("DO", { messageId: "a" }),
    says("NE", { messageId: "a" }),
    says("Bye", { messageId: "b" }),
    END,
  ]);

  expect([finalText, parser.earlierEndings()]).toEqual(["Bye", [{ text: "DONE", certain: false }]]);
});

test("words that arrive after the result count, and the turn stays over", () => {
  const { finalText, parser } = read("", [says("DO"), END, says("NE")]);

  expect([finalText, parser.isFinished()]).toEqual(["DONE", true]);
});

test("a cost in another currency is unknown", () => {
  expect(read("", [update("usage_update", "", { cost: { amount: 5, currency: "EUR" } }), END]).costUsd).toBeNull();
});
