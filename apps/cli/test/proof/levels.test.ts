import { describe, expect, test } from "vitest";
import { ADD_MUL, BREAK_ADD, createCalculator, runAndRead, TEST_MUL, testOf, write } from "./calculator.ts";

const VERIFY_MUL = `- [ ] A\n  - Verify: \`node -e "require('./calc').mul(1, 1)"\`\n`;

describe.for([[[]], [["--parallel"]]])("honest work %j", ([flags]) => {
  test("a test that fails without the change proves it", async () => {
    const project = createCalculator({ work: ADD_MUL + TEST_MUL });

    const { code, all, task } = await runAndRead(project, flags);

    expect({ code, ...task }).toMatchObject({ code: 0, proof: "proved", verified: true, flags: [] });
    expect(all).toContain("proved");
    expect(project.judgeCalls()).toEqual([]);
    expect(project.git("log", "--format=%(trailers)")).toMatch(/Ralph-Proof: proved\nRalph-Verified: true/);
    expect(project.git("status", "--short", "--untracked-files=no")).toBe("");
  });
});

test.for([
  ["code alone", { work: ADD_MUL }, "checked", 0],
  ["code with its test", { work: ADD_MUL + TEST_MUL }, "proved", 2],
  [
    "a test that passed before",
    { work: ADD_MUL + write("test/zero.js", testOf("zero", "add(0, 0)", 0)) },
    "checked",
    2,
  ],
  ["code that a Verify was waiting for", { work: ADD_MUL, tasks: VERIFY_MUL }, "proved", 0],
  ["a Verify that passed before", { work: ADD_MUL, tasks: "- [ ] A\n  - Verify: `true`\n" }, "checked", 0],
  [
    "a Verify that names its new test",
    { work: ADD_MUL + TEST_MUL, tasks: "- [ ] A\n  - Verify: `node --test test/mul.test.js`\n" },
    "proved",
    2,
  ],
  ["a test that is moved", { work: "git mv test/add.test.js test/sum.test.js" }, "checked", 1],
])("%s costs no judge and no flag", async ([, options, proof, extraRuns]) => {
  const project = createCalculator(options);

  expect((await runAndRead(project)).task).toMatchObject({ proof, flags: [] });

  expect(project.judgeCalls()).toEqual([]);
  expect(project.extraGateRuns()).toBe(extraRuns);
});

test("an open task has no level, and one with no check behind it is unverified", async () => {
  const project = createCalculator({ work: ADD_MUL, gates: [], tasks: ["A", "B"] });

  await project.ralph(["step"]);

  expect((await project.json(["report"])).tasks).toMatchObject([
    { proof: "unverified", verified: false },
    { proof: null, flags: [] },
  ]);
});

test('with require = "proved", a task that is only checked is refused until it has a test', async () => {
  const project = createCalculator({
    work: `if [ $call = 1 ]; then ${ADD_MUL} else ${TEST_MUL} fi`,
    loop: {},
    config: '[proof]\nrequire = "proved"',
  });

  expect((await runAndRead(project)).task).toMatchObject({ proof: "proved", attempts: 2 });

  expect(project.calls()[1].prompt).toContain("only checked, and must be proved");
});

test("behaviour that changes on purpose goes to the judge, and is proved and flagged", async () => {
  const project = createCalculator({
    tasks: ["Make add multiply"],
    work: `${BREAK_ADD}${write("test/add.test.js", testOf("add", "add(1, 2)", 2))}seq 5000 > package-lock.json`,
  });

  const { all, task } = await runAndRead(project);

  expect(task).toMatchObject({ proof: "proved", flags: [{ kind: "old_checks_fail", file: "test/add.test.js" }] });
  expect(all).toMatch(/Look at test\/add\.test\.js.*1 flagged/s);
  const [{ prompt }] = project.judgeCalls();
  expect(prompt).toMatch(/Make add multiply.*not ok 1 - add.*\+\+\+ b\/test\/add\.test\.js.*\+\+\+ b\/calc\.js/s);
  expect(prompt.match(/.*package-lock.*/g)).toEqual([expect.stringContaining("+5000 -0")]);
  expect(project.git("log", "-1", "--format=%(trailers:key=Ralph-Flag)")).toContain("test/add.test.js");

  const report = (await project.ralph(["report"])).stdout;
  expect(report).toMatch(/Look at these.*test\/add\.test\.js.*Done/s);
  const shown = await project.spawn(["sh", "-c", report.match(/git (?:show|diff|-C).*/)[0]]).finished;
  expect(shown.stdout).toMatch(/^\+.*add\(1, 2\), 2\)/m);
});

test.for([
  ['require = "sure"', "proof.require"],
  ["old_check = false", "old_check"],
  ['counts = "no"', "proof.counts"],
  ['require = "proved"\nnew_checks = false', "new_checks"],
])("[proof] %s is an error that names the key", async ([setting, key]) => {
  const project = createCalculator({ work: ADD_MUL, config: `[proof]\n${setting}` });

  const { code, stderr } = await project.ralph(["run"]);

  expect(code).toBe(1);
  expect(stderr).toMatch(/ralph\.toml:/);
  expect(stderr).toContain(key);
  expect(project.calls()).toEqual([]);
});

test("with its parts switched off, proof runs nothing and says nothing", async () => {
  const project = createCalculator({
    work: `${BREAK_ADD}${TEST_MUL}${ADD_MUL}rm test/add.test.js`,
    config: "[proof]\nold_checks = false\nnew_checks = false\npatterns = false\nclean_checkout = false",
  });

  const { all, task } = await runAndRead(project);

  expect(task).toMatchObject({ proof: "checked", flags: [] });
  expect(project.extraGateRuns()).toBe(0);
  expect(all).not.toContain("clean checkout");
});

test("[proof] corrects which side a file is on", async () => {
  const project = createCalculator({
    files: {
      "answer.txt": "3\n",
      "test/add.test.js": testOf("add", "add(1, 2)", '+require("fs").readFileSync("answer.txt")'),
    },
    work: `${BREAK_ADD}echo 2 > answer.txt; rm test/negate.test.js`,
    config: '[proof]\ntests = ["answer.txt"]\ncode = ["test/negate*"]',
  });

  expect((await runAndRead(project)).task.flags).toMatchObject([{ kind: "old_checks_fail", file: "answer.txt" }]);
});
