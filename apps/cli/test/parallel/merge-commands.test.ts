import { symlinkSync } from "node:fs";
import { createLoop, createProject, until } from "@ralph/testkit/project";
import type { Project } from "@ralph/testkit/sandbox";
import { expect, test } from "vitest";
import {
  expectCleanCheckout,
  expectNothingLeft,
  onlyLoop,
  queueSteps,
  ralphBranches,
  ralphExits,
  statuses,
  untilCalls,
} from "./scenes.ts";

const BY_HAND = ["run", "--parallel", "--no-auto-merge"];

test("--no-auto-merge leaves branches for diff, merge and process, from any folder", async () => {
  const project = createLoop({ tasks: ["A", "B", "C"] });
  expect(await ralphExits(1, project, BY_HAND)).toContain("3 branches wait to be merged");
  await ralphExits(1, project, BY_HAND);
  expect(project.calls()).toHaveLength(3);
  expect(await statuses(project)).toEqual({ A: "open", B: "open", C: "open" });
  expect((await project.json(["loops", "diff", "task-2"])).files).toMatchObject([{ path: "B.txt" }]);
  expect(await ralphExits(1, project, ["loops", "retry", "task-2"])).toContain("no failed merge");

  const merged = await project.json(["loops", "merge", "task-2"], { cwd: project.sandbox.dir });
  expect(merged).toMatchObject({ status: "merged", commit: project.git("rev-parse", "main"), project: project.root });
  expect(await statuses(project)).toEqual({ A: "open", B: "done", C: "open" });
  expect(await ralphExits(0, project, ["loops", "merge", merged.id])).toContain("is merged as");

  expect(await project.json(["loops", "process"])).toMatchObject([{ status: "merged" }, { status: "merged" }]);
  expect(await project.json(["loops", "process"])).toEqual([]);
  expect(await statuses(project)).toEqual({ A: "done", B: "done", C: "done" });
  expectCleanCheckout(project);
  expectNothingLeft(project);
});

test("a worktree loop that merges by hand builds task on task, and a half-done one stays out", async () => {
  const project = createLoop({
    tasks: "- [ ] A\n- [ ] B\n  - Depends on: 1\n- [ ] C\n",
    agent: "case $task in B) cp A.txt B.saw; finish;; C) echo half > C.half;; *) finish;; esac",
  });
  await ralphExits(2, project, ["run", "--worktree", "--no-auto-merge", "--max-iterations", "3"]);
  expect(await onlyLoop(project)).toMatchObject({ status: "queued", prompt: "A; B" });

  await ralphExits(0, project, ["loops", "process"]);

  expect(await statuses(project)).toEqual({ A: "done", B: "done", C: "open" });
  expect(project.git("ls-files", ":!.ralph")).toBe("A.txt\nB.saw\nB.txt");
  expect(project.git("show", "ralph/blocked/3:C.half")).toBe("half");
});

test("beside a running loop, merge queues the branch and that loop lands it", async () => {
  const project = createLoop({ tasks: ["A", "B"], agent: '[ "$task" = A ] || await_release B; finish' });
  await ralphExits(1, project, [...BY_HAND, "--task-id", "1"]);
  const run = project.start(["run"]);
  await untilCalls(project, 2);

  expect(await ralphExits(0, project, ["loops", "merge", "task-1"])).toContain("lands between the iterations");
  expect(project.exists("A.txt")).toBe(false);
  project.release("B");

  expect((await run.finished).code, run.output()).toBe(0);
  expect(project.built()).toEqual(["A", "B"]);
  expectNothingLeft(project);
});

test("a running loop is not merged; discard stops it, keeps its work, and frees its task", async () => {
  const project = createLoop({
    agent: 'echo draft > draft.txt; [ "$call" != 1 ] || { mkdir "$RECORDS/drafted"; await_release never; }; finish',
  });
  const run = project.start(["run", "--worktree"]);
  await until(() => project.exists(`${project.records}/drafted`));
  const { id } = await onlyLoop(project);
  expect(await ralphExits(1, project, ["loops", "merge", id])).toContain("still running");

  const { saved } = await project.json(["loops", "discard", "-y", id]);

  expect((await run.finished).code).toBe(1);
  expect(project.git("show", `${saved[0]}:draft.txt`)).toBe("draft");
  expectNothingLeft(project);
  await ralphExits(0, project, ["run"]);
});

test("a discarded branch's task is open at once, and the branch can be brought back and merged", async () => {
  const project = createLoop();
  await ralphExits(1, project, BY_HAND);
  const { id } = await onlyLoop(project);

  const { saved } = await project.json(["loops", "discard", "-y", id]);
  expect(await project.json(["status"])).toMatchObject({
    next: { title: "A" },
    tasks: [{ status: "open", reason: null }],
  });

  project.git("branch", `ralph/${id}`, saved[0]);
  await ralphExits(0, project, ["loops", "merge", id]);
  expect(project.read("A.txt")).toBe("A\n");
  expectNothingLeft(project);
});

