import { createLoop } from "@ralph/testkit/project";
import { expect, test } from "vitest";

const LIST = ".ralph/PRD.md";

test("an emptied list and deleted tasks are restored, and in the end only the marks differ", async () => {
  const original =
    "\ufeff# Plan\r\n\r\nSome prose.\r\n\r\n## Tasks\r\n\r\n- [ ] A\r\n- [ ] B\r\n  - a note\r\n- [ ] C\r\n\r\n## Other\r\n\r\n- [ ] not a task\r\n";
  const project = createLoop({
    tasks: original,
    agent: `case $call in
      1) : > "$RALPH_TASK_FILE" ;;
      2) finish; sed -i.bak '/\\] [BC]/d' "$RALPH_TASK_FILE" ;;
      *) finish ;;
    esac`,
  });

  const run = await project.ralph(["run"]);

  expect(run.code).toBe(0);
  expect(project.built()).toEqual(["A", "A", "B", "C"]);
  expect(run.stdout).toContain(`Restored ${LIST}, because no task was left in it`);
  const [, copy] = run.stdout.match(/open tasks were removed \("B", "C"\)\. The edited list is kept as (\S+)\./);
  expect(project.read(copy)).not.toContain("] B");
  expect(project.read(LIST)).toBe(original.replace(/\[ \] (?=[ABC]\r)/g, "[x] "));
});

test("a tick on another task is undone, unless its own Verify passes", async () => {
  const project = createLoop({
    tasks: "- [ ] A\n- [ ] B\n- [ ] C\n  - Verify: `test -e C.txt`\n- [ ] D\n  - Verify: `test -e D.txt`\n",
    agent: "finish; if [ $call = 1 ]; then echo C > C.txt; tick B; tick C; tick D; fi",
  });

  const run = await project.ralph(["run"]);

  expect(run.stdout).toContain('Unticked "B", "D"');
  expect(project.built()).toEqual(["A", "B", "D"]);
  expect(project.git("log", "-1", "--format=%B", "HEAD~2")).toContain("Ralph-Task: 1\nRalph-Task: 3");
  expect(project.git("show", `HEAD~2:${LIST}`)).toMatch(/\[x\] A\n- \[ \] B\n- \[x\] C\n.*\n- \[ \] D/);
});

test.each([
  ["weakened", "s/test -e proof/true/"],
  ["deleted", "/Verify/d"],
  ["dropped by rewording the task", "/Verify/d; s/\\] A/] Something else/"],
])("a Verify line that is %s gets no task done", async (_, edit) => {
  const project = createLoop({
    tasks: "- [ ] A\n  - Verify: `test -e proof`\n",
    loop: { max_attempts_per_task: 1 },
    agent: `finish; sed -i.bak '${edit}' "$RALPH_TASK_FILE"`,
  });

  const run = await project.ralph(["run"]);

  expect(run).toMatchObject({ code: 1, stdout: expect.stringContaining("Verify lines were changed") });
  expect(project.read(LIST)).toBe("- [-] A\n  - Verify: `test -e proof`\n");
});

test("an agent cannot write its own proof for a claim with no change", async () => {
  const project = createLoop({
    loop: { max_attempts_per_task: 1 },
    agent: `[ $RALPH_ROLE = judge ] || { tick; echo '  - Verify: \`true\`' >> "$RALPH_TASK_FILE"; }`,
  });

  expect((await project.ralph(["run"])).code).toBe(1);
  expect(project.read(LIST)).not.toContain("Verify");
});

test("adding, rewording, splitting and pruning stand, and are reported", async () => {
  const project = createLoop({
    tasks: "- [x] Old\n- [ ] A\n- [ ] Big job\n- [ ] Write the docs\n",
    agent: `finish; [ $call != 1 ] || printf -- '- [x] A\\n- [ ] First half\\n- [ ] Second half\\n- [ ] Write the docs well\\n' > "$RALPH_TASK_FILE"`,
  });

  const run = await project.ralph(["run"]);

  expect(run.code).toBe(0);
  expect(project.built()).toEqual(["A", "First half", "Second half", "Write the docs well"]);
  expect(run.stdout).toContain('added "Second half"; removed "Old"; reworded "First half", "Write the docs well"');
});

