import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { RALPH_BIN } from "@ralph/testkit/paths";
import { isRunning } from "@ralph/testkit/processes";
import { createLoop, createProject, until } from "@ralph/testkit/project";
import { expect, test } from "vitest";
import { connect, stopLoopsAtEnd } from "./connect.ts";

const ASKS = `if [[ $task = B && $prompt != *"Use port 81"* ]]; then echo half > half.txt; echo "BLOCKED: Which port?"; else finish; fi`;

test("from a folder that is no project, an assistant reads what the commands print", async () => {
  const project = createLoop({
    tasks: ["A", "B", "C"],
    agent: ASKS,
    gates: ["test ! -e C.txt || { echo 'C is wrong'; exit 1; }"],
    loop: { max_attempts_per_task: 1 },
  });
  await project.ralph(["run"]);
  const { call, refusal } = await connect(project.sandbox, project.sandbox.home);
  const app = { project: "app" };

  expect(await call("list_projects")).toEqual({ projects: await project.json(["projects"]) });
  expect(await call("get_status", app)).toEqual(await project.json(["status"]));
  expect(await call("get_report", { project: project.root })).toEqual(await project.json(["report"]));
  expect(await call("get_report", { all_projects: true })).toEqual({
    projects: (await project.json(["report", "-g"])).map(({ tasks, ...rest }) => rest),
  });
  expect(await call("list_events", { ...app, last: 2 })).toEqual({
    events: (await project.json(["events", "--last", "2"])).reverse(),
  });
  const wrong = { check: expect.stringContaining("C.txt"), output: expect.stringContaining("C is wrong") };
  expect(await call("get_task", { ...app, task: 3 })).toEqual({ ...(await project.json(["status", "3"])), ...wrong });
  expect(await call("list_failures", app)).toMatchObject({
    total: 2,
    tasks: [
      { id: "2", asks: true, reason: "Which port?" },
      { id: "3", asks: false, ...wrong },
    ],
  });
  expect((await call("get_status", { ...app, status: "blocked", offset: 1 })).tasks).toMatchObject([{ id: "3" }]);

  expect(await refusal("add_task", { title: "Lost" })).toMatch(
    /is no project\.\nGive "project": a path, or one of app/,
  );
  expect(existsSync(join(project.sandbox.home, ".ralph/PRD.md"))).toBe(false);
});

test("it starts a loop, answers it, adds to it, guides it and stops it", async () => {
  const project = createLoop({ tasks: ["A", "B"], agent: ASKS, files: { "src/file": "" } });
  stopLoopsAtEnd(project);
  const { call, refusal } = await connect(project.sandbox, project.path("src"));
  const progress = async () => (await call("get_status")).progress;

  const { loop_id: id, pid, running } = await call("start_loop", { watch: true });
  expect(running).toBe(true);
  await until(async () => (await call("list_failures")).tasks[0]?.status === "blocked");
  expect((await call("list_loops")).loops).toMatchObject([{ loop_id: id, status: "running", project: project.root }]);

  expect(await call("guide_loop", { text: "Keep it small" })).toEqual({ loop_ids: [id] });
  expect(await call("guide_loop", { text: "And plain", loop: id.slice(0, 9) })).toEqual({ loop_ids: [id] });
  expect(await call("answer_task", { task: "2", text: "Use port 81" })).toMatchObject({ loop_is_running: true });
  const added = await call("add_task", { title: "C", verify: ["test -e C.txt"], depends_on: [2] });
  expect(added).toMatchObject({ id: "3", verify: ["test -e C.txt"], depends_on: ["2"], task_list: ".ralph/PRD.md" });
  await until(async () => (await progress()).done === 3);
  expect(project.calls().at(-1).prompt).toMatch(/Keep it small.*And plain/s);
  expect(project.git("show", "HEAD:half.txt")).toBe("half");

  expect(await call("stop_loop")).toMatchObject({ id, outcome: "stopped" });
  await until(() => !isRunning(pid));
  expect(await refusal("stop_loop")).toMatch(/is not running.*\n.*ralph loops -g/);
  expect((await call("guide_loop", { text: "Late" })).warnings).toEqual([
    expect.stringContaining("No loop is running"),
  ]);
});

test("a loop outlives a server that is killed, and its prompt arrives as it was written", async () => {
  const project = createLoop({ tasks: null, agent: "await_release go; echo x > x; echo LOOP_COMPLETE" });
  stopLoopsAtEnd(project);
  const server = await connect(project.sandbox, project.root);
  const prompt = `--fix "$(touch pwned)" 'it'\nnow`;

  const { pid } = await server.call("start_loop", { prompt, max_iterations: 2 });
  process.kill(server.pid, "SIGKILL");
  await until(() => !isRunning(server.pid));
  project.release("go");

  await until(() => !isRunning(pid));
  expect((await project.json(["status"])).last_run.reason).toBe("completed");
  expect(project.calls()[0].prompt).toContain(prompt);
  expect(project.exists("pwned")).toBe(false);
});

