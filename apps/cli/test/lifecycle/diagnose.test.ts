import { truncateSync } from "node:fs";
import { createLoop, createProject, until } from "@ralph/testkit/project";
import type { Project } from "@ralph/testkit/sandbox";
import { expect, test } from "vitest";

/** Each problem as "area level: message ↳ hint". How full the test machine's disk is does not count. */
async function problems(project: Project, ...flags: string[]): Promise<string[]> {
  const { checks } = await project.json(["diagnose", ...flags]);
  return (checks as Record<string, string>[])
    .filter(({ level, message }) => level !== "ok" && !message?.includes("nearly full"))
    .map(({ area, level, message, hint }) => `${area} ${level}: ${message} ↳ ${hint}`);
}

const matching = (...patterns: RegExp[]) => patterns.map((pattern) => expect.stringMatching(pattern));

test("a sound project has no problem, before and after a run, and its own agent is never started", async () => {
  const project = createLoop();

  expect(await problems(project, "--test-gates")).toEqual([]);
  expect([project.calls(), project.git("status", "--porcelain", "--ignored")]).toEqual([[], ""]);
  await project.ralph(["run"]);

  expect(await problems(project)).toEqual([]);
  expect(await project.ralph(["doctor"])).toMatchObject({
    code: 0,
    stdout: expect.stringMatching(/tasks +✓ .*1 of 1 task done/),
  });
});

test("one fault hides no other", async () => {
  const project = createProject(
    {
      ".ralph/ralph.toml": "[loop]\nmax_iteratons = 5\n",
      ".ralph/permissions.json": "{",
      "PRD.md": "- [ ] A\n  - Depends on: 1\n",
      ".ralph/state.json": '{"iteration": ',
    },
    { git: false },
  );

  expect(await problems(project)).toEqual(
    matching(
      /^git error.*git init/,
      /^config error.*ralph.toml:2.*Did you mean.*max_iterations/s,
      /^config error.*permissions.json/,
      /^tasks error: PRD.md:/,
      /^state error.*corrupt/,
    ),
  );
  expect((await project.ralph(["diagnose"])).code).toBe(1);
});

test("agents are found with their versions, and gates are run on request", async () => {
  const project = createLoop({
    loop: { agent: "claude", fallback_agents: ["codex", "gemini"] },
    gates: ["true", "echo 'Error: 2 is not 3'; false", "no-such-tool"],
    files: { ".ralph/permissions.json": "{" },
  });
  const { bin } = project.sandbox;
  project.write({
    [`${bin}/claude`]: "#!/bin/sh\necho '9.8.7 (Claude Code)'\n",
    [`${bin}/codex`]: "#!/bin/sh\necho broken; exit 1\n",
  });

  const { stdout } = await project.ralph(["diagnose"]);
  expect(stdout).toContain("✓ claude 9.8.7");
  expect(stdout).not.toContain("cannot start");
  expect(await problems(project, "--test-gates")).toEqual(
    matching(
      /^config error.*permissions.json/,
      /codex --version failed: broken/,
      /"gemini" cannot be started/,
      /failed: Error: 2 is not 3/,
      /no-such-tool` cannot start/,
    ),
  );
});

test("a gate whose pipe hides a failed test is red, as in a run", async () => {
  const files = { "a.test.js": 'require("node:test")("sum", () => { throw new Error("wrong"); });' };
  const project = createLoop({ gates: ["node --test | grep '^#'"], files });

  expect(await problems(project, "--test-gates")).toEqual(matching(/node --test.* failed/));
});

test("a gate that never ends is named", async () => {
  const project = createLoop({ gates: ["sleep 600"], config: "timeout_seconds = 0.2" });

  expect(await problems(project, "--test-gates")).toEqual(matching(/sleep 600` timed out.*watch mode/));
});

test("the state is held against the list and git", async () => {
  const project = createLoop({
    tasks: ["A", "B", "C"],
    gates: ["test ! -f C.txt"],
    loop: { max_attempts_per_task: 1 },
  });
  await project.ralph(["run"]);
  project.git("reset", "-q", "--soft", "HEAD~2");
  project.git("branch", "-D", "ralph/blocked/3");
  project.write({ ".ralph/PRD.md": project.read(".ralph/PRD.md").replace("[x] B", "[ ] B") });

  expect(await problems(project)).toEqual(
    matching(
      /^git warning.*uncommitted changes in A.txt/,
      /Task 3 is blocked.*ralph unblock 3/,
      /behind the list.*task 2/,
      /not on this branch: task 1 /,
      /ralph\/blocked\/3.*is gone/,
    ),
  );
});

test("--fix fixes what a crash left, and the next run still carries on", async () => {
  const project = createLoop({
    agent: `if [ $call = 1 ]; then touch half.txt; tick; touch "$RECORDS/ticked"; await_release never; fi; finish`,
  });
  const run = project.start(["run"]);
  await until(() => project.exists(`${project.records}/ticked`));
  expect(await problems(project, "--fix", "--test-gates")).toEqual(matching(/gates were not run/));
  run.child.kill("SIGKILL");
  await run.finished;
  project.write({ ".git/index.lock": "", ".ralph/state.json": "{" });

  expect(await problems(project, "--fix")).toEqual(
    matching(
      /^state fixed.*corrupt/,
      /^state warning.*did not end cleanly/,
      /^locks fixed.*\(primary\)/,
      /^locks fixed.*checkout.lockdir/,
      /^locks fixed.*index.lock/,
    ),
  );

  expect((await project.ralph(["run"])).code).toBe(0);
  expect(project.git("show", "--name-only", "--format=")).toContain("half.txt");
});

test("leftover worktrees and large logs are named, and never removed", async () => {
  const project = createLoop();
  project.git("worktree", "add", "-q", "-b", "ralph/loop-1-abcd", ".worktrees/loop-1-abcd");
  project.git("worktree", "add", "-q", "-b", "mine", ".worktrees/mine");
  project.write({ ".ralph/worktrees/stray/work.txt": "work\n", ".ralph/logs/big.log": "" });
  truncateSync(project.path(".ralph/logs/big.log"), 2 ** 31);

  expect(await problems(project, "--fix")).toEqual(
    matching(
      /^git fixed.*does not ignore/,
      /ralph loops discard loop-1-abcd/,
      /stray is no worktree/,
      /logs alone takes 2 GB.*ralph clean/,
    ),
  );
  expect([".worktrees/loop-1-abcd", ".ralph/worktrees/stray", ".ralph/logs/big.log"].every(project.exists)).toBe(true);
});
