import { rmSync, symlinkSync } from "node:fs";
import { announceLoop, writeLiveStatus } from "@ralph/core/loops/presence";
import { resolveWorkspace } from "@ralph/core/workspace";
import { createProject, useSandbox } from "@ralph/testkit/project";
import stringWidth from "string-width";
import { expect, test } from "vitest";
import {
  addWorktree,
  bystander,
  isRunning,
  jsonl,
  knownProject,
  minutesAgo,
  onTerminal,
  queueFile,
  registryFile,
  requireTerminal,
  snapshot,
} from "./state.ts";

const QUEUE = queueFile(
  ["loop-def456", { type: "queued", prompt: "Fix login bug" }],
  ["loop-def456", { type: "needs_review", reason: "conflict in src/auth.ts line 42" }],
  ["loop-done", { type: "queued", prompt: "Old work" }],
  ["loop-done", { type: "merged", commit: "0123456789abcdef" }],
);

test("the local table has ages, whole worktree paths and the reason for a failed merge", async () => {
  const project = await knownProject(useSandbox(), "app", QUEUE);
  const worktree_path = addWorktree(project, "loop-abc123");
  project.write(
    registryFile({ id: "loop-abc123", pid: 0, started: minutesAgo(60 * 49), prompt: "Add\na cache", worktree_path }),
  );
  addWorktree(project, "task-7", ".ralph/worktrees/7");
  addWorktree(project, "blocked/3", "../not-a-loop");
  const before = snapshot(project.root);

  expect((await project.ralph(["loops"])).all.split("\n")).toEqual([
    "ID           STATUS        AGE  LOCATION                PROMPT",
    "─".repeat(69),
    "loop-abc123  stale         2d   .worktrees/loop-abc123  Add a cache",
    "loop-def456  needs-review  2h   -                       Fix login bug",
    "  ↳ Merge failed: conflict in src/auth.ts line 42",
    "task-7       orphan        -    .ralph/worktrees/7",
    "",
  ]);
  expect(await project.json(["loops", "list", "--all"])).toMatchObject([
    { id: "loop-abc123", status: "stale", age: "2d", project: project.root },
    { id: "loop-def456", failure_reason: "conflict in src/auth.ts line 42" },
    { id: "loop-done", status: "merged", location: "0123456" },
    { id: "task-7" },
  ]);
  expect(snapshot(project.root)).toEqual(before);
});

test("with nothing to list, JSON is an empty array and no file is made", async () => {
  const project = createProject();
  for (const args of [
    "loops",
    "loops -g",
    "events",
    "events -g",
    "projects",
    "tools memory list",
    "tools memory search x -g",
  ]) {
    expect((await project.ralph([...args.split(" "), "--format", "json"])).all).toBe("[]\n");
  }
  expect([project.exists(".ralph"), project.exists("../home/.ralph")]).toEqual([false, false]);
});

test("broken, unreadable and vanished projects each get a warning, and the rest are shown", async () => {
  const sandbox = useSandbox();
  const broken = await knownProject(sandbox, "broken", { ".ralph/loops.json": "{", ".ralph/merge-queue.jsonl/x": "" });
  const unreadable = await knownProject(sandbox, "unreadable");
  const gone = await knownProject(sandbox, "gone");
  const good = await knownProject(sandbox, "good", QUEUE);
  symlinkSync(".ralph", unreadable.path(".ralph"));
  rmSync(gone.root, { recursive: true });

  const { code, stdout, stderr } = await good.ralph(["loops", "-g"]);

  expect(code).toBe(0);
  expect(stdout).toBe(`${good.root}
  loop-def456  needs-review  2h  Fix login bug
    ↳ Merge failed: conflict in src/auth.ts line 42

1 project · 1 loop (1 needs-review)
`);
  expect(stderr.trim().split("\n")).toEqual([
    expect.stringContaining(`${gone.root} has vanished`),
    expect.stringContaining(broken.path(".ralph/loops.json")),
    expect.stringContaining(broken.path(".ralph/merge-queue.jsonl")),
    expect.stringContaining(`Could not read ${unreadable.root}`),
  ]);
  for (const args of ["events -g", "tools memory list -g", "clean -g --dry-run", "loops prune -g"]) {
    expect(await good.ralph(args.split(" "))).toMatchObject({
      code: 0,
      stderr: expect.stringContaining(unreadable.root),
    });
  }
});

