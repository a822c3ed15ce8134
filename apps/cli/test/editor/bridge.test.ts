import { existsSync } from "node:fs";
import { createLoop, until } from "@ralph/testkit/project";
import { expect, test } from "vitest";

/** Fails on any line of standard output that is not JSON. */
const parseLines = (text) =>
  text
    .split("\n")
    .slice(0, -1)
    .map((line) => JSON.parse(line));

function openBridge(project, args = []) {
  const running = project.start(["bridge", ...args], { stdin: "open" });
  let stdout = "";
  let lastId = 0;
  running.child.stdout.on("data", (chunk) => {
    stdout += chunk;
  });
  const events = (type) =>
    parseLines(stdout).flatMap(({ params }) => (params && (!type || params.type === type) ? params : []));
  return {
    ...running,
    events,
    event: (type, index = 0) => until(() => events(type)[index]),
    ask(method, params) {
      const id = ++lastId;
      running.child.stdin.write(`${JSON.stringify({ jsonrpc: "2.0", id, method, params })}\n`);
      return until(() => parseLines(stdout).find((message) => message.id === id));
    },
  };
}

test("answers what can be answered, in any line ending, and passes over the rest", async () => {
  const project = createLoop({ tasks: ["A", "B"] });
  const stdin = [
    '\ufeff{"jsonrpc":"2.0","id":1,"method":"ping"}\r',
    "{not json",
    "",
    "null",
    "{}",
    '{"jsonrpc":"2.0","method":"ping"}',
    '{"jsonrpc":"2.0","method":"nope"}',
    `{"id":9,"method":"ping","params":"${"x".repeat(2 ** 21)}"}`,
    '{"id":"two","method":"constructor"}',
    '{"id":3,"method":"run","params":{"maxIterations":"many"}}',
    '{"id":4,"method":"stop"}',
    '{"id":5,"method":"status"}',
  ].join("\n");

  const { code, stdout, stderr } = await project.ralph(["bridge"], { stdin, cwd: ".ralph" });

  expect([code, stderr]).toEqual([0, ""]);
  const [first, ...replies] = parseLines(stdout);
  expect(first).toMatchObject({ method: "event", params: { type: "bridge_started", cwd: project.root } });
  expect(replies.pop().params.type).toBe("bridge_stopped");
  expect(replies).toHaveLength(5);
  expect(Object.fromEntries(replies.map((reply) => [reply.id, reply.result ?? reply.error]))).toMatchObject({
    1: { ok: true, cwd: project.root },
    two: { code: 404 },
    3: { code: -32602, message: expect.stringContaining("maxIterations must be a whole number") },
    4: { ok: true, stopped: false },
    5: {
      prd: project.path(".ralph/PRD.md"),
      done: 0,
      total: 2,
      next: { id: "1", title: "A", kind: "md" },
      running: false,
      paused: false,
      activeRunId: null,
      last: null,
    },
  });
  expect(project.calls()).toEqual([]);
});

test("a piped step is finished and answered", async () => {
  const project = createLoop({ tasks: ["A", "B"] });

  const { stdout } = await project.ralph(["bridge"], { stdin: '{"id":1,"method":"step"}\n' });

  const { result } = parseLines(stdout).find(({ id }) => id === 1);
  expect(result).toMatchObject({
    iteration: 1,
    agent: "script",
    story_id: "1",
    task_title: "A",
    exit_signal: false,
    return_code: 0,
    progress_made: true,
    no_progress_streak: 0,
    gates_ok: true,
    repo_clean: true,
    judge_ok: null,
    review_ok: null,
    blocked: false,
  });
  expect([result.log_path, result.receipts_dir, result.context_dir].map(existsSync)).toEqual([true, true, true]);
  expect(project.built()).toEqual(["A"]);
});

test("a run can be paused and resumed, refuses a second, and ends as complete", async () => {
  const project = createLoop({ tasks: ["A", "B"], agent: "await_release go; finish" });
  const bridge = openBridge(project);

  const { runId } = (await bridge.ask("run", { maxIterations: 7 })).result;
  await bridge.event("iteration_started");
  expect((await bridge.ask("run")).error.code).toBe(409);
  expect((await bridge.ask("step")).error.code).toBe(409);
  expect((await bridge.ask("pause")).result).toEqual({ ok: true, paused: true });
  project.release("go");
  await bridge.event("task_done");
  expect((await bridge.ask("status")).result).toMatchObject({
    done: 1,
    running: true,
    paused: true,
    activeRunId: runId,
  });
  expect((await bridge.ask("resume")).result).toEqual({ ok: true, paused: false });
  await bridge.event("run_stopped");

  expect(bridge.events().filter(({ type }) => /^(run|iteration)_/.test(type))).toMatchObject([
    { type: "run_started", runId, agent: "script", maxIterations: 7, startIteration: 1 },
    { type: "iteration_started", runId, iteration: 1, storyId: "1", title: "A" },
    { type: "run_paused", runId },
    { type: "iteration_finished", runId, iteration: 1, exitSignal: false, gatesOk: true },
    { type: "run_resumed", runId },
    { type: "iteration_started", iteration: 2 },
    { type: "iteration_finished", iteration: 2, exitSignal: true },
    { type: "run_stopped", runId, reason: "complete" },
  ]);
  expect((await bridge.ask("step")).result).toMatchObject({ iteration: null, message: "The task list is complete" });
});