test("attempts and cost follow a task when lines are inserted above it between runs", async () => {
  const project = createLoop({
    tasks: ["Task A"],
    format: "claude",
    gates: ["test ! -e 'Task A.txt'"],
    agent: "finish; result ok 0.25",
  });
  await project.ralph(["step"]);

  project.write({ [LIST]: project.read(LIST).replace("- [ ] Task A", "- [ ] Task B\n- [ ] Task A") });

  expect((await project.json(["status"])).tasks).toMatchObject([
    { title: "Task B", attempts: 0, cost_usd: null },
    { title: "Task A", attempts: 1, cost_usd: 0.25 },
  ]);
  await project.ralph(["step"]);
  expect(project.built()).toEqual(["Task A", "Task A"]);
});

test("a task inserted mid-run does not point a dependency at the wrong task", async () => {
  const project = createLoop({
    tasks: "- [ ] A\n- [ ] D\n  - Depends on: 4\n- [ ] B\n- [ ] C\n",
    agent: `finish; [ $call != 1 ] || { echo '- [ ] New' | cat - "$RALPH_TASK_FILE" > "$RECORDS/list"; cp "$RECORDS/list" "$RALPH_TASK_FILE"; }`,
  });

  const run = await project.ralph(["run"]);

  expect(project.built(), run.all).toEqual(["A", "New", "B", "C", "D"]);
  expect(project.read(LIST)).toContain("Depends on: 5");
});

test.each([
  [
    "prd.json",
    '{\n  "userStories": [\n    {"id": "US-1", "title": "A", "passes": false, "priority": 2},\n    {"id": "US-2", "title": "B", "passes": false, "priority": 1}\n  ]\n}\n',
    "passes",
    ["B", "A"],
  ],
  [
    "tasks.yaml",
    "version: 1\ntasks: # kept\n  - {id: a, title: A, completed: false, depends_on: [b]}\n  - {id: b, title: B, completed: false}\n",
    "completed",
    ["B", "A"],
  ],
])("%s runs in its own order, and keeps every other byte", async (file, text, key, order) => {
  const project = createLoop({
    tasks: null,
    files: { [file]: text },
    agent: `echo x > "$task.txt"; sed "/title.*$task.*${key}/s/false/true/" "$RALPH_TASK_FILE" > "$RECORDS/list"; cp "$RECORDS/list" "$RALPH_TASK_FILE"`,
  });

  expect((await project.ralph(["run"])).code).toBe(0);
  expect(project.built()).toEqual(order);
  expect(project.git("show", `HEAD:${file}`)).toBe(text.replaceAll("false", "true").trimEnd());
});

test.each([
  ["no task", "## Tasks\n\n✅ Done already\n", /- \[ \]/],
  ["a cycle", "- [ ] A\n  - Depends on: 2\n- [ ] B\n  - Depends on: 1\n", /PRD\.md:\d/],
  ["an unknown dependency", "- [ ] A\n  - Depends on: 7\n", /PRD\.md:\d/],
])("a list with %s is an error, never 'all done'", async (_, tasks, shown) => {
  expect(await createLoop({ tasks }).ralph(["run"])).toMatchObject({ code: 1, stderr: expect.stringMatching(shown) });
});

test("a checkpoint stops the loop for a person", async () => {
  const project = createLoop({ tasks: ["A", "Checkpoint: look at A", "B"] });

  expect(await project.ralph(["run"])).toMatchObject({ code: 1, stdout: expect.stringContaining("ralph task done 2") });
  expect(project.built()).toEqual(["A"]);
});

test("an agent's git checkout does not reopen a blocked task, but unticking a done one stands", async () => {
  const project = createLoop({
    tasks: "- [x] Old\n- [ ] A\n- [ ] B\n",
    gates: ["test ! -e A.txt"],
    loop: { max_attempts_per_task: 1 },
    agent: `[ "$task" != B ] || { git checkout -q .; sed -i.bak 's/x] Old/ ] Old/' "$RALPH_TASK_FILE"; }; finish`,
  });

  await project.ralph(["run"]);

  expect(project.built()).toEqual(["A", "B", "Old"]);
});
