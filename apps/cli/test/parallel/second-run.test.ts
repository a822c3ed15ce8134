import { createLoop, until, useSandbox } from "@ralph/testkit/project";
import { scriptedLoop } from "@ralph/testkit/scripted-loop";
import { expect, test } from "vitest";
import {
  expectCleanCheckout,
  expectNothingLeft,
  linesOf,
  onlyLoop,
  ralphExits,
  statuses,
  untilCalls,
} from "./scenes.ts";

test("a second run works in a worktree, and lands between the first one's iterations", async () => {
  const project = createLoop({
    tasks: ["A", "B"],
    agent: `case $task in
      A) await_release A; finish;;
      B) ls > B.saw; finish;;
      *) git branch --show-current > side.txt; echo LOOP_COMPLETE;;
    esac`,
  });
  const first = project.start(["run"]);
  await untilCalls(project, 1);
  const second = project.start(["run", "-p", "Side job"]);
  await until(() => second.output().includes("between the iterations"));

  const [, { id, location }] = await project.json(["loops", "list"]);
  expect(location).toBe(`.worktrees/${id}`);
  expect(JSON.parse(project.read(".ralph/loops.json")).loops).toMatchObject([{ id, prompt: "Side job" }]);
  expect(project.exists("side.txt")).toBe(false);
  project.release("A");

  expect((await second.finished).code, second.output()).toBe(0);
  expect((await first.finished).code, first.output()).toBe(0);
  expect(second.output()).toContain(`Merged: ${id}`);
  expect(project.read("side.txt")).toBe(`ralph/${id}\n`);
  expect(project.read("B.saw")).toContain("side.txt");
  expect(project.git("log", "--first-parent", "--format=%s")).toMatch(/B\nMerge "Side job" into main\n.*A\nStart$/);
  expectCleanCheckout(project);
  expectNothingLeft(project);
});

test("a merge waits for the in-place task that is changing the same file", async () => {
  const project = createLoop({
    files: { "shared.txt": "1\n2\n3\n4\n5\n" },
    agent: `case $call in
      1) await_release A; printf 'A\\n2\\n3\\n4\\n5\\n' > shared.txt;;
      2) echo side >> shared.txt; echo LOOP_COMPLETE;;
      3) tick;;
    esac`,
  });
  const first = project.start(["run"]);
  await untilCalls(project, 1);
  const second = project.start(["run", "-p", "Side job"]);
  await until(() => second.output().includes("between the iterations"));
  project.release("A");

  expect((await second.finished).code, second.output()).toBe(0);
  expect((await first.finished).code, first.output()).toBe(0);
  expect(project.read("shared.txt")).toBe("A\n2\n3\n4\n5\nside\n");
  expectCleanCheckout(project);
});

test.for([[[]], [["--parallel"]]])("two runs on one list never take the same task (%j)", async ([flags]) => {
  const project = createLoop({
    tasks: "- [ ] A\n- [ ] B\n- [ ] C\n- [ ] D\n- [ ] E\n  - Depends on: 1, 2\n",
    agent: 'await_release all; ls > "$task.saw"; finish',
  });
  const runs = [project.start(["run"])];
  await untilCalls(project, 1);
  runs.push(project.start(["run", ...flags]));
  await untilCalls(project, flags.length > 0 ? 4 : 2);
  project.release("all");

  for (const run of runs) expect((await run.finished).code, run.output()).toBe(0);
  expect(project.built().sort()).toEqual([..."ABCDE"]);
  expect(linesOf(project.read("E.saw"))).toEqual(expect.arrayContaining(["A.txt", "B.txt"]));
  expectCleanCheckout(project);
  expectNothingLeft(project);
});

test("--exclusive waits for the checkout, and second_run = false refuses", async () => {
  const project = createLoop({
    config: "[parallel]\nsecond_run = false",
    agent: 'await_release all; if [ "$task" = A ]; then finish; else pwd > where.txt; echo LOOP_COMPLETE; fi',
  });
  const first = project.start(["run"]);
  await untilCalls(project, 1);
  expect(await ralphExits(1, project, ["run", "-p", "Refused"])).toContain("already running");
  const second = project.start(["run", "--exclusive", "-p", "Later"]);
  await until(() => second.output().includes("Waiting for it to end"));
  project.release("all");

  expect([(await first.finished).code, (await second.finished).code]).toEqual([0, 0]);
  expect(project.read("where.txt")).toBe(`${project.root}\n`);
});

