import { createLoop, until, useSandbox } from "@ralph/testkit/project";
import { scriptedLoop } from "@ralph/testkit/scripted-loop";
import { expect, test } from "vitest";

test("the morning's page has what was done and by which commit, what is blocked and why, the cost, and what to do", async () => {
  const project = createLoop({
    tasks:
      "## Tasks\n- [x] Old\n- [ ] A\n  - Verify: `true`\n- [ ] B\n- [ ] C <b>|\n  - Verify: `echo Error: no key; false`\n- [ ] D\n  - Depends on: 4\n",
    gates: [],
    format: "claude",
    loop: { max_attempts_per_task: 2 },
    agent: "sleep 0.1; finish; result ok 0.25",
  });
  await project.ralph(["run"]);
  const [b, a] = project.git("log", "--format=%h", "--abbrev=7").split("\n");

  const { stdout } = await project.ralph(["report"]);

  expect(stdout).toMatch(/^app {2}needs you .*\n3 of 5 done \(1 unverified\) · 1 blocked · .* of work · \$1.00\n/);
  expect(stdout).toMatch(
    new RegExp(`✓ 2 +A +${a} +checked .*\\$0.25\n +\\? 3 +B +${b} +unverified .*\n.*1 earlier task`),
  );
  expect(stdout).toMatch(/✗ 4 +C <b>\| .*\$0.50 +2 attempts\n.*failed: Error: no key\n.*ralph\/blocked\/4/);
  expect(stdout).toMatch(/5 +D\n.*waiting on task 4/);
  expect(await project.json(["report"])).toMatchObject({
    project: project.root,
    cost_usd: 1,
    next_steps: [{ command: "ralph unblock 4 --restore" }, { command: `git show ${b}` }, { command: "ralph run" }],
  });
  const markdown = (await project.ralph(["report", "--markdown", "--all"])).stdout;
  expect(markdown).toContain("| 4 | C \\<b\\>\\| |");
  expect(markdown).toContain("| 1 | Old |");
  expect(markdown).toContain("1. `ralph unblock 4 --restore`");
});

test("a running loop, a crash, a checkpoint and a waiting merge each say what comes next", async () => {
  const project = createLoop({
    tasks: ["A", "Checkpoint: look"],
    agent: `await_release go; if [ -n "$RALPH_TASK_FILE" ]; then finish; else touch tidy; echo LOOP_COMPLETE; fi`,
  });
  const report = async () => (await project.ralph(["report"])).stdout;
  expect(await report()).toMatch(/not started[\s\S]*ralph run +start the loop/);
  const run = project.start(["run"]);
  await until(async () => /Running\n +· 1 +A/.test(await report()));
  run.child.kill("SIGKILL");
  await run.finished;
  expect(await report()).toMatch(/needs you[\s\S]*was cut off/);

  project.release("go");
  await project.ralph(["run"]);
  expect(await report()).toMatch(/cost unknown[\s\S]*waiting for you[\s\S]*ralph task done 2/);

  await project.ralph(["run", "--worktree", "--no-auto-merge", "-p", "Tidy up"]);
  expect(await report()).toMatch(/Not merged\n.*loop-.*queued[\s\S]*ralph loops process/);
});

test("the global report puts those that need you first, and a broken project hides no other", async () => {
  const sandbox = useSandbox();
  const [fine, stuck, broken] = [
    scriptedLoop(sandbox, { name: "fine" }),
    scriptedLoop(sandbox, { name: "stuck", agent: "echo Which database?", loop: { max_attempts_per_task: 1 } }),
    scriptedLoop(sandbox, { name: "broken" }),
  ];
  expect(await fine.json(["report", "-g"])).toEqual([]);
  for (const project of [fine, stuck, broken]) await project.ralph(["run"]);
  broken.write({ ".ralph/ralph.toml": "[loop" });

  const { code, stdout, stderr } = await broken.ralph(["report", "-g"]);

  expect([code, stderr]).toEqual([0, expect.stringContaining(`Could not read ${broken.root}`)]);
  expect(stdout).toMatch(/^3 projects · 2 need you\n(.*(needs you|unreadable).*\n){2} +fine +all done +1 of 1 done/);
  expect(stdout).toContain("Which database?");
  expect(await fine.json(["report", "-g"])).toContainEqual({
    project: broken.root,
    error: expect.stringContaining("ralph.toml:1"),
  });
  expect(await broken.json(["report", "--project", "fine"])).toMatchObject({ progress: { done: 1, total: 1 } });
});

test("outside any project, it points to the report on all of them", async () => {
  const { next_steps } = await useSandbox().project({}, { git: false }).json(["report"]);
  expect(next_steps).toMatchObject([{ command: "ralph report -g" }, { command: "ralph init" }]);
});

test("the remedy for a bad key is in the report too, and in the run's summary once", async () => {
  const refusal = { type: "result", subtype: "success", is_error: true, api_error_status: 401, result: "Invalid key" };
  const project = createLoop({ format: "claude", agent: `echo '${JSON.stringify(refusal)}'; exit 1` });

  const { stdout } = await project.ralph(["run"]);

  const [, remedy] = /Next: (.*)/.exec(stdout);
  expect(stdout).not.toContain(`! ${remedy}`);
  expect((await project.ralph(["report"])).stdout).toContain(remedy);
});

test("a run that blocks a task points to its saved work, and a task's story tells its proof as good news", async () => {
  const tasks = "- [ ] A\n  - Verify: `test -f A.txt`\n- [ ] B\n  - Verify: `false`\n";
  const project = createLoop({ tasks, gates: ["true", "test -f never"], loop: { max_attempts_per_task: 1 } });

  const { stdout } = await project.ralph(["run"]);

  expect(stdout).toContain("Next: ralph unblock 2 --restore");
  expect(stdout).toContain("on a clean checkout. 1 red gate was left out.");
  expect((await project.ralph(["status", "1"])).stdout).toContain(
    "✓ fails, as it should, without the change: test -f A.txt",
  );
});
