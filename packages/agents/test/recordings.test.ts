import { readFileSync } from "node:fs";
import { join } from "node:path";
import { requireSamples } from "@ralph/testkit/requirements";
import { afterEach, describe, expect, test, vi } from "vitest";
import { detectRecordFormat } from "../src/parser.ts";
import { EXPECTED, RECORDED_AT, RESETS } from "./expected-outcomes.ts";
import { ENDED_BY_RALPH, exited, readStream } from "./read-stream.ts";
import { FIXTURES, linesOf, runsIn } from "./recordings.ts";

const TOKENS_PER_REPLY = 1350;
/** Here every request got one ordinary reply, so the tokens follow from the number of requests. */
const PLAIN_SCRIPTS = /^(?:hello|session|parallel|tool-failure|(?:claude|gemini)-(?:subagent|todo).*)$/;

afterEach(() => vi.unstubAllEnvs());

function checkRun(folder, run) {
  vi.stubEnv("TZ", run.endsWith("tokyo") ? "Asia/Tokyo" : "UTC");
  const [agent] = run.split("/");
  const meta = JSON.parse(readFileSync(join(folder, `${run}.meta.json`), "utf8"));
  const lines = linesOf(run, folder);
  const { parser, events } = readStream(agent, lines, RECORDED_AT);
  const exit = { code: meta.exitCode, stderr: meta.stderr, endedByRalph: meta.stillRunningSoKilled === true };
  const { failure, finalText, tokens } = parser.outcome(exit);
  const expected = EXPECTED.get(run);

  expect(failure?.kind ?? null, run).toBe(expected.kind);
  expect(failure?.resetAtMs, run).toBe(RESETS[run] && Date.parse(RESETS[run]));
  expect(Boolean(failure?.hint), run).toBe(["auth", "billing", "setup"].includes(expected.kind));
  if (expected.finalText !== undefined) {
    expect(finalText, run).toBe(expected.finalText);
    if (PLAIN_SCRIPTS.test(meta.scenario)) expect(tokens, run).toBe(meta.modelRequests * TOKENS_PER_REPLY);
  } else expect(finalText, run).not.toContain("COMPLETE");
  if (run.includes("/sig")) expect(parser.outcome({ ...exit, endedByRalph: true }).failure, run).toBeNull();
  expect(
    events.filter((event) => event.type === "raw" || (event.type === "tool_result" && !event.call)),
    run,
  ).toEqual([]);
  expect(
    lines.map((line) => detectRecordFormat(JSON.parse(line))),
    run,
  ).toEqual(lines.map(() => agent));
}

test.for(runsIn(FIXTURES))("%s comes to the expected outcome", (run) => checkRun(FIXTURES, run));

test("every sample comes to the expected outcome", (context) => {
  const samples = requireSamples(context, "agent-output");

  expect(runsIn(samples).sort()).toEqual([...EXPECTED.keys()].sort());
  for (const run of EXPECTED.keys()) checkRun(samples, run);
});

describe("one session", () => {
  const story = (read, write, commit, end) => [
    "I will read the code first.",
    read,
    "add() subtracts. Fixing it.",
    "Editing math.js",
    write,
    "Running node test.js",
    'Running git add -A && git commit -m "Fix add() and test it"',
    `Committed ${commit}`,
    "Fixed add(), added a test and committed. <promise>COMPLETE</promise>",
    `The agent finished (${end})`,
  ];

  test.for([
    ["claude", story("Reading math.js", "Writing test.js", "557c3cf", "$0.02, 8,100 tokens")],
    ["codex", story("Running cat 'math.js'", "Creating test.js", "1f496fc", "cost unknown, 8,100 tokens")],
    ["gemini", story("Reading math.js", "Writing test.js", "5d84319", "cost unknown, 9,450 tokens")],
  ])("reads the same from %s", ([agent, expected]) => {
    expect(readStream(agent, linesOf(`${agent}/session`)).story).toEqual(expected);
  });

  test.for([
    ["claude", 43],
    ["gemini", 86],
    ["opencode", 21],
  ])("has the edit's diff and the agent's own times from %s", ([agent, durationMs]) => {
    const { events } = readStream(agent, linesOf(`${agent}/session`));

    const edit = events.find((event) => event.type === "tool_result" && event.call.summary === "Editing math.js");
    // Gemini CLI gives none.
    if (agent !== "gemini")
      expect(edit.result.diff).toMatch(
        /^--- \S*math.js\n\+\+\+ \S*math.js\n@@ -1,1 \+1,1 @@\n-.*a - b;\n\+.*a \+ b;\n$/,
      );
    expect(edit.durationMs).toBe(durationMs);
    expect(new Date(edit.timeMs).toISOString()).toMatch(/^2026-12-25T09:4/);
  });

  test("from opencode sums its steps, and a command's exit code makes it a failure", () => {
    const { parser, story } = readStream("opencode", linesOf("opencode/session"));

    expect(parser.outcome(exited(0))).toMatchObject({ costUsd: expect.closeTo(6 * 0.0021, 6), tokens: 6 * 1350 });
    expect(story).toContain("Failed: Running exit 3 (exit 3)");
  });

  test.for(["claude", "codex", "gemini", "opencode"])("after another from %s has its own totals", (agent) => {
    const first = linesOf(`${agent}/session`);
    const second = first.map((line) => line.replace(/"(session_id|thread_id|sessionID)":"/g, "$&2"));
    const { parser, events } = readStream(agent, [...first, ...second]);

    const [one, two] = events.filter((event) => event.type === "result");
    expect(two).toEqual(one);
    expect(parser.outcome(exited(0)).tokens).toBe(2 * one.tokens);
  });
});

describe("Claude Code", () => {
  test("tells failed tools as failed, with no diff", () => {
    const { story, events } = readStream("claude", linesOf("claude/tool-failure"));

    expect(story.filter((line) => line.startsWith("Failed"))).toEqual([
      expect.stringMatching(/^Failed: Running echo partial.* \(exit 3\)$/),
      expect.stringMatching(/^Failed: Reading missing.js \(File does not exist/),
      expect.stringMatching(/^Failed: Editing absent.js \(File does not exist/),
      "Failed: Using NoSuchTool (Error: No such tool available: NoSuchTool)",
    ]);
    expect(events.filter((event) => event.result?.diff)).toEqual([]);
  });

  test("that is killed has no cost, and each message's tokens once", () => {
    const { parser } = readStream("claude", linesOf("claude/session").slice(0, -1));

    expect(parser.outcome(ENDED_BY_RALPH)).toMatchObject({ costUsd: null, tokens: 6 * 1301, failure: null });
  });

  test("never gives a sub-agent's report as its final text, nor adds up its results", () => {
    const lines = linesOf("claude/subagent-background");
    const upToReport = lines.slice(0, lines.findIndex((line) => line.includes("Child report")) + 1);
    const { parser, story } = readStream("claude", upToReport);

    expect(parser.outcome(ENDED_BY_RALPH).finalText).toBe("Waiting for the sub-agent.");
    expect(parser.hasBackgroundWork()).toBe(true);
    expect(story).toContain("Sub-agent: Reading math.js");
    expect(readStream("claude", lines).parser.outcome(exited(0)).costUsd).toBe(0.013);
  });
});
