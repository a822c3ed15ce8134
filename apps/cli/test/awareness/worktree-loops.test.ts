import { rmSync } from "node:fs";
import { createProject, until, useSandbox } from "@ralph/testkit/project";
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

test("like ids in two projects: the local one wins, a longer prefix or --project decides elsewhere", async () => {
  const sandbox = useSandbox();
  const [api, web, other] = await Promise.all(["api", "web", "other"].map((name) => knownProject(sandbox, name)));
  addWorktree(api, "loop-1708300800-a1b2");
  addWorktree(web, "loop-1708300800-c3d4");
  const projectOf = async (from, ...args) => (await from.json(["loops", "diff", ...args])).project;

  expect(await projectOf(api, "loop-1708300800")).toBe(api.root);
  expect(await projectOf(api, "loop-1708300800-c")).toBe(web.root);
  expect(await projectOf(other, "loop-1708300800", "--project", "web")).toBe(web.root);
  for (const result of [
    await other.ralph(["loops", "diff", "loop-17"]),
    await api.ralph(["loops", "diff", "loop-17", "-g"]),
  ]) {
    expect(result.code).toBe(1);
    for (const part of ["--project", `a1b2  orphan  ${api.root}`, `c3d4  orphan  ${web.root}`]) {
      expect(result.stderr).toContain(part);
    }
  }
  expect(await other.ralph(["loops", "diff", "loop-1708300800-c", "--project", "api"])).toMatchObject({ code: 1 });
});

test("diff shows the loop's committed and uncommitted work, and not what main did since", async () => {
  const project = createProject();
  addWorktree(project, "one");
  project.write({ ".worktrees/one/draft.txt": "draft\n", "later.txt": "main\n" });
  project.git("add", "later.txt");
  project.git("commit", "-qm", "Later");

  expect((await project.json(["loops", "diff", "one"])).files).toEqual([
    { path: "committed.txt", added: 1, removed: 0 },
    { path: "draft.txt", added: 1, removed: 0 },
  ]);
  expect((await project.ralph(["loops", "diff", "one", "--stat"])).stdout).toContain("2 files changed");
  expect(project.git("-C", ".worktrees/one", "status", "--short")).toBe("?? draft.txt");

  project.git("worktree", "remove", "--force", ".worktrees/one");
  expect((await project.ralph(["loops", "diff", "one"])).stdout).toContain("+work of one");
});

test("attach opens the user's shell in the worktree, and gives its status", async () => {
  const project = createProject();
  const worktree = addWorktree(project, "one");
  const result = await project.ralph(["loops", "attach", "one"], { stdin: "pwd -P; exit 7", env: { SHELL: "sh" } });
  expect(result).toMatchObject({ code: 7, stdout: expect.stringContaining(`\n${worktree}\n`) });
});

test("discard asks first, and the command that it prints brings all the work back", async () => {
  const project = createProject();
  addWorktree(project, "one");
  project.write({ ".worktrees/one/draft.txt": "draft\n", ...queueFile(["one", { type: "queued", prompt: "Work" }]) });

  const refused = await project.ralph(["loops", "discard", "one"], { stdin: "open" });
  expect(refused).toMatchObject({ code: 1, stderr: expect.stringContaining("--yes") });
  expect(project.exists(".worktrees/one/draft.txt")).toBe(true);

  const { stdout } = await project.ralph(["loops", "discard", "one", "--yes"]);
  expect([project.exists(".worktrees/one"), project.git("branch", "--list", "ralph/*")]).toEqual([false, ""]);
  expect(await project.json(["loops", "--all"])).toMatchObject([{ id: "one", status: "discarded" }]);
  expect((await project.json(["loops", "history", "one"])).map(({ type }) => type.kind)).toContain("discarded");

  await project.spawn(["sh", "-c", stdout.trim().split("\n").at(-1)]).finished;
  expect(project.git("ls-tree", "--name-only", "ralph/one")).toBe("committed.txt\ndraft.txt");
});

test("on a terminal, discard goes by the answer", async (context) => {
  const project = createProject();
  addWorktree(project, "one");
  for (const [answer, stays] of [
    ["\r", true],
    ["y", false],
  ]) {
    const asking = onTerminal(project, requireTerminal(context), "loops discard one");
    await until(() => asking.output().includes("Yes"));
    asking.child.stdin.write(answer);
    await asking.finished;
    expect(project.exists(".worktrees/one")).toBe(stays);
  }
});