test("--worktree merges task by task, is listed all along, and leaves the user's edits alone", async () => {
  const project = createLoop({
    tasks: ["A", "B"],
    files: { "staged.txt": "old\n", "edited.txt": "old\n" },
    agent: '[ "$task" = A ] || await_release B; finish',
  });
  project.write({ "staged.txt": "new\n", "edited.txt": "new\n" });
  project.git("add", "staged.txt");
  const run = project.start(["run", "--worktree"]);
  await untilCalls(project, 2);

  expect(project.exists("A.txt")).toBe(true);
  expect(await onlyLoop(project)).toMatchObject({ status: "running" });
  project.release("B");

  expect((await run.finished).code, run.output()).toBe(0);
  expect(project.git("status", "--porcelain", "--untracked-files=no")).toBe(" M edited.txt\nM  staged.txt");
  expectNothingLeft(project);
});

test("an unfinished prompt goes on in its worktree when it is given again", async () => {
  const project = createLoop({
    tasks: null,
    agent: 'echo "$call" >> steps.txt; [ "$call" = 1 ] || echo LOOP_COMPLETE',
  });
  const args = ["run", "--worktree", "-p", "Two steps", "--max-iterations", "1"];

  await ralphExits(2, project, args);
  expect(await onlyLoop(project)).toMatchObject({ status: "orphan" });
  await ralphExits(0, project, args);

  expect(project.read("steps.txt")).toBe("1\n2\n");
  expectNothingLeft(project);
});

test("a run in the user's own linked worktree merges there, and is listed in the main checkout", async () => {
  const project = createLoop({ tasks: ["A", "B"] });
  const cwd = project.path("../feature");
  project.git("worktree", "add", "-q", "-b", "feature", cwd);

  expect((await project.ralph(["run", "--parallel", "--no-auto-merge"], { cwd })).code).toBe(1);
  const [first, second] = await project.json(["loops", "list"]);
  await ralphExits(0, project, ["loops", "merge", first.id]);
  await ralphExits(0, project, ["loops", "discard", "-y", second.id]);
  expect((await project.ralph(["run", "--parallel"], { cwd })).code).toBe(0);

  expect(project.git("ls-tree", "--name-only", "feature")).toBe(".ralph\nA.txt\nB.txt");
  expect(project.git("ls-tree", "--name-only", "main")).toBe(".ralph");
  expect(await statuses(project)).toEqual({ A: "open", B: "open" });
  expect(linesOf(project.git("worktree", "list"))).toHaveLength(2);
});

test("memories, events and guidance reach the right project from anywhere", async () => {
  const sandbox = useSandbox();
  const one = scriptedLoop(sandbox, {
    name: "one",
    tasks: ["A", "B"],
    files: { "src/deep/file.ts": "" },
    agent: `if [ "$task" = A ]; then
      cd src/deep; ralph tools memory add "Learnt in a worktree"; ralph emit build.note "from the worktree"; cd ../..
    fi; await_release all; finish`,
  });
  const two = scriptedLoop(sandbox, { name: "two", tasks: ["A", "B"], agent: "await_release all; finish" });
  const runs = [one.start(["run", "--worktree"], { cwd: "src/deep" }), two.start(["run"])];
  await Promise.all([untilCalls(one, 1), untilCalls(two, 1)]);
  const outside = { cwd: sandbox.dir };

  const loops = await one.json(["loops", "list", "--global"], outside);
  expect(loops.map(({ project, status, age }) => [project, status, Boolean(age)]).sort()).toEqual([
    [one.root, "running", true],
    [two.root, "running", true],
  ]);
  expect((await one.ralph(["emit", "human.guidance", "Use tabs", "--project", "two"], outside)).code).toBe(0);
  for (const project of [one, two]) project.release("all");
  for (const run of runs) expect((await run.finished).code, run.output()).toBe(0);

  expectNothingLeft(one);
  expect([one.exists("src/.ralph"), one.exists("src/deep/.ralph")]).toEqual([false, false]);
  expect(await one.json(["tools", "memory", "list"])).toMatchObject([{ content: "Learnt in a worktree" }]);
  expect(await one.json(["events", "--topic", "build.note"])).toMatchObject([
    { payload: "from the worktree", project: one.root },
  ]);
  expect(await two.json(["tools", "memory", "list"])).toEqual([]);
  const guided = (project: typeof one) => project.calls().map(({ prompt }) => prompt.includes("Use tabs"));
  expect([guided(one), guided(two)]).toEqual([
    [false, false],
    [false, true],
  ]);
});
