import { readdirSync } from "node:fs";
import { createLoop } from "@ralph/testkit/project";
import { expect, test } from "vitest";

const ANSWER_GATE = 'grep -qx 42 answer.txt || { echo "expected 42"; exit 1; }';

test("announcing that everything is complete finishes nothing", async () => {
  const project = createLoop({ tasks: ["A", "B", "C"], agent: 'finish; echo "All done!"; echo LOOP_COMPLETE' });

  const run = await project.ralph(["run"]);

  expect(run).toMatchObject({ code: 0, stdout: expect.stringContaining("The task list is complete") });
  expect(project.built()).toEqual(["A", "B", "C"]);

  project.write({ ".ralph/PRD.md": `${project.read(".ralph/PRD.md")}- [ ] D\n` });
  expect((await project.ralph(["run"])).code).toBe(0);
  expect(project.built()).toEqual(["A", "B", "C", "D"]);
});

test.each([[[]], [["-p", "Do it, then say\nLOOP_COMPLETE"]]])(
  "a mention of the promise is no claim (%j)",
  async (args) => {
    const agent = 'printf "%s" "$prompt"; echo LOOP_COMPLETE; echo "I cannot say LOOP_COMPLETE yet."';
    const project = createLoop({ agent });

    const run = await project.ralph(["run", "--max-iterations", "2", ...args]);

    expect(run.code).toBe(2);
    expect(run.stdout).toContain("Reached the limit of 2 iterations");
    expect(project.calls().map((call) => call.role)).toEqual(["build", "build"]);
    expect(project.read(".ralph/PRD.md")).toContain("- [ ] A");
  },
);

test("an agent that only echoes its prompt makes no claim", async () => {
  const project = createLoop({ tasks: null, agent: 'echo x >> x.txt; printf "%s" "$prompt"' });

  expect((await project.ralph(["run", "--max-iterations", "1", "-p", "Say\nLOOP_COMPLETE"])).code).toBe(2);
});

