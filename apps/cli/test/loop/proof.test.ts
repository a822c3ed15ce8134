import { createLoop } from "@ralph/testkit/project";
import { describe, expect, test } from "vitest";

const ONE_TRY = { max_attempts_per_task: 1 };
const roles = (project) => project.calls().map(({ role }) => role);
const writeList = (text) => `printf -- '${text}' > "$RALPH_TASK_FILE"`;
const judged = (agent) => `if [ $RALPH_ROLE = judge ]; then echo 'JUDGE_SIGNAL: false'; else ${agent}; fi`;

describe("a Verify line that appears during a run", () => {
  test.each([[[]], [["--worktree"]]])("proves no claim, not even in a later run (%j)", async (flags) => {
    const split = writeList("- [ ] Part one\\n  - Verify: `true`\\n- [ ] Part two\\n  - Verify: `true`\\n");
    const project = createLoop({
      tasks: "- [ ] Hard job\n",
      loop: { max_attempts_per_task: 2 },
      agent: judged(`if [ $call = 1 ]; then ${split}; else tick; fi`),
    });

    await project.ralph(["run", "--max-iterations", "1", ...flags]);
    await project.ralph(["run", ...flags]);

    expect((await project.json(["status"])).tasks).toMatchObject([{ status: "blocked" }, { status: "blocked" }]);
  });

  test("proves no tick on another task", async () => {
    const project = createLoop({
      tasks: "- [ ] A\n- [ ] Hard job\n",
      agent: `finish; ${writeList("- [x] A\\n- [x] Part one\\n  - Verify: `true`\\n- [x] Part two\\n  - Verify: `true`\\n")}`,
    });

    await project.ralph(["step"]);

    expect((await project.json(["status"])).progress).toMatchObject({ done: 1, total: 3 });
  });

  test("must still pass", async () => {
    const project = createLoop({
      loop: ONE_TRY,
      agent: `finish; [ $call != 1 ] || printf -- '- [ ] B\\n  - Verify: \`false\`\\n' >> "$RALPH_TASK_FILE"`,
    });

    await project.ralph(["run"]);

    expect((await project.json(["status"])).tasks).toMatchObject([{ status: "done" }, { status: "blocked" }]);
  });
});

test("a failing Verify line cannot be passed on to a new task", async () => {
  const project = createLoop({
    tasks: "- [ ] A\n  - Verify: `false`\n",
    agent: `if [ $call = 1 ]; then echo x > x; ${writeList("- [ ] A\\n- [ ] Later\\n  - Verify: `false`\\n")}; else finish; fi`,
  });

  await project.ralph(["run"]);

  expect((await project.json(["status"])).tasks[0]).toMatchObject({ title: "A", status: "blocked" });
});

test("the judge sees criteria that were taken out during the work", async () => {
  const project = createLoop({
    tasks: "- [ ] A\n  - It handles leap years\n",
    config: "[gates.llm_judge]\nenabled = true",
    loop: ONE_TRY,
    agent: judged(`if [ $call = 1 ]; then echo x > x; ${writeList("- [ ] A\\n")}; else finish; fi`),
  });

  await project.ralph(["run"]);

  expect(project.calls()[2]).toMatchObject({ role: "judge", prompt: expect.stringContaining("It handles leap years") });
});

test("a dependency that is taken out is reported", async () => {
  const project = createLoop({
    tasks: "- [ ] A\n- [-] B\n- [ ] C\n  - Depends on: 2\n",
    agent: `finish; sed -i.bak '/Depends/d' "$RALPH_TASK_FILE"`,
  });

  expect((await project.ralph(["step"])).stdout).toContain('changed the dependencies of "C"');
});

test("a done task may be pruned where an open one has its title", async () => {
  const project = createLoop({
    tasks: "- [x] Update the docs\n- [ ] A\n- [ ] Update the docs\n",
    agent: `finish; sed -i.bak 1d "$RALPH_TASK_FILE"`,
  });

  await project.ralph(["step"]);

  expect(project.read(".ralph/PRD.md")).toBe("- [x] A\n- [ ] Update the docs\n");
});

describe("the judge is asked where all that changed is", () => {
  test("what a gate wrote", async () => {
    const project = createLoop({
      files: { "report.txt": "" },
      gates: ["echo $RANDOM$RANDOM >> report.txt"],
      loop: { max_attempts_per_task: 2 },
      agent: judged("tick"),
    });

    expect((await project.ralph(["run"])).code).toBe(1);
    expect(roles(project)).toEqual(["build", "judge", "build", "judge"]);
  });

  test.each([
    ["line ends that git converts", "printf 'x\\r\\n' > x.txt"],
    ["the index", "echo y > x.txt; git add x.txt; echo x > x.txt"],
  ])("%s", async (_, edit) => {
    const project = createLoop({
      files: { "x.txt": "x\n", ".gitattributes": "*.txt text\n" },
      loop: ONE_TRY,
      agent: judged(`${edit}; tick`),
    });

    expect((await project.ralph(["run"])).code).toBe(1);
    expect(roles(project)).toEqual(["build", "judge"]);
  });

  test("a commit of the user's, who threw the unfinished work away", async () => {
    const project = createLoop({
      loop: ONE_TRY,
      agent: judged("if [ $call = 1 ]; then echo x > half.txt; else tick; fi"),
    });
    await project.ralph(["step"]);
    project.git("clean", "-fq", "half.txt");
    project.git("commit", "-q", "--allow-empty", "-m", "Something else");

    expect((await project.ralph(["run"])).code).toBe(1);
    expect(roles(project)).toEqual(["build", "build", "judge"]);
  });
});

test("work that the user committed between runs counts as the task's change", async () => {
  const project = createLoop({ agent: judged("if [ $call = 1 ]; then echo x > half.txt; else tick; fi") });
  await project.ralph(["step"]);
  project.git("add", "half.txt");
  project.git("commit", "-qm", "Half");

  expect((await project.ralph(["run"])).code).toBe(0);
});

test("a refused tick does not stay in the agent's commit", async () => {
  const project = createLoop({ gates: ["test ! -e A.txt"], agent: "finish; git add -A; git commit -qm Mine" });

  await project.ralph(["step"]);

  expect(project.git("show", "HEAD:.ralph/PRD.md")).toContain("[ ] A");
  expect(project.git("show", "HEAD:A.txt")).toBe("A");
});

test.skipIf(process.platform !== "linux")(
  "a file that git would leave out for its name refuses the claim",
  async () => {
    const project = createLoop({ agent: "finish; echo x > $'caf\\xe9.txt'" });

    expect((await project.ralph(["step"])).stdout).toMatch(/Claim refused.*is not UTF-8/);
  },
);

test("work that another task left unfinished is no change of a prompt's", async () => {
  const project = createLoop({
    agent: "case $RALPH_ROLE$task in buildA) echo half > half.txt ;; build*) echo LOOP_COMPLETE ;; esac",
  });
  await project.ralph(["step"]);

  const step = await project.ralph(["step", "-p", "Something else"]);

  expect(step).toMatchObject({ code: 2, stdout: expect.stringContaining("nothing was changed") });
  expect(project.git("ls-files", "half.txt")).toBe("");
});
