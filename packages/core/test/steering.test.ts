import { RALPH_BIN } from "@ralph/testkit/paths";
import { isRunning } from "@ralph/testkit/processes";
import { createLoop, createProject, enterSandbox, until } from "@ralph/testkit/project";
import { expect, test, vi } from "vitest";
import { addTask, answerTask, emitEvent, RalphError, readEvents, readStatus, runLoop } from "../src/index.ts";

const command = [process.execPath, RALPH_BIN];

function entered(project) {
  enterSandbox(project.sandbox);
  return project;
}

async function eventsOf(run) {
  const events = [];
  for await (const event of run) events.push(event);
  return events;
}

test("a program adds, answers and guides while its loop runs", async () => {
  const agent = `case $task/$prompt in
    A/*"Use port 81"*) finish ;;
    A/*) echo half > half.txt; echo "BLOCKED: Which port?" ;;
    B/*) await_release go; finish ;;
    *) finish ;;
  esac`;
  const project = entered(createLoop({ tasks: ["A", "B"], agent }));
  const { root } = project;
  const done = [];

  for await (const event of runLoop(root, { command })) {
    if (event.type === "task_done") done.push(event.storyId);
    if (event.type !== "iteration_started" || event.title !== "B") continue;
    await until(() => project.built().includes("B"));
    expect(await answerTask(root, "1", "Use port 81")).toMatchObject({ branch: expect.stringContaining("blocked") });
    const task = { title: "C", verify: ["test -e C.txt"] };
    expect(await addTask(root, task)).toEqual({ id: "3", taskList: ".ralph/PRD.md", warnings: [] });
    expect(emitEvent(root, { topic: "human.guidance", payload: "Keep it small" }).loopIds).toHaveLength(1);
    project.release("go");
  }

  expect(done).toEqual(["2", "1", "3"]);
  expect(project.calls().at(-1).prompt).toContain("Keep it small");
  expect(project.git("show", "HEAD:half.txt")).toBe("half");
  expect(project.read(".ralph/progress.md")).not.toContain("port 81");
});

test("no task is lost when the library and the command add at once", async () => {
  const project = entered(createProject());
  const titles = ["A", "B", "C", "D", "E", "F"];

  await Promise.all(
    titles.map((title, index) =>
      index % 2 ? addTask(project.root, { title }) : project.ralph(["task", "add", title]),
    ),
  );

  expect(
    readStatus(project.root)
      .tasks.map(({ title }) => title)
      .sort(),
  ).toEqual(titles);
});

test("it writes a task as the command does", async () => {
  const [byCommand, byLibrary] = [createProject(), entered(createProject())];
  const flags = ["--criterion", " Fast ", "--criterion", "", "--verify", " true ", "--verify", " "];

  await byCommand.ralph(["task", "add", " Two\n- [x] lines ", ...flags]);
  await addTask(byLibrary.root, { title: " Two\n- [x] lines ", criteria: [" Fast ", ""], verify: [" true ", " "] });

  expect(byLibrary.read(".ralph/PRD.md")).toBe(byCommand.read(".ralph/PRD.md"));
  expect(readStatus(byLibrary.root).tasks).toMatchObject([{ status: "open" }]);
});

test("it refuses what the commands refuse, and changes nothing then", async () => {
  const list = "- [ ] A\n- [-] B\n";
  const project = entered(createLoop({ tasks: list }));
  const { root } = project;

  await expect(addTask(root, { title: "C", dependsOn: ["9"] })).rejects.toThrow("There is no task 9");
  await expect(answerTask(root, "1", "Yes")).rejects.toThrow("waits for no answer");
  await expect(answerTask(root, "2", " ")).rejects.toThrow("There is no answer");
  expect(() => emitEvent(root, { topic: "two words" })).toThrow("is not a topic");
  expect(() => emitEvent(root, { topic: "a", loopId: "loop-1" })).toThrow("No loop loop-1 is running");
  vi.stubEnv("RALPH_ROLE", "build");
  vi.stubEnv("RALPH_WORKSPACE_ROOT", root);
  await expect(answerTask(root, "2", "Yes")).rejects.toThrow("is for people");

  expect(project.read(".ralph/PRD.md")).toBe(list);
  expect(readEvents(root).events).toEqual([]);
});

test("leaving the iteration ends the agent before the program goes on", async () => {
  const project = entered(createLoop({ agent: "await_release never" }));

  for await (const { type } of runLoop(project.root, { command })) {
    if (type === "iteration_started" && (await until(() => project.calls()[0]))) break;
  }

  expect(isRunning(project.calls()[0].pid)).toBe(false);
  expect(readStatus(project.root).lastRun.reason).toBe("stopped");
});

test("a signal stops a silent run, or one that has not begun, and its end is still told", async () => {
  const project = entered(createLoop({ agent: "await_release never" }));
  const controller = new AbortController();
  const run = () => eventsOf(runLoop(project.root, { command, signal: controller.signal }));

  const first = run();
  await until(() => project.calls()[0]);
  controller.abort();

  expect((await first).at(-1)).toMatchObject({ type: "run_stopped", reason: "stopped" });
  expect((await run()).at(-1)).toMatchObject({ type: "run_stopped", reason: "stopped" });
  expect(project.calls()).toHaveLength(1);
});

test("options reach the run, a refusal is its last event, and a command that cannot serve is an error", async () => {
  const { root } = entered(createLoop({ files: { "other.md": "- [ ] X\n- [ ] Y\n" } }));
  const run = (options) => eventsOf(runLoop(root, { command, ...options }));

  const events = await run({ listFile: "other.md", config: ["loop.max_iterations=1"] });
  expect(events.filter(({ type }) => type === "iteration_started")).toMatchObject([{ title: "X" }]);
  expect(events.at(-1).reason).toBe("max_iterations");
  expect((await run({ taskId: "9" })).at(-1)).toMatchObject({ reason: "error", hint: "The ids are: 1" });
  await expect(run({ maxIterations: 0 })).rejects.toThrow("maxIterations must be");
  await expect(run({ command: undefined })).rejects.toThrow(RalphError);
  await expect(run({ command: undefined })).rejects.toThrow(/Could not start ralph.*"command"/);
});