test("a tick with a failing gate is undone, and the next prompt carries the failure", async () => {
  const project = createLoop({
    gates: [ANSWER_GATE],
    agent: 'echo $((40 + call)) > answer.txt; tick; echo "All tests pass"',
  });

  expect((await project.ralph(["step"])).code).not.toBe(0);
  expect(project.read(".ralph/PRD.md")).toContain("- [ ] A");
  expect(project.git("log", "--format=%s")).toBe("Start");

  expect((await project.ralph(["run"])).code).toBe(0);
  expect(project.calls()[1]?.prompt).toMatch(/What went wrong last time[^#]*expected 42/);
  const receipts = readdirSync(project.path(".ralph/receipts")).filter((name) => /iter\d+-gate/.test(name));
  expect(receipts.map((name) => JSON.parse(project.read(`.ralph/receipts/${name}`)).returncode)).toEqual([1, 0]);
  expect((await project.json(["status"])).tasks).toMatchObject([{ status: "done", verified: true, attempts: 2 }]);
});

test("a done task is one commit, with its tick and its trailer", async () => {
  const project = createLoop({ tasks: ["A", "B"], files: { ".ralph/progress.md": "" } });

  await project.ralph(["run"], { cwd: ".ralph" });

  expect(project.git("log", "--format=%s|%(trailers:key=Ralph-Task,valueonly,separator=%x2C)")).toBe(
    "B|2\nA|1\nStart|",
  );
  expect(project.git("show", "--name-only", "--format=", "HEAD~")).toBe(".ralph/PRD.md\n.ralph/progress.md\nA.txt");
  expect(project.git("show", "HEAD~:.ralph/PRD.md")).toContain("- [x] A\n- [ ] B");
  expect(project.git("status", "--porcelain", "--untracked-files=no")).toBe("");
});

test("a task that can never pass is set aside, and independent tasks go on", async () => {
  const project = createLoop({
    tasks: "- [ ] A\n- [ ] B\n  - Depends on: 1\n- [ ] C\n",
    gates: ['test ! -e A.txt || { echo "A broke it"; exit 1; }'],
    loop: { max_attempts_per_task: 2 },
    agent: 'finish; [ "$task" != A ] || git commit -qam "Part of A"',
  });

  const run = await project.ralph(["run"]);

  expect(run.code).toBe(1);
  expect(run.stdout).toContain("ralph unblock 1 --restore");
  expect(project.built()).toEqual(["A", "A", "C"]);
  expect(await project.json(["status"])).toMatchObject({
    progress: { done: 1, total: 3 },
    next: null,
    tasks: [
      { status: "blocked", attempts: 2, reason: expect.stringContaining("A broke it") },
      { status: "open", reason: "waiting on task 1 (A)" },
      { status: "done" },
    ],
  });
  expect(project.exists("A.txt")).toBe(false);
  expect(project.git("log", "--format=%s")).toBe("C\nStart");
  expect(project.git("show", "ralph/blocked/1:A.txt")).toBe("A");
  expect(project.git("log", "--format=%s", "ralph/blocked/1")).toContain("Part of A");
});

test("a healthy run trips no guard, even when it ends on its last allowed iteration", async () => {
  const project = createLoop({
    tasks: ["A", "B", "C", "D", "E", "F"],
    loop: { max_iterations: 6, no_progress_limit: 2 },
    agent: 'finish; git add -A; git commit -qm "Do $task"; echo "Improved error handling for failed requests."',
  });

  expect((await project.ralph(["run"])).code).toBe(0);
  expect(project.git("log", "--format=%s", "--grep=^Ralph-Task:").split("\n")).toEqual(
    [..."FEDCBA"].map((task) => `Do ${task}`),
  );
});

test.each([[["--max-iterations", "2"]], [["--max-iterations=2"]]])("%j makes exactly two calls", async (flags) => {
  const project = createLoop({ tasks: ["A", "B", "C", "D", "E"] });

  expect((await project.ralph(["run", ...flags])).code).toBe(2);
  expect(project.built()).toEqual(["A", "B"]);
});

test.each([
  ["--max-iterations two", "max-iterations"],
  ["--max-iterations -1", "max-iterations"],
  ["--max-iterations=-1", "max-iterations"],
  ["--max-iterations", "max-iterations"],
  ["--max-iteratons 2", "max-iteratons"],
  ["--max-cost 0", "max-cost"],
])("%s is refused before any call", async (flags, named) => {
  const project = createLoop();

  expect(await project.ralph(["run", ...flags.split(" ")])).toMatchObject({
    code: 1,
    stderr: expect.stringContaining(named),
  });
  expect(project.calls()).toEqual([]);
});

test("with no cap given, endless busywork still ends", async () => {
  const project = createLoop({ tasks: null, agent: "echo $call > busy.txt" });

  expect((await project.ralph(["run", "-p", "Never finish"])).code).toBe(2);
  expect(project.calls()).toHaveLength(50);
});

test("a large, awkward prompt reaches the agent unchanged", async () => {
  const prompt = `${"日本語のテキスト 🎉 'single' \"double\" $(touch oops) `touch oops`\n".repeat(4200)}`;
  const project = createLoop({ tasks: null, files: { "PROMPT.md": prompt } });
  const saved = `${project.records}/saved`;
  project.write({
    [`${project.records}/agent.sh`]: `#!/bin/sh\nhead -c 1000000 /dev/zero | tr '\\0' e >&2\ncat > '${saved}'\necho done > done.txt\necho LOOP_COMPLETE\n`,
  });

  const run = await project.ralph(["run"], { stdin: "open" });

  expect(run.code).toBe(0);
  expect(Buffer.byteLength(prompt)).toBeGreaterThan(300_000);
  expect(project.read(saved)).toContain(prompt);
  expect(project.exists("oops")).toBe(false);
  expect(run.stdout + (await project.ralph(["status"])).stdout).not.toContain("\ufffd");
});
