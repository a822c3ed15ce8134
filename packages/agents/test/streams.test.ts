import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { AGENT_NAMES } from "../src/events.ts";
import { narrateAgentEvent } from "../src/narrate-agent.ts";
import { createStreamParser, detectRecordFormat } from "../src/parser.ts";
import { exited, readStream } from "./read-stream.ts";
import { FIXTURES, linesOf, runsIn } from "./recordings.ts";

const call = (id, name, input) => ({
  type: "assistant",
  message: { content: [{ type: "tool_use", id, name, input }] },
});
const result = (id, content = "") => ({
  type: "user",
  message: { content: [{ type: "tool_result", tool_use_id: id, content }] },
});
const resultsOf = (lines) => readStream("claude", lines).events.filter((event) => event.type === "tool_result");

describe("tool calls", () => {
  test("pair out of order, and hours later", () => {
    const at = (hour, line) => ({ ...line, timestamp: `2026-12-25T${hour}:00:00Z` });

    const results = resultsOf([
      at(10, call("a", "Bash", { command: "make" })),
      at(10, call("b", "Read", { file_path: "/src/cart.ts" })),
      at(10, result("b")),
      at(13, result("a")),
      result("never called"),
    ]);

    expect(results.map((event) => [event.call?.summary, event.durationMs])).toEqual([
      ["Reading cart.ts", 0],
      ["Running make", 3 * 3_600_000],
      [undefined, undefined],
    ]);
  });

  test.for([
    [1500, ""],
    [30, "x".repeat(100_000)],
  ])("that are never answered make room, by number or by size (%i calls)", ([amount, content]) => {
    const calls = Array.from({ length: amount }, (_, index) => call(`${index}`, "Other", { edits: [{ content }] }));

    const results = resultsOf([...calls, result("0"), result(`${amount - 10}`)]);

    expect(results.map((event) => Boolean(event.call))).toEqual([false, true]);
  });

  test.for([
    ["git commit -m x", "[main (root-commit) 1234abc] x\n 1 file changed", ["1234abc"]],
    ["git -C a commit -m x; git revert HEAD", "[a/b 1234abc] x\n[detached HEAD 5678def] y", ["1234abc", "5678def"]],
    ["git commit -m x", "nothing to commit, working tree clean", undefined],
    ["cat old.log", "[main 1234abc] x", undefined],
  ])("count as commits only where git says so: %s", ([command, output, commits]) => {
    expect(resultsOf([call("a", "Bash", { command }), result("a", output)])[0].result.commits).toEqual(commits);
  });

  test.for([
    ["Grep", { pattern: "TODO" }, "Searching for TODO"],
    ["glob", { pattern: "**/*.ts" }, "Finding **/*.ts"],
    ["list_directory", { dir_path: "/app/src/" }, "Listing src/"],
    ["WebFetch", { url: "https://me:secret@example.com/a?token=1" }, "Fetching example.com"],
    ["WebSearch", { query: "vitest until" }, "Searching the web: vitest until"],
    ["Task", { description: "Read the specs" }, "Starting a sub-agent: Read the specs"],
    ["TodoWrite", { todos: [{ status: "completed" }, {}] }, "Updating its plan (1 of 2 done)"],
    ["mcp__tracker__get_ticket", { id: "12" }, "Using get_ticket (tracker): 12"],
    ["Bash", { command: "echo \x1b[2Jhi\n  && ls" }, "Running echo hi && ls"],
    ["Edit", null, "Editing a file"],
    ["constructor", {}, "Using constructor"],
  ])("of %s are told in plain words", ([name, input, expected]) => {
    expect(readStream("claude", [call("a", name, input)]).story).toEqual([expected]);
  });
});

