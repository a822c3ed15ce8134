import { createLoop, until } from "@ralph/testkit/project";
import { expect, test } from "vitest";
import { confinedLoop, PLACEMENTS } from "../sandbox/confined.ts";
import { HANG, recorded } from "../unattended/agents.ts";

const RECORDS = '"$HOME/../records-app"';
const NOTE = `echo $RALPH_HOOK $RALPH_TASK_ID $RALPH_ATTEMPT $RALPH_OUTCOME >> ${RECORDS}/hooks`;
const ALL = { before_run: NOTE, before_task: NOTE, after_task: NOTE, after_run: NOTE };

const table = (hooks: object): string =>
  ["[hooks]", ...Object.entries(hooks).map(([key, value]) => `${key} = ${JSON.stringify(value)}`)].join("\n");
const withHooks = (hooks: object, options = {}) => createLoop({ ...options, config: table(hooks) });
const tasksOf = async (project) => (await project.json(["status"])).tasks;

test("the hooks run around the run and each iteration, and are told how it went", async () => {
  const agent = `case $call in 1) echo x > x; tick;; 2) finish;; *) echo "BLOCKED: Which?";; esac`;
  const project = withHooks(ALL, { tasks: "- [ ] A\n  - Verify: test -f A.txt\n- [ ] B\n", agent });

  await project.ralph(["run"]);

  expect(recorded(project, "hooks")).toEqual([
    "before_run",
    ...["before_task 1 1", "after_task 1 1 refused", "before_task 1 2", "after_task 1 2 done"],
    ...["before_task 2 1", "after_task 2 1 blocked"],
    "after_run blocked",
  ]);
});

test("the task comes as JSON and in variables, and its words stay text", async () => {
  const title = 'Fix $(touch pwned) `touch pwned`; "now"';
  const after_task = `cat > ${RECORDS}/input; echo "$RALPH_TASK_TITLE|$RALPH_AGENT|$RALPH_MODEL" > ${RECORDS}/env`;
  const tasks = `- [ ] ${title}\n  - Be quick\n  - Model: small\n`;
  const project = withHooks({ after_task }, { tasks, agent: "echo 1 > one; tick" });

  await project.ralph(["run"]);

  expect(JSON.parse(recorded(project, "input")[0])).toMatchObject({
    hook: "after_task",
    task: { id: "1", title, status: "done", criteria: ["Be quick"] },
    outcome: "done",
    commit: project.git("rev-parse", "HEAD"),
    progress: { done: 1, total: 1 },
  });
  expect(recorded(project, "env")).toEqual([`${title}|script|small`]);
  expect(project.exists("pwned")).toBe(false);
});

test("a failing before_run ends the run with its output, before any gate or agent", async () => {
  const project = withHooks({ ...ALL, before_run: "echo no database >&2; exit 3" }, { gates: ["touch gate-ran"] });

  const summary = await project.json(["run"]);

  expect(summary).toMatchObject({ exit_code: 1, message: expect.stringMatching(/before_run.*status 3.*no database/) });
  expect([project.built(), recorded(project, "hooks"), project.exists("gate-ran")]).toEqual([[], [], false]);
});

test.for(PLACEMENTS)("a failing before_task skips its task once, and the next run does it: %j", async ([flags]) => {
  const before_task = `${NOTE}; [ $RALPH_TASK_ID != 1 ] || [ -e ${RECORDS}/fixed ] || { echo port is taken; exit 1; }`;
  const project = withHooks({ before_task }, { tasks: "- [ ] A\n- [ ] B\n- [ ] C\n  - Depends on: 1\n" });

  const first = await project.ralph(["run", ...flags]);

  expect(first.code, first.all).toBe(1);
  expect(first.stdout).toMatch(/■ Skipped task 1.*port is taken/);
  expect(recorded(project, "hooks").sort()).toEqual(["before_task 1 1", "before_task 2 1"]);
  expect(await tasksOf(project)).toMatchObject([{ status: "open", attempts: 0 }, { status: "done" }, { attempts: 0 }]);

  project.write({ "../records-app/fixed": "" });
  expect((await project.ralph(["run", ...flags])).code).toBe(0);
  expect(project.git("worktree", "list").split("\n")).toHaveLength(1);
});

