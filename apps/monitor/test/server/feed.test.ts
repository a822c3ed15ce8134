import * as fs from "node:fs";
import { join } from "node:path";
import { calls, init, ralph, result, returns, says } from "@ralph/testkit/log-lines";
import { REPO_ROOT } from "@ralph/testkit/paths";
import { until } from "@ralph/testkit/project";
import { describe, expect, test } from "vitest";
import { backdate, useLocalFolder } from "./harness.ts";

const MINUTE = 60_000;

const recorded = (name: string) =>
  fs.readFileSync(join(REPO_ROOT, `packages/agents/test/fixtures/${name}.jsonl`), "utf8");

/** What a monitor that starts now makes of a log that was last written `silentMs` ago. */
async function read(text: string, { silentMs = 0, name = "a.jsonl" } = {}) {
  const { watchDir, start } = useLocalFolder();
  fs.writeFileSync(join(watchDir, name), text);
  backdate(join(watchDir, name), silentMs);
  // Logs are read oldest first, so the other one is through once this one is.
  fs.writeFileSync(join(watchDir, "last.jsonl"), says("all read"));
  backdate(join(watchDir, "last.jsonl"), -MINUTE);
  const monitor = await start();
  await (await monitor.browser()).hears("all read");
  const { loops, recentEvents, totals } = (await monitor.browser()).snapshot;
  return { loop: loops[`vm:${name}`], events: recentEvents[`vm:${name}`] ?? [], totals };
}

describe("events", () => {
  test("an agent that speaks ACP is told in the same words, with diffs and with none of the protocol", async () => {
    const started = ralph({ type: "agent_started", role: "build", agent: "qwen", format: "acp" });

    const { events } = await read(started + recorded("acp/qwen"));

    expect(events.filter(({ type }) => type === "raw")).toEqual([]);
    expect(events.filter(({ type }) => type === "tool_paired")).toMatchObject([
      { summary: "Reading math.js", model: "claude-sonnet-4-5" },
      { summary: "Editing math.js", diff: expect.stringContaining("-a - b;\n+a + b;") },
      { summary: "Writing n.txt" },
      { resultSummary: expect.stringContaining("committed") },
      { resultSummary: "failed, exit 3" },
    ]);
  });

  test("results find their calls out of order, and a failed tool reads as failed", async () => {
    const at = (time: string) => ({ timestamp: `2026-01-01T${time}.000Z` });
    const { events, loop } = await read(
      init() +
        calls("slow", "Bash", { command: "npm test" }, at("09:00:00")) +
        calls("quick", "Glob", { pattern: "*.ts" }) +
        returns("quick", "a.ts\nb.ts") +
        returns("early", "updated") +
        calls("early", "Edit", { file_path: "/src/cart.ts", old_string: "a - b", new_string: "a + b" }) +
        returns("slow", "Exit code 1\n\x1b[31m2 failed\x1b[0m", true, at("11:00:00")) +
        returns("stray", "whose?") +
        calls("open", "Read", { file_path: "/src/pay.ts" }),
    );

    expect(events).toMatchObject([
      {
        type: "tool_paired",
        summary: "Running npm test",
        command: "npm test",
        failed: true,
        resultSummary: "failed, exit 1",
        resultContent: expect.stringMatching(/\n?2 failed$/),
        timestamp: Date.parse("2026-01-01T09:00:00Z"),
        durationMs: 120 * MINUTE,
        model: "opus",
        sessionId: "s1",
      },
      { type: "tool_paired", failed: false, resultSummary: "2 files found", durationMs: null },
      { type: "tool_paired", summary: "Editing cart.ts", diff: expect.stringContaining("-a - b\n+a + b") },
      { type: "tool_result", content: "whose?" },
      { type: "tool_call", toolName: "Read", input: { file_path: "/src/pay.ts" } },
    ]);
    expect(loop).toMatchObject({
      project: "shop",
      doing: { text: "Reading pay.ts" },
      counts: { toolCalls: 4, errors: 1 },
    });
  });

  test.for(["claude", "codex", "gemini", "opencode"])("a recorded %s session is recognised", async (agent) => {
    const { loop, events } = await read(recorded(`${agent}/session`));

    expect(loop).toMatchObject({ agent, health: "completed", counts: { commits: 1 } });
    expect(events.map((event) => event.summary)).toContainEqual(expect.stringMatching(/^Running .*git commit/));
    expect(events.filter((event) => ["tool_call", "tool_result", "raw"].includes(event.type))).toEqual([]);
  });

  test("a message's line drops Markdown's bold marks, and its full text keeps them", async () => {
    const { log, start } = useLocalFolder();
    const browser = await (await start()).browser();
    const text = "**Evidence**: src/**/*.ts and test/**";
    fs.writeFileSync(log, says(text));

    await browser.hears("Evidence: src/**/*.ts and test/**");
    expect(browser.events).toMatchObject([{ fullText: text }]);
  });

  test("bad and unknown lines stop nothing", async () => {
    const junk = ["null", "[1]", '{"type":"new_kind"}', '{"type":"assistant","message":7}', "\0\xff", "{", "", "━━━━━"];
    const { events, loop } = await read(
      `${junk.join("\n")}\n${ralph({ type: "iteration_started" })}${ralph({ type: "from_the_future" })}` +
        calls("deep", "X", JSON.parse(`${'{"a":'.repeat(500)}1${"}".repeat(500)}`), { timestamp: 1e30 }) +
        says("still here"),
    );

    expect(events.at(-1)?.summary).toBe("still here");
    expect(events.every((event) => Math.abs(event.timestamp - Date.now()) < 60 * MINUTE)).toBe(true);
    expect(loop?.health).toBe("running");
  });

  test("no event is large, whatever its line holds", async () => {
    const big = "x".repeat(200_000);
    const wide = Object.fromEntries(
      Array.from({ length: 5000 }, (_, index) => [`${index}${"k".repeat(200)}`, [[], {}]]),
    );
    const { events } = await read(
      calls(big, big, { command: big, ...wide }) +
        returns(big, big) +
        calls("w", "Write", { file_path: big, content: big }) +
        returns("w", big) +
        says(big) +
        `${big}\n` +
        ralph({ type: "check_finished", kind: "gate", command: big, output: big, passed: false, binding: true }),
    );

    expect(events).toHaveLength(5);
    for (const event of events) expect(JSON.stringify(event).length).toBeLessThan(8000);
  });

  test("a BOM, CRLF and a missing last line end change nothing", async () => {
    const text = `Mode: plan\n=== LOOP 1 ===\n${init()}${says("hello")}${result(0.5)}`;
    const outline = ({ loop, events }: Awaited<ReturnType<typeof read>>) => [
      loop?.mode,
      loop?.costUsd,
      events.map((event) => event.summary),
    ];

    expect(outline(await read(`\ufeff${text.replaceAll("\n", "\r\n").trimEnd()}`))).toEqual(outline(await read(text)));
    expect((await read(`\ufeff${says("first")}`)).events).toMatchObject([{ type: "thinking", excerpt: "first" }]);
  });
});

