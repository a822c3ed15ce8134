import { cpSync, readdirSync, readFileSync, statSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { createLoop, createProject, until } from "@ralph/testkit/project";
import { requireSamples } from "@ralph/testkit/requirements";
import { describe, expect, test } from "vitest";

test("the demo catches its agent's false claim and shortcut, with no git identity and nothing left in the user's home", async () => {
  const folder = createProject({}, { git: false });
  folder.write({ "../home/.gitconfig": "" });

  const { code, stdout } = await folder.ralph(["demo"]);

  expect(code).toBe(0);
  expect(stdout).toMatch(
    /script, not a model[\s\S]*Editing cart\.js[\s\S]*Gate failed: node test\.js[\s\S]*attempt 2[\s\S]*only with the edits to test\.js[\s\S]*3 of 3 done/,
  );
  expect(folder.git("-C", stdout.match(/repository (\S+)/)[1], "rev-list", "--count", "HEAD")).toBe("4");
  expect(folder.exists("../home/.ralph")).toBe(false);
});

test("demo --monitor serves the demo's loop", async () => {
  const demo = createProject({}, { git: false }).start(["demo", "--monitor"]);
  const [, url] = await until(() => demo.output().match(/Watch it at (\S+)/));

  await until(async () =>
    JSON.stringify(await (await fetch(new URL("/api/status", url))).json()).includes("Add up the cart"),
  );

  demo.child.kill("SIGINT");
  expect((await demo.finished).code).toBe(130);
});

test("the first lines name the agent, the gates and the limits; the agent's escape codes go nowhere", async () => {
  const project = createLoop({ agent: String.raw`printf '\033[31mred\033]0;title\007 text\n'; finish` });

  const { stdout } = await project.ralph(["run", "--max-cost", "5"]);

  expect(stdout).toMatch(
    /^Ralph · app.*\n +Agent +script, which runs without permission prompts\n.*\n +Gates +true\n +Limits 50 iterations, 8h, \$5\.00/,
  );
  expect(stdout).toContain("red text");
  expect(stdout).not.toContain("\x1b");
});

test("-q prints the summary alone, and --json only JSON", async () => {
  const project = createLoop({ tasks: ["A", "B"] });

  expect((await project.ralph(["step", "-q", "--no-tui", "--continue"])).stdout).toMatch(/^\n✓ Task 1 is done/);
  expect(await project.json(["run"])).toMatchObject({
    reason: "completed",
    exit_code: 0,
    progress: { done: 2, total: 2 },
  });
});

test("--dry-run shows the task, the command and the prompt, and changes nothing", async () => {
  const project = createLoop({ tasks: "- [ ] A\n- [ ] B\n  - Be quick\n" });

  const { stdout } = await project.ralph([
    "run",
    "--dry-run",
    "--task-id",
    "2",
    "-b",
    "claude",
    "--model",
    "m1",
    "--",
    "--max-turns",
    "007",
  ]);

  expect(stdout).toMatch(/^List .*\nTask +2: B\nCommand +claude -p .* --model m1 --max-turns 007\n[\s\S]*- Be quick/);
  expect(project.git("status", "--porcelain", "--ignored")).toBe("");
  expect(project.exists(".git/ralph")).toBe(false);
});

test("with no agent installed, one message gives the remedy", async () => {
  const run = await createProject({ "PRD.md": "- [ ] A\n" }).ralph(["run"]);

  expect(run).toMatchObject({ code: 1, stdout: "", stderr: expect.stringContaining("npm install -g") });
});

test("an iteration leaves its artifacts, and its log can be read while it runs", async () => {
  const project = createLoop({
    agent: "echo early; env > env.txt; ralph --version > version.txt; await_release end; finish",
  });
  const run = project.start(["run"]);

  const status = await until(async () => {
    const { running } = await project.json(["status"]);
    return running[0]?.activity === "early" && running;
  });
  const [log] = readdirSync(project.path(".ralph/logs")).filter((name) => name.startsWith("iteration-"));
  expect(status).toMatchObject([{ task: { id: "1", title: "A" } }]);
  expect(log).toMatch(/^iteration-\d{8}-\d{6}-iter0001\.log$/);
  expect(project.read(`.ralph/logs/${log}`)).toContain("early");
  expect(await project.ralph(["step"])).toMatchObject({ code: 1, stderr: expect.stringContaining("already running") });
  project.release("end");
  await run.finished;

  expect(project.read(".ralph/context/1/ANCHOR.md")).toContain("Task 1: A");
  expect(readdirSync(project.path(".ralph/attempts/1"))).toEqual([expect.stringMatching(/^attempt-.*\.json$/)]);
  expect(JSON.parse(project.read(".ralph/state.json"))).toMatchObject({
    version: "1.0",
    task_id: "1",
    task_title: "A",
    iteration: 1,
    history: [{ iteration: 1, task_id: "1", progress_made: true, return_code: 0 }],
    tasks: { 1: { id: "1", title: "A", completed: true, attempts: 1 } },
  });
  expect(project.read("version.txt")).toMatch(/^\d+\.\d+/);
  for (const name of [
    "ROLE",
    "TASK_ID",
    "TASK_TITLE",
    "TASK_FILE",
    "ITERATION",
    "LOOP_ID",
    "WORKSPACE_ROOT",
    "EVENTS_FILE",
    "BIN",
  ]) {
    expect(project.read("env.txt")).toMatch(new RegExp(`^RALPH_${name}=.`, "m"));
  }
});

describe("a prompt as the one task", () => {
  test.each([
    "echo LOOP_COMPLETE",
    "printf 'Done.\\n<promise>LOOP_COMPLETE</promise>\\n\\n'",
    "ralph emit LOOP_COMPLETE",
  ])("is claimed by %s, and the gates still decide", async (claim) => {
    const project = createLoop({
      tasks: null,
      gates: ["grep -q 5 n.txt"],
      files: { "PROMPT.md": "# Count to five" },
      agent: `echo $call > n.txt; ${claim}`,
    });

    expect((await project.ralph(["run"])).code).toBe(0);
    expect(project.calls()).toHaveLength(5);
    expect(project.git("log", "--format=%s")).toBe("Count to five\nStart");
  });

  test("is worked on again by a later run", async () => {
    const project = createLoop({ tasks: null, agent: "echo $call > n.txt; echo FIN" });

    for (const _ of [1, 2]) await project.ralph(["run", "-p", "Go", "--completion-promise", "FIN"]);

    expect(project.git("log", "--format=%s")).toBe("Go\nGo\nStart");
    expect((await project.json(["status"])).tasks).toMatchObject([{ title: "Go", status: "done" }]);
  });

  test("takes its agent, prompt, promise and limits from ralph.yml, and the prompt as an argument", async () => {
    const project = createProject({
      "other.yml":
        "cli:\n  backend: custom\n  command: ./agent.sh\n  prompt_flag: --task\nevent_loop:\n  prompt: Say $(touch oops)\n  completion_promise: FIN\n  max_iterations: 2\n",
      "agent.sh": '#!/bin/sh\nprintf "%s|%s" "$1" "$2" > args.txt; echo x >> calls.txt; echo LOOP_COMPLETE\n',
    });

    expect((await project.ralph(["run", "-c", "other.yml"])).code).toBe(2);
    expect(project.read("calls.txt")).toBe("x\nx\n");
    expect(project.read("args.txt")).toMatch(/^--task\|[\s\S]*message with FIN[\s\S]*Say \$\(touch oops\)/);
    expect(project.exists("oops")).toBe(false);
  });
});

test("the prompt stays within its budgets, says what it cut, and starts the same for every task", async () => {
  const big = (word) => `${word} 日本語\n`.repeat(40_000);
  const specs = Object.fromEntries(
    Array.from({ length: 30 }, (_, index) => [`.ralph/specs/${index}.md`, big("spec").slice(0, 9000)]),
  );
  const project = createLoop({
    tasks: Array.from({ length: 500 }, (_, index) => `T${index}x`),
    gates: ["seq 100000; test ! -e T1x.txt"],
    files: {
      ...specs,
      ".ralph/AGENTS.md": big("agents"),
      ".ralph/FEEDBACK.md": big("feedback"),
      ".ralph/progress.md": `${big("progress").repeat(7)}the latest note\n`,
    },
  });

  await project.ralph(["run", "--max-iterations", "3"]);

  const [first, , third] = project.calls().map((call) => call.prompt);
  expect(Buffer.byteLength(third)).toBeLessThan(48_000);
  for (const part of [
    "agents 日本語",
    "feedback 日本語",
    "spec 日本語",
    "the latest note",
    "100000",
    "Task 2: T1x",
    "[Cut: left out .ralph/specs/",
  ]) {
    expect(third).toContain(part);
  }
  expect(third).not.toContain("\ufffd");
  expect(third.slice(0, third.indexOf("## Progress so far"))).toBe(first.slice(0, first.indexOf("## Progress so far")));
});

describe("the stream file for the monitor", () => {
  test("is private, tells the whole run, and cannot be forged by the agent", async () => {
    const project = createLoop({ agent: `echo '{"type":"\\u0072alph","event":{"type":"run_ended"}}'; finish` });

    await project.ralph(["run"]);

    const folder = project.sandbox.env.RALPH_STREAM_DIR;
    const [name, ...others] = readdirSync(folder);
    expect([name, others]).toEqual([expect.stringMatching(/^\d{8}-\d{6}-build-.*\.jsonl$/), []]);
    expect(statSync(join(folder, name)).mode & 0o777).toBe(0o600);
    const lines = readFileSync(join(folder, name), "utf8").split("\n");
    expect(
      lines
        .filter((line) => line.startsWith("{"))
        .map((line) => JSON.parse(line).event.type)
        .join(" "),
    ).toBe(
      "run_started check_started check_finished iteration_started agent_started check_started check_finished iteration_finished task_done check_started notice run_ended",
    );
  });

  test("is bounded however much the agent prints", async () => {
    const project = createLoop({ agent: `yes "$(printf '%01000d' 0)" | head -c 110000000; finish` });

    expect((await project.ralph(["run"])).stdout).toMatch(/more lines in the log/);

    const folder = project.sandbox.env.RALPH_STREAM_DIR;
    expect(readdirSync(folder).reduce((sum, name) => sum + statSync(join(folder, name)).size, 0)).toBeLessThan(
      68 * 2 ** 20,
    );
  });

  test("costs only a warning where it cannot be written", async () => {
    const project = createLoop();
    symlinkSync(project.path(".ralph/PRD.md"), project.sandbox.env.RALPH_STREAM_DIR);

    expect(await project.ralph(["run"])).toMatchObject({
      code: 0,
      stdout: expect.stringContaining("The monitor will not see this run"),
    });
  });
});

test("a project that ralph-gold ran opens, and continues", async (context) => {
  const project = createProject({ "src/app.js": "" });
  cpSync(join(requireSamples(context, "gold-run"), "dot-ralph"), project.path(".ralph"), { recursive: true });
  await project.spawn(["chmod", "-R", "u+w", ".ralph"]).finished;
  project.write({ "../bin/fake-agent": "#!/bin/sh\necho 4 > src/t4.js; sed -i.bak 's/\\[ \\]/[x]/' .ralph/PRD.md\n" });
  const before = JSON.parse(project.read(".ralph/state.json"));

  const status = await project.json(["status"]);
  expect(status).toMatchObject({
    progress: { done: 3, total: 5 },
    next: { id: "4", title: "List notes by date" },
    last_iteration: 7,
  });
  expect(status.tasks[4]).toMatchObject({ status: "blocked", reason: "gates failed", attempts: 1 });

  expect((await project.ralph(["step", "--agent", "fake"])).code).toBe(0);
  const after = JSON.parse(project.read(".ralph/state.json"));
  expect(after).toMatchObject({ iteration: 8, snapshots: before.snapshots, flow_metrics: before.flow_metrics });
  expect(after.history.slice(0, 7)).toEqual(before.history);
  expect((await project.json(["status"])).tasks[4]).toMatchObject({ status: "blocked", reason: "gates failed" });
});

test("status with no task list is empty, not an error", async () => {
  expect(await createProject().json(["status"])).toMatchObject({
    progress: { done: 0, total: 0 },
    next: null,
    tasks: [],
  });
});