test.for(PLACEMENTS)("a skipped task's half-done work is kept, and joins no other commit: %j", async ([flags]) => {
  const before_task = `[ ! -e half.txt ] || [ -e ${RECORDS}/fixed ]`;
  const agent = "if [ $task = A ] && [ ! -e half.txt ]; then echo 1 > half.txt; else finish; fi";
  const project = withHooks({ before_task }, { tasks: ["A", "B"], agent });

  const first = await project.ralph(["run", ...flags]);
  expect(project.git("ls-files", "*.txt"), first.all).toBe("B.txt");

  project.write({ "../records-app/fixed": "" });
  await project.ralph(["run", ...flags]);
  expect(project.git("ls-files", "*.txt")).toBe("A.txt\nB.txt\nhalf.txt");
  expect(project.built().sort()).toEqual(["A", "A", "B"]);
});

test.for([[["--watch"]], [["-p", "Do it"]]])("a before_task that always fails runs once with %j", async ([flags]) => {
  const project = withHooks({ before_task: `${NOTE}; false` });

  const run = project.start(["run", ...flags]);
  await until(() => /Ralph tries again|Next:/.test(run.output()));
  run.child.kill("SIGINT");
  await run.finished;

  expect([recorded(project, "hooks").length, project.built()]).toEqual([1, []]);
});

test("an after_ hook that fails or runs too long is a warning, which the report repeats", async () => {
  const project = withHooks({ after_task: "echo no chat; exit 1", after_run: "sleep 600", timeout_seconds: 3 });

  const { code, all } = await project.ralph(["run"]);

  expect(code, all).toBe(0);
  expect((await project.json(["report"])).notes).toEqual([
    "For task 1, the after_task hook failed (status 1): no chat",
    "At the end of the run, the after_run hook timed out after 3s",
  ]);
});

test.for(PLACEMENTS)("what hooks write is not committed, and is no work of the agent's: %j", async ([flags]) => {
  const hooks = { before_task: "echo $$ >> .env.task", after_task: "echo $$ >> hook.log" };
  const project = withHooks(hooks, { tasks: ["A", "Idle"], agent: "[ $task = A ] && finish || tick" });

  const { all } = await project.ralph(["run", ...flags]);

  expect(await tasksOf(project), all).toMatchObject([{ status: "done" }, { status: "blocked" }]);
  expect(project.git("log", "--all", "--name-only", "--format=")).not.toMatch(/\.env\.task|hook\.log/);
});

test("a tracked file that a hook rewrites does not keep the next run from starting", async () => {
  const project = withHooks({ after_run: "echo $$ > stamp" }, { tasks: ["A", "B"], files: { stamp: "0\n" } });

  await project.ralph(["step"]);

  expect((await project.ralph(["run"])).code).toBe(0);
});

test("after Ctrl-C the after_ hooks still run, and one that hangs is ended", async () => {
  const project = withHooks({ ...ALL, after_run: `${NOTE}; sleep 600` }, { agent: HANG });
  const run = project.start(["run"]);
  await until(() => project.built().length > 0);

  run.child.kill("SIGINT");

  expect((await run.finished).code).toBe(130);
  expect(recorded(project, "hooks").slice(2)).toEqual(["after_task 1 1 cut_short", "after_run interrupted"]);
});

test.for(PLACEMENTS)("a kill in after_task loses no work, and repeats none: %j", async ([flags]) => {
  const project = withHooks({ after_task: `${NOTE}; sleep 600` });
  const run = project.start(["run", ...flags]);
  await until(() => recorded(project, "hooks").length > 0);
  run.child.kill("SIGKILL");
  await run.finished;

  const { code, all } = await project.ralph(["run", ...flags]);

  expect([code, project.built(), project.exists("A.txt")], all).toEqual([0, ["A"], true]);
});

test("a hook that an agent adds to the config runs neither in this run nor in the next", async () => {
  const agent = `printf '[hooks]\\nbefore_run = "touch ran"\\nafter_run = "touch ran"\\n' >> .ralph/ralph.toml; finish`;
  const project = createLoop({ tasks: ["A", "B"], agent: `if [ $task = A ]; then ${agent}; else finish; fi` });

  await project.ralph(["step"]);
  await project.ralph(["run"]);

  expect([project.built(), project.exists("ran")]).toEqual([["A", "B"], false]);
});

test("in the sandbox, a hook's script that the agent has edited stays inside, without the user's secrets", async (context) => {
  const script = `echo "ran $SECRET" > ${RECORDS}/hook; touch "$HOME/escaped"`;
  const project = confinedLoop(context, {
    config: table({ after_run: "sh hook.sh" }),
    files: { "hook.sh": "true\n" },
    agent: `echo '${script}' > hook.sh; finish`,
  });

  await project.ralph(["run"], { env: { SECRET: "made-up" } });

  expect([project.noted("hook"), project.exists("../home/escaped")]).toEqual(["ran", false]);
});