test("a branch that the user renamed leaves the queue, and its worktree is theirs", async () => {
  const project = createLoop();
  await ralphExits(1, project, BY_HAND);
  const { id, location } = await onlyLoop(project);
  project.git("branch", "-m", `ralph/${id}`, "mine");
  project.write({ [`${location}/idea.txt`]: "idea\n" });

  await ralphExits(0, project, ["run", "--parallel"]);

  expect(project.read(`${location}/idea.txt`)).toBe("idea\n");
  expect(await project.json(["loops", "list"])).toEqual([]);
});

/** As ralph-orchestrator leaves a finished loop: a worktree, a link to the memories committed, and a queue entry. */
function leaveForeignLoop(project: Project, id: string, files: Record<string, string>) {
  const dir = `.worktrees/${id}`;
  project.git("worktree", "add", "-q", "-b", `ralph/${id}`, dir);
  for (const [file, text] of Object.entries(files)) project.write({ [`${dir}/${file}`]: text });
  project.write({ [`${dir}/.ralph/agent/scratchpad.md`]: "scratch\n" });
  symlinkSync(project.path(".ralph/agent/memories.md"), project.path(`${dir}/.ralph/agent/memories.md`));
  project.git("-C", dir, "add", "-A");
  project.git("-C", dir, "commit", "-qm", `Work of ${id}`);
}

test("merges what ralph-orchestrator left, with no agent installed", async () => {
  const project = createProject({ ".gitignore": ".worktrees/\n", "shared.txt": "old\n" });
  leaveForeignLoop(project, "calm-otter", { "shared.txt": "otter\n" });
  leaveForeignLoop(project, "bold-fox", { "shared.txt": "fox\n" });
  leaveForeignLoop(project, "bare-elk", { "elk.txt": "elk\n" });
  project.git("worktree", "remove", ".worktrees/bare-elk");
  const line = (id: string, event: object) => `${JSON.stringify({ ts: "2026-03-01T10:00:00Z", loop_id: id, event })}\n`;
  project.write({
    ".ralph/agent/memories.md": "# Memories\n",
    ".ralph/merge-queue.jsonl":
      line("calm-otter", { type: "queued", prompt: "Add a cache" }) +
      line("calm-otter", { type: "merging", pid: 2 ** 30 }) +
      line("bold-fox", { type: "queued", prompt: "Add a log" }) +
      line("long-gone", { type: "queued", prompt: "Lost" }),
  });

  expect(await project.json(["loops", "process"])).toMatchObject([
    { id: "calm-otter", status: "merged" },
    {
      id: "bold-fox",
      status: "needs-review",
      reason: expect.stringMatching(/^conflict in shared.txt line 1 \(not fixed: /),
    },
    { id: "long-gone", status: "discarded", reason: "the branch ralph/long-gone is gone" },
  ]);
  await ralphExits(0, project, ["loops", "merge", "bare-elk"]);

  expect(project.git("log", "--first-parent", "--format=%s")).toBe(
    'Merge "ralph/bare-elk" into main\nMerge "Add a cache" into main\nStart',
  );
  expect(project.git("ls-files")).toBe(".gitignore\nelk.txt\nshared.txt");
  expect(project.read(".ralph/agent/memories.md")).toBe("# Memories\n");
  expect(ralphBranches(project)).toEqual(["ralph/bold-fox"]);
  expect(queueSteps(project).at(-1)).toBe("merged");
});

test("a branch whose target was renamed needs review, and a retry merges it into the new name", async () => {
  const project = createLoop();
  await ralphExits(1, project, BY_HAND);
  project.git("branch", "-m", "trunk");

  expect(await ralphExits(1, project, ["loops", "process"])).toContain("its target main is gone");
  await ralphExits(0, project, ["loops", "retry", "task-1"]);

  expect(project.git("show", "trunk:A.txt")).toBe("A");
});

test("status follows a prompt that runs in a worktree, and the run's JSON has its own end", async () => {
  const project = createLoop({ tasks: null, agent: "echo $call > $call.txt; echo LOOP_COMPLETE" });
  await ralphExits(0, project, ["run", "-p", "first"]);

  const run = await project.json(["run", "--worktree", "--no-auto-merge", "-p", "second"]);

  expect(run).toMatchObject({ exit_code: 1, last_run: { reason: "awaiting_merge", ended_at: expect.any(String) } });
  expect((await project.json(["status"])).tasks).toMatchObject([{ title: "second", status: "open" }]);
});
