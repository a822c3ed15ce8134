import { createLoop, createProject, until } from "@ralph/testkit/project";
import { expect, test } from "vitest";

const LISTS = {
  "PRD.md": "## Tasks\r\n\r\n- [ ] A\r\n- [ ] B\r\n- [ ] C\r\n  - Depends on: 2\r\n",
  "prd.json": JSON.stringify({
    userStories: [
      { id: "1", title: "A", passes: false },
      { id: "2", title: "B", passes: false },
      { id: "3", title: "C", depends_on: ["2"], passes: false },
    ],
  }),
  "tasks.yaml": "tasks:\n  - {id: 1, title: A}\n  - {id: 2, title: B}\n  - {id: 3, title: C, depends_on: [2]}\n",
};

test.each(Object.entries(LISTS))("in %s, no command changes another task's id or dependencies", async (file, text) => {
  const project = createProject({ [file]: text });

  const added = await project.json(["task", "add", "Say", "$(it)", "--verify", "test -f 'x y'", "--depends-on", "2,3"]);
  await project.ralph(["task", "remove", "1"]);
  await project.ralph(["task", "done", "2"]);

  expect(added).toMatchObject({ id: "4", task_list: file });
  expect(await project.json(["task", "list"])).toMatchObject([
    { id: "2", title: "B", status: "done", verified: false },
    { id: "3", title: "C", status: "open", depends_on: ["2"] },
    { id: "4", title: "Say $(it)", verify: ["test -f 'x y'"], depends_on: ["2", "3"] },
  ]);
  expect((await project.ralph(["task", "list", "--status", "done"])).stdout).toMatch(
    /^ {2}unverified {2}2 {2}B\nRead \S+ as: \w+\n$/,
  );
});

test("the first task starts a list, from a built-in template or the project's", async () => {
  const page = { name: "page", title_template: "Add {title}", acceptance_criteria: ["Verify: `smoke {url}`"] };
  const project = createProject({ ".ralph/templates/p.json": JSON.stringify({ ...page, variables: ["url"] }) });

  await project.ralph(["task", "add", "-t", "bug-fix", "--title", "Totals"]);
  await project.ralph(["task", "add", "--template", "page", "--title", "Cart", "--var", "url=/a?b=1;c"]);

  expect(await project.json(["task"])).toMatchObject([
    { title: "Fix: Totals", priority: 1 },
    { title: "Add Cart", verify: ["smoke '/a?b=1;c'"] },
  ]);
  expect((await project.ralph(["task", "templates"])).stdout).toMatch(
    /bug-fix +title +built-in[\s\S]*page +title, url +project/,
  );
  expect(project.git("status", "--porcelain")).toBe("?? .ralph/.gitignore\n?? .ralph/PRD.md");
});

test("a mistake is named, and changes nothing", async () => {
  const project = createProject({ "PRD.md": LISTS["PRD.md"] });
  const mistakes = [
    [["add"], "needs a title"],
    [["add", "-t", "nope", "X"], "Choose one of: bug-fix"],
    [["add", "-t", "feature"], "needs a value for title"],
    [["add", "-t", "feature", "X", "--var", "url"], "name=value"],
    [["add", "X", "--depends-on", "9"], "There is no task 9"],
    [["add", "X", "--priority", "soon"], "no priority"],
    [["add", "X", "--prd-file", "typo.md"], "does not exist"],
    [["done", "9"], "The ids are: 1, 2, 3"],
    [["remove", "2"], "a dependency of 3"],
  ] as const;

  for (const [args, message] of mistakes) {
    expect(await project.ralph(["task", ...args])).toMatchObject({ code: 1, stderr: expect.stringContaining(message) });
  }
  expect(project.git("status", "--porcelain")).toBe("");
});

test("a removed task's record does not pass to its namesake", async () => {
  const project = createLoop({ tasks: ["A", "A"] });
  await project.ralph(["step"]);

  const { copy } = await project.json(["task", "remove", "1"]);

  expect(await project.json(["task", "list"])).toMatchObject([{ id: "2", attempts: 0, seconds: 0 }]);
  expect(project.read(copy)).toContain("- [x] A\n- [ ] A");
});

test("changes made in mid-iteration stand, also when the agent writes back the list as it read it", async () => {
  const project = createLoop({
    tasks: ["A", "B", "C", "D"],
    agent: `if [ $call = 1 ]; then finish; touch "$RECORDS/ticked"; await_release go; else
      old=$(cat "$RALPH_TASK_FILE"); touch "$RECORDS/read"; await_release again; echo "$old" > "$RALPH_TASK_FILE"; finish; fi`,
  });
  const run = project.start(["run"]);
  await until(() => project.exists(`${project.records}/ticked`));

  const changes = [
    ["add", "E"],
    ["done", "2"],
    ["remove", "3"],
  ].map((args) => project.ralph(["task", ...args]));
  expect((await Promise.all(changes)).map(({ code }) => code)).toEqual([0, 0, 0]);
  expect((await project.ralph(["task", "done", "1"])).stderr).toContain("A loop is working on task 1");
  expect((await project.ralph(["task", "remove", "1"])).code).toBe(1);
  expect(await project.json(["task", "list", "--status", "done"])).toMatchObject([{ id: "2" }]);
  project.release("go");
  await until(() => project.exists(`${project.records}/read`));
  await project.ralph(["task", "add", "F"]);
  project.release("again");

  expect((await run.finished).code).toBe(0);
  expect(project.built()).toEqual(["A", "D", "E", "F"]);
  const tasks = await project.json(["task", "list"]);
  expect(tasks.map((task: Record<string, unknown>) => `${task.id} ${task.title} ${task.verified}`)).toEqual([
    "1 A true",
    "2 B false",
    "4 D true",
    "5 E true",
    "6 F true",
  ]);
});

test.each([[[]], [["--worktree"]]])(
  "an agent may add a task, but cannot take a person's word (run %j)",
  async (flags) => {
    const project = createLoop({
      tasks: "## Tasks\n- [ ] A\n- [ ] B\n- [-] C\n",
      agent: `for args in "task done 2" "task remove 2" "unblock 3" "plan more"; do
        ralph $args 2>> "$RECORDS/refusals"; (cd "$RECORDS/../app" && ralph $args 2>> "$RECORDS/refusals")
      done
      ralph task add D; (cd "$RECORDS/../scratch" && ralph task done 1); finish`,
    });
    const scratch = project.sandbox.project({ "PRD.md": "- [ ] X\n" }, { name: "scratch" });

    await project.ralph(["step", ...flags]);

    expect(project.read(`${project.records}/refusals`).match(/is for people/g)).toHaveLength(8);
    expect(project.read(".ralph/PRD.md")).toBe("## Tasks\n- [x] A\n- [ ] B\n- [-] C\n- [ ] D\n");
    expect(scratch.read("PRD.md")).toBe("- [x] X\n");
  },
);

test("task done passes a checkpoint", async () => {
  const project = createLoop({ tasks: ["Checkpoint: look", "B"] });
  expect((await project.ralph(["run"])).stdout).toContain("ralph task done 1");

  await project.ralph(["task", "done", "1"]);

  expect((await project.ralph(["run"])).code).toBe(0);
  expect(project.built()).toEqual(["B"]);
});