test("errors carry their remedy, and the server goes on", async () => {
  const project = createLoop({ tasks: "- [x] A\n", config: "misspelt = 1" });
  const { call, refusal } = await connect(project.sandbox, project.root);

  expect(await refusal("get_task", { task: 9 })).toBe("There is no task 9.\nThe ids are: 1");
  expect(await refusal("get_status", { project: "shop" })).toMatch(
    /No project is named "shop".*\n.*ralph projects add/,
  );
  expect(await refusal("answer_task", { task: 1, text: "Yes" })).toMatch(/waits for no answer.*\nTo list the blocked/);
  expect(await refusal("add_task", { title: " " })).toContain("needs a title");
  expect(await refusal("guide_loop", { text: "" })).toContain("The guidance is empty");
  expect(await refusal("start_loop", { max_costs: 5 })).toContain("max_costs");
  expect(await refusal("start_loop", { max_cost: "five" })).toMatch(/max_cost.*expected number/);
  expect(await refusal("start_loop", { until: "breakfast" })).toMatch(/breakfast.*\n.*07:00/);
  expect(await refusal("start_loop", { agent: "claude" })).toMatch(/claude.*\n.*install/is);
  expect(await refusal("start_loop", { prompt: "A", task_id: 1 })).toMatch(/prompt and task-id.*\n.*--help/);
  expect(await call("start_loop")).toMatchObject({
    running: false,
    reason: "completed",
    warnings: [expect.stringContaining("misspelt")],
  });

  project.write({ ".ralph/ralph.toml": "[loop\n" });
  expect(await refusal("get_status")).toMatch(/ralph\.toml:1.*\n./);
});

test("a long list is cut, says so, and can be read to its end", async () => {
  const titles = Array.from({ length: 300 }, (_, index) => `Task ${index} ${"界".repeat(index === 0 ? 9000 : 20)}`);
  const project = createLoop({ tasks: titles });
  const { call } = await connect(project.sandbox, project.root);

  const ids = [];
  while (ids.length < titles.length) {
    const page = await call("get_status", { offset: ids.length });
    expect(Buffer.byteLength(JSON.stringify(page))).toBeLessThanOrEqual(30_000);
    ids.push(...page.tasks.map(({ id }) => id));
    if (ids.length < titles.length) expect(page.cut).toContain(`tasks: only the first ${page.tasks.length}`);
  }
  expect(ids).toEqual(titles.map((_, index) => String(index + 1)));
});

test("an answer clears the question from the monitor's note", async () => {
  const project = createLoop({ tasks: ["B"], agent: ASKS });
  await project.ralph(["run"]);
  const notes = () =>
    readdirSync(project.sandbox.home, { recursive: true, withFileTypes: true })
      .filter((entry) => entry.isFile())
      .map((entry) => readFileSync(join(entry.parentPath, entry.name), "utf8"))
      .join();
  expect(notes()).toContain("Which port?");

  await (await connect(project.sandbox, project.root)).call("answer_task", { task: 1, text: "Use port 81" });

  expect(notes()).not.toContain("Which port?");
});

test("both eras of the protocol get the tools, and only those that change nothing are marked so", async () => {
  const project = createLoop();
  for (const mode of ["legacy", { pin: "2026-07-28" }]) {
    const { client, call } = await connect(project.sandbox, project.root, {
      options: { versionNegotiation: { mode } },
    });
    const { tools } = await client.listTools();
    expect(tools.filter(({ annotations }) => !annotations.readOnlyHint).map(({ name }) => name)).toEqual([
      "add_task",
      "answer_task",
      "guide_loop",
      "start_loop",
      "stop_loop",
    ]);
    expect((await call("get_status")).progress).toEqual({ done: 0, total: 1 });
  }
});

test("it prints nothing of its own, and ends with its input", async () => {
  expect(await createProject().ralph(["mcp"], { stdin: "not JSON\n" })).toMatchObject({ code: 0, stdout: "" });
});

test("no other command loads the SDK, or the whole of zod", async () => {
  const project = createLoop({
    files: {
      "spy.cjs": `process.on("exit", () => {
        const code = Object.keys(require.cache).map((file) => require("node:fs").readFileSync(file, "utf8")).join();
        console.error(["tools/" + "call", "Zod" + "CheckMultipleOf"].map((mark) => code.includes(mark)));
      });`,
    },
  });
  const loads = async (...words) =>
    (await project.spawn(["node", "-r", "./spy.cjs", RALPH_BIN, ...words]).finished).stderr.trim();

  expect(await loads("mcp")).toBe("[ true, true ]");
  for (const words of [["--version"], ["status"], ["emit", "a.b"], ["mcp", "--help"], ["run"]]) {
    expect(await loads(...words), words.join(" ")).toBe("[ false, false ]");
  }
});
