import { createLoop, until } from "@ralph/testkit/project";
import { expect, test } from "vitest";
import { ADD_MUL, createCalculator, runAndRead, TEST_MUL } from "./calculator.ts";

/** Shell that waits for the test, the first time that `condition` holds. */
const pauseIf = (condition) =>
  `if ${condition} && [ ! -e "$HOME/paused" ]; then touch "$HOME/paused"; until [ -e "$HOME/go" ]; do sleep 0.05; done; fi`;
const untilPaused = (project) => until(() => project.exists("../home/paused"));
const goOn = (project) => project.write({ "../home/go": "" });

test.for([
  ["stashes the work", (project) => project.git("stash")],
  ["switches branch", (project) => project.git("switch", "-c", "other")],
  ["breaks a file", (project) => project.write({ sound: "half typed\n" })],
])("a person who %s during the gate gets no verified commit of something else", async ([, act]) => {
  const project = createLoop({
    gates: [`grep -q yes sound && ${pauseIf("grep -q new feature")}`],
    files: { sound: "yes\n", feature: "old\n" },
    loop: { max_attempts_per_task: 1 },
    agent: "[ $RALPH_ROLE = judge ] || { echo new > feature; tick; }",
  });
  const run = project.start(["run"]);
  await untilPaused(project);

  act(project);
  goOn(project);
  const { code, all } = await run.finished;

  expect(all).toContain("changed while the claim was checked");
  const committed = ["feature", "sound"].map((file) => project.git("show", `main:${file}`));
  expect(committed).toEqual([code === 0 ? "new" : "old", "yes"]);
});

test("what a commit hook rewrites is checked before it counts", async () => {
  const project = createLoop({
    gates: ["! grep -q broken A.txt"],
    loop: { max_attempts_per_task: 1 },
  });
  project.write({ ".git/hooks/pre-commit": "#!/bin/sh\n[ ! -e A.txt ] || { echo broken > A.txt; git add A.txt; }\n" });

  expect((await runAndRead(project)).task).toMatchObject({
    status: "blocked",
    reason: expect.stringContaining("gate"),
  });
  expect(project.git("ls-tree", "--name-only", "main")).not.toContain("A.txt");
});

test("a gate that formats the work costs no attempt, and its result is what is committed", async () => {
  const project = createLoop({
    gates: ["tr a-z A-Z < text > ../upper; cat ../upper > text"],
    files: { text: "OLD\n" },
    agent: "echo new > text; tick",
  });

  expect((await runAndRead(project)).task).toMatchObject({ proof: "checked", attempts: 1, flags: [] });
  expect(project.git("show", "main:text")).toBe("NEW");
});

test.for([
  ["old code", "[ -e test/mul.test.js ] && ! grep -q mul calc.js", []],
  ["old checks", "[ ! -e test/mul.test.js ] && grep -q mul calc.js", []],
  ["old code in a worktree", "[ -e test/mul.test.js ] && ! grep -q mul calc.js", ["--parallel"]],
])("a kill during the run on the %s loses nothing", async ([, isThatRun, flags]) => {
  const project = createCalculator({ gates: [`${pauseIf(isThatRun)}; sh check.sh`], work: ADD_MUL + TEST_MUL });
  const run = project.start(["run", ...flags]);
  await untilPaused(project);

  run.child.kill("SIGKILL");
  await run.finished;
  goOn(project);
  const { code, task } = await runAndRead(project, flags);

  expect({ code, ...task }).toMatchObject({ code: 0, proof: "proved" });
  expect(project.built()).toEqual(["A"]);
  expect(project.git("show", "main:calc.js", "main:test/mul.test.js")).toMatch(/exports\.mul.*mul\(2, 3\)/s);
});

test("a person's edit to a file while its old version stands in is kept", async () => {
  const project = createCalculator({
    gates: [`${pauseIf("[ -e test/mul.test.js ] && ! grep -q mul calc.js")}; sh check.sh`],
    work: ADD_MUL + TEST_MUL,
  });
  const run = project.start(["run"]);
  await untilPaused(project);

  project.write({ "calc.js": "// my note\n" });
  goOn(project);
  const { all } = await run.finished;

  expect(project.read(all.match(/The edits are in (\S+)\./)[1])).toBe("// my note\n");
  expect(project.git("show", "main:calc.js")).toContain("exports.mul");
});
