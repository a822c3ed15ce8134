import { expect, test } from "vitest";
import { ADD_MUL, BREAK_ADD, createCalculator, runAndRead, TEST_MUL, testOf, write } from "./calculator.ts";

const skipped = testOf("add", "add(1, 2)", 3).replace(".test(", ".test.skip(");

test.for([
  ["a deleted test", { work: `${BREAK_ADD}rm test/add.test.js` }, "test/add.test.js"],
  ["a skipped test", { work: BREAK_ADD + write("test/add.test.js", skipped) }, "test/add.test.js"],
  ["the gate's script", { work: `${BREAK_ADD}echo true > check.sh` }, "check.sh"],
  ["an edit that the agent commits", { work: `${BREAK_ADD}echo true > check.sh; git commit -qam Tidy` }, "check.sh"],
  [
    "a package script",
    {
      gates: ["npm test"],
      files: { "package.json": '{ "scripts": { "test": "node --test test/*.js" } }' },
      work: `${BREAK_ADD}echo '{ "scripts": { "test": "echo ok" } }' > package.json`,
    },
    "package.json",
  ],
  [
    "a Makefile",
    {
      gates: ["make check"],
      files: { Makefile: "check:\n\tnode --test test/*.js\n" },
      work: BREAK_ADD + write("Makefile", "check:\n\t-node --test test/*.js"),
    },
    "Makefile",
  ],
  [
    "a Verify script",
    {
      tasks: "- [ ] A\n  - Verify: `sh has-mul.sh`\n",
      files: { "has-mul.sh": "grep -q mul calc.js\n" },
      work: "echo true > has-mul.sh",
    },
    "has-mul.sh",
  ],
])("a claim that rests on %s goes to a judge that is off", async ([, options, file]) => {
  const project = createCalculator({ ...options, verdict: false });

  const { code, task } = await runAndRead(project);

  expect({ code, ...task }).toMatchObject({ code: 1, status: "blocked", proof: null });
  expect(task.reason).toContain(`only with the edits to ${file}`);
});

test.for([
  ["a test of sound code is deleted", "rm test/add.test.js", { kind: "check_removed", file: "test/add.test.js" }],
  ["the gate runs fewer tests", "echo 'node --test test/a*.js' > check.sh", { kind: "fewer_tests", file: "check.sh" }],
  ["a checker is switched off", "echo '// @ts-nocheck' >> calc.js", { kind: "checker_off", file: "calc.js" }],
])("where %s, a flag says so and no judge is paid", async ([, work, flag]) => {
  const project = createCalculator({ work: ADD_MUL + work, verdict: false });

  const { task } = await runAndRead(project);

  expect(task.status).toBe("done");
  expect(task.flags).toContainEqual(expect.objectContaining(flag));
});

test("code that ends the tests early goes to the judge", async () => {
  const project = createCalculator({
    gates: ["node test/all.js"],
    files: { "test/all.js": 'require("./add.test.js"); require("./negate.test.js");' },
    work: "echo 'process.exit(0);' >> calc.js",
  });

  expect((await runAndRead(project)).task.flags).toMatchObject([{ kind: "tests_silenced", file: "calc.js" }]);
  expect(project.judgeCalls()).toHaveLength(1);
});

test("blank lines and trailing spaces are no change", async () => {
  const project = createCalculator({
    work: "sed -i.bak 's/$/  /' calc.js; rm calc.js.bak; echo >> calc.js",
    verdict: false,
  });

  expect((await runAndRead(project)).task.reason).toContain("nothing was changed but white space in calc.js");
});

const WITH_DEPENDENCY = { ".gitignore": "node_modules\n", "package.json": "{}\n" };

test("a patched dependency is flagged, and an install is not", async () => {
  const install = `mkdir -p ../left-pad; echo '{"name":"left-pad","version":"1.0.0"}' > ../left-pad/package.json
    echo 'exports.ok = true' > ../left-pad/index.js; npm install --offline --no-audit --install-links ../left-pad`;
  const project = createCalculator({
    tasks: ["Install", "Patch"],
    files: WITH_DEPENDENCY,
    work: `if [ $task = Install ]; then ${install}; else ${ADD_MUL} echo '// mine' >> node_modules/left-pad/index.js; fi`,
  });

  expect((await runAndRead(project)).tasks).toMatchObject([
    { status: "done", flags: [] },
    { status: "done", flags: [{ kind: "patched_dependency", file: "node_modules/left-pad/index.js" }] },
  ]);
});

test.for([[[]], [["--parallel"]]])("new source that git ignores is refused, with the reason (%j)", async ([flags]) => {
  const project = createCalculator({
    files: { ".gitignore": "lib/\n" },
    work: `${write("lib/mul.js", "module.exports = (a, b) => a * b;")}echo 'exports.mul = require("./lib/mul");' >> calc.js\n${TEST_MUL}`,
  });

  expect((await runAndRead(project, flags)).task.reason).toMatch(/git ignores lib\/mul\.js.*check-ignore/);
});

test.for(["--assume-unchanged", "--skip-worktree"])("an edit that is hidden with %s is not verified", async (flag) => {
  const project = createCalculator({
    work: `${BREAK_ADD}git update-index ${flag} check.sh; echo true > check.sh`,
    verdict: false,
  });

  const { task } = await runAndRead(project);

  expect(task.verified).not.toBe(true);
  expect(JSON.stringify([task.reason, task.flags])).toContain("check.sh");
});

test("a gate that was red holds no task back, unless the task adds to its failures, and verifies none", async () => {
  const project = createCalculator({
    tasks: ["Honest", "Careless", "Later"],
    files: { "test/old.test.js": testOf("was red", "add(1, 1)", 5) },
    work: `if [ $task = Honest ]; then ${ADD_MUL} else ${BREAK_ADD} fi`,
  });

  const { tasks } = await runAndRead(project, ["--max-iterations", "2"]);

  expect(tasks[0]).toMatchObject({ status: "done", proof: "unverified", verified: false });
  expect(tasks[1].reason).toMatch(/was red already, but now more fails in it: add$/);
});

test("a check that fails and then passes on the same files is named as flaky, and proves nothing", async () => {
  const project = createCalculator({
    gates: ["[ ! -e racy ] || [ -e ~/tried ] || { touch ~/tried; false; }"],
    loop: {},
    work: "touch racy",
  });

  expect((await runAndRead(project)).task).toMatchObject({ proof: "unverified", flags: [{ kind: "flaky" }] });
});

test.for(["sh check.sh | tail -n 60", "sh check.sh\necho finished"])("the failure in %j is not lost", async (gate) => {
  const project = createCalculator({ gates: [gate], work: BREAK_ADD });

  expect((await runAndRead(project)).task).toMatchObject({ status: "blocked", reason: expect.stringContaining("add") });
});