test("a second discard of one id keeps the first one's work, also where the folder is gone", async () => {
  const project = createProject();
  for (const ref of ["refs/ralph/discarded/one", "refs/ralph/discarded/one-2"]) {
    rmSync(addWorktree(project, "one"), { recursive: true });
    expect((await project.json(["loops", "discard", "one", "-y"])).saved).toEqual([ref]);
  }
});

test("discard saves a branch that its detached worktree has left behind", async () => {
  const project = createProject();
  const worktree = addWorktree(project, "one");
  const tip = project.git("rev-parse", "ralph/one");
  project.git("-C", worktree, "checkout", "-q", "--detach", "main");
  const { saved } = await project.json(["loops", "discard", "one", "-y"]);
  expect(saved.map((ref) => project.git("rev-parse", ref))).toContain(tip);
});

test("discard refuses a worktree that holds a repository of its own", async () => {
  const project = createProject();
  project.git("init", "-q", `${addWorktree(project, "one")}/vendor`);
  project.git("-C", ".worktrees/one/vendor", "commit", "-q", "--allow-empty", "-m", "Only here");
  expect((await project.ralph(["loops", "discard", "one", "-y"])).stderr).toContain("vendor/ is a repository");
  expect(project.exists(".worktrees/one/vendor")).toBe(true);
});

test("a registry that points at another project leads to no write, delete or signal there", async () => {
  const sandbox = useSandbox();
  const [project, victim] = [sandbox.project(), sandbox.project({}, { name: "victim" })];
  const other = bystander(victim);
  const record = { pid: other.pid, started: minutesAgo(0), prompt: "" };
  victim.write({ ".ralph/loop.lock": JSON.stringify(record) });
  project.write(registryFile({ ...record, id: "calm-otter", worktree_path: victim.root, workspace: victim.root }));
  const before = snapshot(victim.root);

  for (const args of [
    "loops stop calm",
    "loops stop calm --force",
    "loops discard calm -y",
    "loops attach calm",
    "emit a --loop calm",
  ]) {
    expect(await project.ralph(args.split(" ")), args).toMatchObject({ code: 1 });
  }
  expect(snapshot(victim.root)).toEqual(before);
  expect(isRunning(other)).toBe(true);
});

test("a worktree loop of ralph-orchestrator is read, steered and stopped in its own way", async () => {
  const project = createProject();
  const worktree_path = addWorktree(project, "calm-otter");
  const loop = bystander(project);
  const record = { pid: loop.pid, started: minutesAgo(0), prompt: "Add a cache" };
  project.write({
    ...registryFile({ ...record, id: "calm-otter", worktree_path }, { id: "old", pid: 0 }),
    [`${worktree_path}/.ralph/loop.lock`]: JSON.stringify(record),
    [`${worktree_path}/.ralph/current-events`]: ".ralph/events-20260301-100000.jsonl",
    [`${worktree_path}/.ralph/history.jsonl`]: jsonl({ ts: minutesAgo(0), type: { kind: "loop_started" } }),
  });

  await project.ralph(["emit", "human.guidance", "Use Redis"]);
  expect(project.read(`${worktree_path}/.ralph/events-20260301-100000.jsonl`)).toContain("Use Redis");
  expect(await project.json(["events"])).toMatchObject([{ loop_id: "calm-otter", payload: "Use Redis" }]);
  expect((await project.ralph(["loops", "logs", "calm"])).stdout).toContain("human.guidance  Use Redis");
  expect((await project.ralph(["loops", "history", "calm"])).stdout).toContain("loop_started");
  expect((await project.ralph(["tools", "memory", "add", "x"])).stderr).toContain("is busy");
  expect((await project.json(["loops", "prune"])).pruned).toEqual([]);

  expect(await project.json(["loops", "stop", "calm"])).toMatchObject({ outcome: "requested" });
  expect([project.exists(`${worktree_path}/.ralph/stop-requested`), isRunning(loop)]).toEqual([true, true]);
  expect(await project.json(["loops", "stop", "calm", "--force"])).toMatchObject({ outcome: "killed" });
  expect((await loop.finished).signal).toBe("SIGKILL");
  expect(await project.json(["loops", "prune"])).toMatchObject({ orphans: [{ id: "calm-otter" }] });
  expect(project.exists(worktree_path)).toBe(true);
});