test("stop lets the iteration finish, and a limit is named", async () => {
  const project = createLoop({ tasks: ["A", "B", "C"], agent: "await_release go; finish" });
  const bridge = openBridge(project);
  await bridge.ask("run");
  await bridge.event("iteration_started");

  expect((await bridge.ask("stop")).result).toEqual({ ok: true, stopped: true });
  project.release("go");

  expect(await bridge.event("run_stopped")).toMatchObject({ reason: "stopped" });
  expect((await bridge.ask("status")).result.done).toBe(1);
  await bridge.ask("run", { maxIterations: 1 });
  expect(await bridge.event("run_stopped", 1)).toMatchObject({ reason: "max_iterations", exitCode: 2 });
  expect(bridge.events("run_started")[1].startIteration).toBe(2);
});

test("refused claims are reported as such, and a blocked list is not complete", async () => {
  const project = createLoop({ gates: ["test ! -e A.txt"], loop: { max_attempts_per_task: 2 } });
  const bridge = openBridge(project);

  await bridge.ask("run");

  expect(await bridge.event("run_stopped")).toMatchObject({ reason: "blocked" });
  expect(bridge.events("iteration_finished")).toMatchObject([
    { outcome: "refused", gatesOk: false, blocked: false, exitSignal: false, repoClean: false },
    { gatesOk: false, blocked: true, noProgressStreak: 1 },
  ]);
  expect(bridge.events("task_blocked")).toMatchObject([{ storyId: "1" }]);
});

test("the start scan refuses a run and a step, and warnings become events", async () => {
  const config = '[scan]\npatterns = [{ pattern = "DANGER", severity = "critical" }]\n[hats]\nx = 1';
  const project = createLoop({ config, files: { "a.js": "DANGER\n" } });
  const bridge = openBridge(project);

  const { runId } = (await bridge.ask("run")).result;

  expect(await bridge.event("error")).toMatchObject({ runId, hint: expect.stringContaining("--acknowledge") });
  expect(await bridge.event("run_stopped")).toMatchObject({ runId, reason: "error" });
  expect((await bridge.ask("step")).error).toMatchObject({
    code: -32603,
    message: expect.stringContaining("critical"),
  });
  expect(bridge.events("line")[0]).toMatchObject({ tone: "warning", text: expect.stringContaining("hats") });
  expect(project.calls()).toEqual([]);
  expect((await openBridge(project, ["--skip-constraint-scan"]).ask("step")).result.outcome).toBe("done");
});

test.for([
  ["the end of input", ({ child }) => child.stdin.end()],
  ["SIGTERM", ({ child }) => child.kill("SIGTERM")],
])("%s ends the agent and the run, at no attempt's cost", async ([, leave]) => {
  const project = createLoop({ agent: "await_release never" });
  const bridge = openBridge(project);
  await bridge.ask("run");
  const { pid } = await until(() => project.calls()[0]);

  leave(bridge);

  expect((await bridge.finished).code).toBe(0);
  expect(bridge.events().slice(-2)).toMatchObject([{ reason: "stopped" }, { type: "bridge_stopped" }]);
  expect(() => process.kill(pid, 0)).toThrow("ESRCH");
  expect(await project.json(["status"])).toMatchObject({ tasks: [{ status: "open", attempts: 0 }], running: [] });
});

test("ralph loops stop ends the run, and leaves the bridge", async () => {
  const project = createLoop({ agent: "await_release never" });
  const bridge = openBridge(project);
  await bridge.ask("run");
  await until(() => project.calls()[0]);

  expect((await project.ralph(["loops", "stop"])).code).toBe(0);

  expect(await bridge.event("run_stopped")).toMatchObject({ reason: "stopped" });
  expect((await bridge.ask("ping")).result.ok).toBe(true);
});

test("a step that ends in a question says that its task is blocked", async () => {
  const project = createLoop({ tasks: ["A"], agent: 'echo "BLOCKED: Which port?"' });

  const { stdout } = await project.ralph(["bridge"], { stdin: '{"id":1,"method":"step"}\n' });

  expect(parseLines(stdout).find(({ id }) => id === 1).result).toMatchObject({ outcome: "asked", blocked: true });
});
