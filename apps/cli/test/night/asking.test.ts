import { createLoop, until } from "@ralph/testkit/project";
import { describe, expect, test } from "vitest";

const statuses = async (project) => (await project.json(["status"])).tasks.map(({ status }) => status);
const ASK_UNLESS_ANSWERED = `case $prompt in *"says: Use 42"*) cp draft used; finish ;; *) echo x > draft; echo 'BLOCKED: Which key?' ;; esac`;

test("a question costs one call, counts towards no stall, and reaches the notification", async () => {
  const project = createLoop({
    tasks: ["Pay", "Refund", "Typo"],
    loop: { no_progress_limit: 1 },
    config: `[notify]\ncommand = 'echo "$RALPH_MESSAGE" >> ~/told'`,
    agent: `case $task in Pay) tick; echo '**BLOCKED:** No key for Pay' ;; Refund) printf 'Tried.\\nBLOCKED: No key\\n\\n' ;;
      *) echo 'BLOCKED: was a word in the docs'; finish; echo Fixed. ;; esac`,
  });

  const { code, stdout } = await project.ralph(["run"]);

  expect([code, project.built()]).toEqual([1, ["Pay", "Refund", "Typo"]]);
  expect(stdout).toMatch(/2 tasks are blocked, with 2 questions for you.*Next: ralph answer 1/s);
  expect((await project.json(["status"])).tasks).toMatchObject([
    { status: "blocked", asks: true, reason: "No key for Pay" },
    { status: "blocked", asks: true, reason: "No key" },
    { status: "done", asks: false },
  ]);
  expect(project.read("../home/told")).toMatch(/ralph answer 1.*No key for Pay/);
});

test("a question about a prompt ends the run after that call", async () => {
  const project = createLoop({ tasks: null, agent: "echo 'BLOCKED: Which key?'" });

  expect(await project.json(["run", "-p", "Pay"])).toMatchObject({
    reason: "blocked",
    message: "The agent asks: Which key?",
  });
  expect(project.calls()).toHaveLength(1);
});

describe.for([[[]], [["--parallel"]]])("an answer %j", ([flags]) => {
  test("is in the next prompt and in no commit, and the work is back", async () => {
    const project = createLoop({ agent: ASK_UNLESS_ANSWERED, files: { ".ralph/progress.md": "" } });
    await project.ralph(["run", ...flags]);
    expect(project.exists("draft")).toBe(false);

    expect(await project.json(["answer", "1", "Use", "42"])).toMatchObject({
      status: "open",
      branch: "ralph/blocked/1",
    });
    expect((await project.ralph(["run", ...flags])).code).toBe(0);

    expect(project.git("show", "main:used")).toBe("x");
    expect(project.calls()[1].prompt).toMatch(/It was blocked: Which key\?\nThe user says: Use 42/);
    expect(project.git("log", "-p", "main")).not.toContain("Use 42");
  });

  test("restores work that conflicts: the lock file stays, and the agent must settle the rest", async () => {
    const project = createLoop({
      tasks: ["A", "B"],
      files: { "deps.lock": "start\n", "list.txt": "start\n" },
      config: "[parallel]\nmax_workers = 1",
      agent: `case $call in
        1) echo A | tee deps.lock list.txt own.txt; echo 'BLOCKED: Key?' ;;
        2) echo B | tee deps.lock list.txt; tick ;;
        3) cp deps.lock ~/lock; tick ;;
        *) echo 'A B' | tee deps.lock list.txt; tick ;;
      esac`,
    });
    await project.ralph(["run", ...flags]);

    await project.ralph(["answer", "1", "Set"]);
    expect((await project.ralph(["run", ...flags])).code).toBe(0);

    expect(project.read("../home/lock")).toBe("B\n");
    expect(project.calls()[2].prompt).toMatch(
      /conflicted with later changes in list\.txt.*changes to deps\.lock no longer fitted/s,
    );
    expect(project.calls()[3].prompt).toContain("list.txt still has conflict markers");
    expect(project.git("show", "main:own.txt", "main:list.txt")).toBe("A\nA B");
  });

  test("wakes a run that watches, as does a new task", async () => {
    const project = createLoop({ agent: `if [ $task = A ]; then ${ASK_UNLESS_ANSWERED}; else finish; fi` });
    const run = project.start(["run", "--watch", ...flags]);
    await until(() => /Waiting: 1 task is blocked.*ralph answer 1/.test(run.output()));

    await project.ralph(["answer", "1", "Use 42"]);
    await until(() => run.output().includes("no task is open"));
    await project.ralph(["task", "add", "B"]);
    await until(() => run.output().split("no task is open").length === 3);
    await project.ralph(["loops", "stop"]);

    expect((await run.finished).code).toBe(0);
    expect(await statuses(project)).toEqual(["done", "done"]);
  });
});