describe("a loop.sh's log", () => {
  const header = "━━━━━━━━\nMode:   build\nBranch: feature/pay\n━━━━━━━━\n";
  const iteration = (n: number, cost: number) =>
    `\n======== LOOP ${n} ========\n${init(`s${n}`)}${says("working")}${result(cost)}`;
  const failure = (text: string, status: number) =>
    result(0, { is_error: true, result: text, api_error_status: status });

  test("its markers count only outside JSON, and costs add up", async () => {
    const name = "20260217-093000-plan.jsonl";
    const { loop, events } = await read(header + iteration(1, 0.25) + iteration(2, 0.5) + says("=== LOOP 9 ==="), {
      name,
    });

    expect(loop).toMatchObject({
      mode: "build",
      branch: "feature/pay",
      currentIteration: 2,
      costUsd: 0.75,
      startedAt: new Date(2026, 1, 17, 9, 30).getTime(),
    });
    expect(events.flatMap((event) => (event.type === "iteration" ? [event.iterationNumber] : []))).toEqual([1, 2]);
    expect(events.at(-1)).toMatchObject({ type: "thinking", fullText: "=== LOOP 9 ===" });
  });

  test("a session's second result replaces its first", async () => {
    expect(
      (await read(init() + result(0.1) + init() + result(0.3) + init("s2") + result(0.2))).loop?.costUsd,
    ).toBeCloseTo(0.5);
  });

  const limit = (resetsInMs: number) =>
    `${JSON.stringify({ type: "rate_limit_event", rate_limit_info: { status: "rejected", resetsAt: (Date.now() + resetsInMs) / 1000 } })}\n${failure("You've hit your limit", 429)}`;

  test.for<[string, string, number, string]>([
    ["between two iterations", header + iteration(1, 1), 0, "running"],
    ["at its iteration limit", `${header + iteration(1, 1)}Reached max iterations: 1\n`, 0, "completed"],
    [
      "at its limit, after a failure",
      `${header + init() + failure("Boom", 500)}Reached max iterations: 1\n`,
      0,
      "errored",
    ],
    ["stopped", `${header + iteration(1, 1)}Loop stopped: interrupted\n`, 0, "errored"],
    ["silent after a result", header + iteration(1, 1), 6, "completed"],
    ["silent after a tool", header + init() + calls("a", "Bash", {}) + returns("a", "ok"), 6, "stale"],
    ["silent at the start of an iteration", `${header + iteration(1, 1)}=== LOOP 2 ===\n`, 6, "stale"],
    ["after one failed iteration", header + init() + failure("Boom", 500), 0, "running"],
    ["with a refused key", header + init() + failure("Invalid API key", 401), 0, "errored"],
    ["asleep until a usage limit lifts", header + init() + limit(120 * MINUTE), 30, "waiting"],
    ["long after the limit has lifted", header + init() + limit(-20 * MINUTE), 30, "errored"],
    ["going on after a limit", header + init() + limit(MINUTE) + iteration(2, 1), 0, "running"],
    ["of one agent run", init() + result(1), 0, "completed"],
    ["of one failed agent run", init() + failure("Boom", 500), 0, "errored"],
    ["with no markers, in its second run", init() + result(1) + init("s2"), 0, "running"],
  ])("its health %s", async ([, text, silentMinutes, health]) => {
    expect((await read(text, { silentMs: silentMinutes * MINUTE })).loop?.health).toBe(health);
  });

  test("a stale loop comes back to life with its next line", async () => {
    const { log, start } = useLocalFolder();
    fs.writeFileSync(log, says("long ago"));
    backdate(log, 10 * MINUTE);
    const monitor = await start();
    const browser = await monitor.browser();
    expect(await monitor.loop(Boolean)).toMatchObject({ health: "stale", status: "inactive" });

    fs.appendFileSync(log, says("now"));

    await until(() => browser.messages.some((m) => m.type === "loop_status" && m.state.health === "running"));
  });
});