describe("one event written inside another", () => {
  const lines = linesOf("claude/session");
  const [outer, inner] = [lines[5], lines.at(-1)];
  const kinds = (tangled) =>
    readStream("claude", tangled)
      .events.map((event) => event.type)
      .sort();

  test("loses neither, wherever it falls", () => {
    for (let cut = 0; cut <= outer.length; cut++) {
      const [head, tail] = [outer.slice(0, cut), outer.slice(cut)];
      expect(kinds([head + inner + tail]), `at ${cut}`).toEqual(["result", "tool_call"]);
      expect(kinds([head + inner, tail]), `at ${cut}`).toEqual(["result", "tool_call"]);
    }
  });

  test("is not seen in a tool's input, on a line that was cut short", () => {
    const forged = JSON.stringify(call("a", "Other", { value: JSON.parse(inner), more: "text" }));

    expect(kinds([forged.slice(0, -12)])).toEqual(["raw"]);
  });
});

test("lines that are not JSON are raw; blank and unknown ones give nothing; CRLF changes nothing", () => {
  const lines = linesOf("codex/session");

  expect(readStream("codex", ["=== LOOP 3 ===", "", " \r", { type: "new" }, "42"]).events).toEqual([
    { type: "raw", line: "=== LOOP 3 ===" },
    { type: "raw", line: "42" },
  ]);
  expect(readStream("codex", `\ufeff${lines.join("\r\n")}`).events).toEqual(readStream("codex", lines).events);
  expect(["text", [], { type: "ralph" }, { type: "error" }].map(detectRecordFormat)).toEqual([null, null, null, null]);
});

test.for([
  ["text", (text) => text],
  ["gemini", (text) => ({ type: "message", role: "assistant", content: `${text}\n` })],
])("the final text of %s is the bounded end of what it said, and no line is lost", ([format, lineOf]) => {
  const said = [...Array.from({ length: 5000 }, (_, index) => `${index} ${"é".repeat(100)}`), "LOOP_COMPLETE"];
  const { parser, events } = readStream(format, said.map(lineOf));

  const { finalText } = parser.outcome(exited(0));
  expect(finalText.trimEnd()).toBe(said.join("\n").slice(-(64 * 1024 - 1)));
  expect(events.flatMap((event) => event.text.trimEnd().split("\n"))).toEqual(said);
});

describe.for([...AGENT_NAMES, "acp"])("%s output that is damaged", (agent) => {
  const lines = runsIn(FIXTURES, [agent]).flatMap((run) => linesOf(run));
  const hostile = fc.oneof(
    fc.jsonValue({ maxDepth: 2 }),
    fc.constantFrom(-1, 1e308, "\x1b[2J\n", [null], { toString: 1 }),
  );

  function replaceValue(line, pick, value) {
    const places = [];
    const record = JSON.parse(line, function (key, kept) {
      if (key) places.push([this, key]);
      return kept;
    });
    const [holder, key] = places[pick % places.length];
    holder[key] = value;
    return JSON.stringify(record);
  }

  const damaged = fc.oneof(
    fc.constantFrom(...lines),
    {
      weight: 6,
      arbitrary: fc.tuple(fc.constantFrom(...lines), fc.nat(), hostile).map((args) => replaceValue(...args)),
    },
    fc
      .tuple(fc.constantFrom(...lines), fc.nat(600), fc.constantFrom("", ...lines))
      .map(([a, cut, b]) => a.slice(0, cut) + b),
    fc.string({ unit: "binary" }),
    fc.json({ maxDepth: 2 }),
  );

  test("never throws, steers a terminal or lowers a total", () => {
    const property = fc.property(fc.array(damaged, { minLength: 20, maxLength: 40 }), fc.nat(255), (stream, code) => {
      const { parser, story } = readStream(agent, stream);
      const { costUsd, tokens } = parser.outcome(exited(code));

      expect(story.filter((line) => /\p{Cc}/u.test(line))).toEqual([]);
      expect(Math.min(costUsd ?? 0, tokens ?? 0)).toBeGreaterThanOrEqual(0);
    });
    fc.assert(property, { seed: 7, numRuns: 200 });
  });

  test("may be any value at all, once parsed", () => {
    const parser = createStreamParser(agent);
    const property = fc.property(fc.anything(), (value) => {
      expect(parser.pushRecord(value).map(narrateAgentEvent)).toEqual([]);
      expect(detectRecordFormat(value)).toBeNull();
    });
    fc.assert(property, { seed: 7 });
  });
});