test("an agent can neither answer nor edit, and only a blocked task takes an answer", async () => {
  const project = createLoop({
    tasks: "- [ ] A\n- [-] B\n",
    agent: "{ ralph answer 2 yes; ralph task edit 1 --verify true; } 2> ~/said; finish",
  });
  await project.ralph(["run"]);

  expect(project.read("../home/said")).toMatch(/ralph answer is for people.*ralph task edit is for people/s);
  expect((await project.ralph(["answer", "1", "yes"])).stderr).toContain("waits for no answer");
  expect((await project.ralph(["answer", "2"])).stderr).toContain("There is no answer");
});

test.for([[[]], [["--parallel"]]])(
  "a Verify that is corrected while its agent works holds for that claim (%j)",
  async ([flags]) => {
    const project = createLoop({
      tasks: "- [ ] A\n  - Verify: `test -e typo.txt`\n",
      agent: "touch ~/ready; await_release go; finish",
    });
    const run = project.start(["run", ...flags]);
    await until(() => project.exists("../home/ready"));

    await project.ralph(["task", "edit", "1", "--verify", "test -e A.txt"]);
    project.release("go");

    expect((await run.finished).code).toBe(0);
    expect((await project.json(["status"])).tasks).toMatchObject([{ proof: "proved", attempts: 1 }]);
    expect(project.read(".ralph/PRD.md")).toBe("- [x] A\n  - Verify: `test -e A.txt`\n");
  },
);

test("a task that gets a new title keeps its record", async () => {
  const project = createLoop({ agent: "echo 'BLOCKED: Why?'" });
  await project.ralph(["run"]);

  await project.ralph(["task", "edit", "1", "--title", "Something else", "--criterion", "It works"]);
  await project.ralph(["task", "edit", "1", "--clear", "criteria"]);

  expect((await project.json(["status"])).tasks).toMatchObject([
    { title: "Something else", reason: "Why?", attempts: 1 },
  ]);
  expect(project.read(".ralph/PRD.md")).toMatch(/\[-\] Something else\n$/);
});

describe("a checkpoint", () => {
  test("holds the tasks after it while a run watches, and the note that passes it reaches them", async () => {
    const project = createLoop({ tasks: "- [ ] A\n- [ ] Checkpoint: choose\n- [ ] B\n  - Priority: high\n" });
    const run = project.start(["run", "--watch"]);
    await until(() => run.output().includes('Waiting for you at "Checkpoint: choose"'));
    expect(project.built()).toEqual(["A"]);

    await project.ralph(["task", "done", "2", "--note", "We use Postgres"]);
    await until(() => run.output().includes("no task is open"));

    expect(project.calls()[1].prompt).toContain("We use Postgres");
  });

  test("can be passed in an editor while the run is idle", async () => {
    const project = createLoop({ tasks: "- [ ] Checkpoint: look\n- [ ] B\n" });
    const run = project.start(["run", "--watch"]);
    await until(() => run.output().includes("Waiting for you"));

    project.write({ ".ralph/PRD.md": "- [x] Checkpoint: look\n- [ ] B\n" });
    await until(() => run.output().includes("no task is open"));

    expect(project.built()).toEqual(["B"]);
  });

  test("that tasks name holds only those", async () => {
    const project = createLoop({ tasks: "- [ ] Checkpoint: look\n- [ ] A\n  - Depends on: 1\n- [ ] B\n" });

    expect(await project.json(["run"])).toMatchObject({ reason: "checkpoint" });
    expect(project.built()).toEqual(["B"]);
  });

  test("holds them also while it waits for a blocked task", async () => {
    const project = createLoop({ tasks: "- [-] A\n- [ ] Checkpoint: look\n  - Depends on: 1\n- [ ] B\n" });

    expect((await project.json(["run"])).tasks[2].reason).toBe("waiting on task 2 (Checkpoint: look)");
    expect(project.built()).toEqual([]);
  });
});

test("guidance that comes too late for any prompt is named in the summary", async () => {
  const project = createLoop({ tasks: ["A", "B"], agent: "touch ~/in-$task; await_release $task; finish" });
  const run = project.start(["run", "--quiet"]);
  for (const task of ["A", "B"]) {
    await until(() => project.exists(`../home/in-${task}`));
    await project.ralph(["emit", "human.guidance", `Sent during ${task}`]);
    project.release(task);
  }

  const { stdout } = await run.finished;

  expect(stdout.match(/reached no prompt: ".*"/g)).toEqual(['reached no prompt: "Sent during B"']);
});