test("on a terminal, wide characters line up and fit, and escape sequences are dropped", async (context) => {
  const steps = ["登录-修复", "🚀-ship", "plain"].map((id) => [
    id,
    { type: "queued", prompt: `\x1b[2J${"修复🎉 ".repeat(30)}` },
  ]);
  const project = createProject(queueFile(...steps));
  const { stdout } = await onTerminal(project, requireTerminal(context), "loops").finished;
  const rows = stdout.trimEnd().split("\r\n").slice(2);
  expect(stdout).not.toContain("\x1b");
  expect(rows.map((row) => stringWidth(row.slice(0, row.indexOf("queued"))))).toEqual([11, 11, 11]);
  expect(Math.max(...stdout.split("\r\n").map((row) => stringWidth(row)))).toBe(60);
});

test("on a narrow terminal a worktree's path stays whole, and the prompt moves below it", async (context) => {
  const project = createProject(queueFile(["loop-def456", { type: "queued", prompt: "Fix login bug" }]));
  addWorktree(project, "loop-def456");

  const { stdout } = await onTerminal(project, requireTerminal(context), "loops").finished;

  expect(stdout.trimEnd().split("\r\n").slice(2)).toEqual([
    "loop-def456  queued  2h   .worktrees/loop-def456",
    "  Fix login bug",
  ]);
});

test("a loop on a task list is shown with the task in hand", async () => {
  const project = createProject();
  const task = { id: "3", title: "Add login" };
  await announceLoop(resolveWorkspace(project.root), { id: "one", prompt: "Tasks in PRD.md" });
  writeLiveStatus(project.root, "one", { task, iteration: 2, activity: "", waitingUntil: null, logFile: null });

  expect((await project.ralph(["loops"])).stdout).toContain("(in-place)  Task 3: Add login\n");
});

test("a loop that waits for a usage limit says until when, and still counts as running", async () => {
  const project = createProject();
  const waitingUntil = minutesAgo(-30);
  await announceLoop(resolveWorkspace(project.root), { id: "one", prompt: "Add login" });
  writeLiveStatus(project.root, "one", { task: null, iteration: 2, activity: "waiting", waitingUntil, logFile: null });
  expect((await project.ralph(["loops"])).stdout).toContain(`↳ waiting until ${waitingUntil.slice(11, 16)}`);
  expect(await project.json(["loops"])).toMatchObject([
    { id: "(primary)", loop_id: "one", status: "running", waiting_until: waitingUntil },
  ]);
});

test("a pid from ralph-orchestrator counts only if the process is old enough and a lock claims it", async () => {
  const project = createProject();
  const other = bystander(project);
  const statusWith = async (started, lock) => {
    project.write({
      ...registryFile({ id: "calm-otter", pid: other.pid, started, prompt: "" }),
      ".ralph/loop.lock": lock,
    });
    return (await project.json(["loops"])).at(-1).status;
  };
  const claim = JSON.stringify({ pid: other.pid, started: minutesAgo(60), prompt: "" });

  expect(await statusWith(minutesAgo(0), claim)).toBe("running");
  expect(await statusWith(minutesAgo(-60), claim)).toBe("stale");
  expect(await statusWith(minutesAgo(60), claim)).toBe("stale");
  expect(await statusWith(minutesAgo(0), "")).toBe("stale");
  expect(await project.ralph(["loops", "stop", "calm", "--force"])).toMatchObject({ code: 1 });
  expect(isRunning(other)).toBe(true);
});

test("the lock that ralph-orchestrator leaves after an orderly end is no stale loop", async () => {
  const step = (kind) => ({ ts: minutesAgo(5), type: { kind } });
  const project = createProject({
    ".ralph/loop.lock": JSON.stringify({ pid: 0, started: minutesAgo(5), prompt: "" }),
    ".ralph/history.jsonl": jsonl(step("loop_started")),
  });
  expect(await project.json(["loops"])).toMatchObject([{ id: "(primary)", status: "stale" }]);
  project.write({ ".ralph/history.jsonl": jsonl(step("loop_started"), step("loop_completed")) });
  expect(await project.json(["loops"])).toEqual([]);
});