describe("Ralph's log", () => {
  const task = { id: "2", title: "Add tax" };
  const progress = { done: 1, total: 3, blocked: 0 };
  const started = ralph({
    type: "run_started",
    project: "shop",
    branch: "main",
    mode: "tasks",
    agent: "claude",
    progress,
  });
  const agentStarted = (format: string) => ralph({ type: "agent_started", role: "build", agent: "mine", format });
  const begun =
    started +
    ralph({ type: "iteration_started", iteration: 4, task, position: 2, attempt: 2, progress }) +
    agentStarted("claude");
  const gate = (passed: boolean) =>
    ralph({
      type: "check_finished",
      kind: "gate",
      command: "npm test",
      passed,
      binding: true,
      durationMs: 900,
      output: passed ? "" : "1 failing",
    });
  const finished = (outcome: string) =>
    ralph({ type: "iteration_finished", task, outcome, reason: "npm test failed", costUsd: 0.4, totalCostUsd: 9 });
  const ended = (reason: string, exitCode: number) =>
    ralph({ type: "run_ended", reason, exitCode, message: "Over.", progress, costUsd: 9, durationMs: 1 });

  test("counts each call that fixes a merge or judges the fix, and an iteration's own call only once", async () => {
    const iteration = begun + result(0.4) + finished("passed");
    const call = (role: string) =>
      ralph({ type: "agent_started", role, agent: "mine", format: "claude" }) + result(0.1);

    const { loop } = await read(iteration + call("merge") + call("judge") + iteration);

    expect(loop.costUsd).toBeCloseTo(1);
  });

  test("says where the loop is and what holds it back, whatever the agent's result", async () => {
    const { loop, events } = await read(begun + init() + result(0.4) + gate(false) + finished("refused"));

    expect(loop).toMatchObject({
      health: "running",
      project: "shop",
      branch: "main",
      currentIteration: 4,
      task: { ...task, position: 2, attempt: 2 },
      progress,
      stuckOn: "Claim refused: npm test failed",
      costUsd: 0.4,
      counts: { errors: 1 },
    });
    expect(events.find((event) => event.failed)).toMatchObject({ command: "npm test", output: "1 failing" });
  });

  test("a done task clears the trouble, and its commit counts once", async () => {
    const commit = calls("c", "Bash", { command: "git commit -m Tax" }) + returns("c", "[main abc1234] Tax");
    const done = ralph({
      type: "task_done",
      task,
      verified: true,
      commit: "abc1234def",
      progress: { ...progress, done: 2 },
    });
    const { loop, totals } = await read(
      begun + gate(false) + finished("refused") + commit + gate(true) + finished("done") + done,
    );

    expect(loop).toMatchObject({ stuckOn: null, progress: { done: 2 }, costUsd: 0.8 });
    expect(totals).toMatchObject({ commitsPerHour: 1, errorsPerHour: 1, costUsd: 0.8 });
  });

  test("a plain-text agent's lines are only text", async () => {
    const { loop, events } = await read(`${started + agentStarted("text")}Reached max iterations: 3\n${result(5)}`);

    expect(loop).toMatchObject({ health: "running", costUsd: null });
    expect(events.slice(1).map((event) => event.type)).toEqual(["thinking", "thinking"]);
  });

  const waiting = ralph({ type: "waiting", cause: "usage_limit", untilMs: Date.now() + 120 * MINUTE, detail: "Limit" });

  test.for<[string, string, number, string]>([
    ["while it waits", waiting, 0, "waiting"],
    ["after the wait", waiting + ralph({ type: "resumed" }), 0, "running"],
    ["when its heartbeat stops during a wait", waiting, 6, "stale"],
    ["when it was killed after a result", result(1), 6, "stale"],
    ["when all is done", ended("completed", 0), 6, "completed"],
    ["at a cost limit", ended("max_cost", 2), 0, "errored"],
  ])("its health %s", async ([, text, silentMinutes, health]) => {
    expect((await read(begun + text, { silentMs: silentMinutes * MINUTE })).loop?.health).toBe(health);
  });

  test("a heartbeat keeps it running, but is no activity", async () => {
    const gateStartedAt = Date.now() - 20 * MINUTE;
    const { loop } = await read(
      ralph({ type: "check_started", kind: "gate", command: "make" }, gateStartedAt) + ralph({ type: "heartbeat" }),
    );

    expect(loop).toMatchObject({ health: "running", lastActivity: gateStartedAt, doing: { text: "Running make" } });
  });

  test("a restart rebuilds the cost from the rotated file too", async () => {
    const { log, start } = useLocalFolder();
    fs.writeFileSync(`${log}.1`, begun + finished("progress"));
    fs.writeFileSync(log, begun + finished("done") + waiting);
    const monitor = await start();
    expect(await monitor.loop((loop) => loop.waiting)).toMatchObject({ costUsd: 0.8 });

    // Ralph's own total outranks the sum, since an older file may be gone.
    fs.appendFileSync(log, ended("completed", 0));
    expect(await monitor.loop((loop) => loop.ended)).toMatchObject({ costUsd: 9 });
  });
});

test("totals outlast the ring, and count old lines at their own time", async () => {
  const ago = (minutes: number) => ({ timestamp: new Date(Date.now() - minutes * MINUTE).toISOString() });
  const commit = (id: string, at: object) =>
    calls(id, "Bash", { command: "git commit" }, at) + returns(id, `[main ${id}] Work`, false, at);
  const failures = Array.from(
    { length: 600 },
    (_, n) => calls(`${n}`, "Read", {}, ago(10)) + returns(`${n}`, "No", true, ago(10)),
  );

  const { totals, loop } = await read(
    `${commit("aaaaaaa", ago(90)) + commit("bbbbbbb", ago(20))}[main ccccccc] By the script\nError: only a word\n${failures.join("")}`,
  );

  expect(totals).toEqual({ toolCallsPerMinute: 0, commitsPerHour: 2, errorsPerHour: 600, costUsd: null });
  expect(loop?.counts).toEqual({ toolCalls: 602, commits: 3, errors: 600 });
  expect(loop?.activity.toolCalls.filter(Boolean).reduce((sum, calls) => sum + calls)).toBe(601);
});
