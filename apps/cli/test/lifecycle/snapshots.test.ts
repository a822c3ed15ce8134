import { rmSync } from "node:fs";
import { createLoop, createProject, until } from "@ralph/testkit/project";
import { expect, test } from "vitest";

test("a snapshot changes nothing, and outlives git gc, git stash clear and git clean", async () => {
  const project = createProject({ "a.txt": "one\n" });
  project.write({ "a.txt": "staged\n" });
  project.git("add", "a.txt");
  project.write({ "a.txt": "unstaged\n", "new.txt": "new\n" });

  await project.ralph(["snapshot", "evening", "-d", "Before the night"]);

  expect(project.git("status", "--porcelain")).toBe("MM a.txt\n?? new.txt");
  expect(JSON.parse(project.read(".ralph/snapshots/evening/metadata.json"))).toMatchObject({
    name: "evening",
    description: "Before the night",
    git_commit: project.git("rev-parse", "HEAD"),
  });
  for (const line of [
    "stash -u",
    "stash clear",
    "commit --amend -m Other",
    "clean -fdx",
    "reflog expire --expire=now --all",
    "gc --prune=now",
  ]) {
    project.git(...line.split(" "));
  }
  expect((await project.ralph(["snapshot", "--list"])).stdout).toMatch(/evening .* main at \w{7} +Before the night/);

  expect((await project.ralph(["rollback", "evening", "--force"])).code).toBe(0);

  expect(project.git("log", "--format=%s")).toBe("Start");
  expect([project.git("show", ":a.txt"), project.read("a.txt"), project.read("new.txt")]).toEqual([
    "staged",
    "unstaged\n",
    "new\n",
  ]);
  expect((await project.ralph(["rollback", "evening"])).stdout).toContain("already as it was");
});

test("a rollback shows what it will change, and does nothing unasked", async () => {
  const project = createProject({ "a.txt": "one\n", "b.txt": "b\n" });
  await project.ralph(["snapshot", "s"]);
  project.write({ "a.txt": "two\n", "c.txt": "c\n" });
  project.git("rm", "-q", "b.txt");
  project.git("commit", "-qam", "Later");

  const { code, stdout, stderr } = await project.ralph(["rollback", "s"]);

  expect(stdout).toMatch(
    /Takes 1 commit off main\n +\w+ Later\n.*\n +change +a.txt\n +restore +b.txt\n +delete +c.txt/,
  );
  expect([code, stderr]).toEqual([1, expect.stringContaining("--yes")]);
  expect(await project.json(["rollback", "s", "--dry-run"])).toMatchObject({ rolled_back: false, undo: null });
  expect(project.read("a.txt")).toBe("two\n");
  expect(await project.json(["snapshot"])).toHaveLength(1);
});

test("the task list, the state and the unfinished work come back, where git ignores .ralph/ and the config is broken", async () => {
  const project = createLoop({
    tasks: ["A", "B"],
    files: { ".gitignore": ".ralph/\n", "a.txt": "a\n" },
    agent: "if [ $call = 1 ]; then echo half >> a.txt; echo half > half.txt; else finish; fi",
  });
  project.write({ "notes.txt": "mine\n" });
  await project.ralph(["step"]);
  await project.ralph(["snapshot", "half"]);
  const records = () => [".ralph/PRD.md", ".ralph/state.json", ".ralph/progress.md"].map(project.read);
  const [before, config] = [records(), project.read(".ralph/ralph.toml")];
  await project.ralph(["run"]);
  const after = records();
  project.write({ ".ralph/ralph.toml": "[loop" });

  const { undo } = await project.json(["rollback", "half", "--yes"]);

  expect(records()).toEqual(before);
  project.write({ ".ralph/ralph.toml": config });
  expect((await project.ralph(["step"])).code).toBe(0);
  expect(project.git("show", "--name-only", "--format=")).toBe("A.txt\na.txt\nhalf.txt");
  await project.ralph(["rollback", undo, "--yes"]);
  expect(records()).toEqual(after);
});

test("a snapshot taken in mid-iteration does not turn the agent's tick into a result", async () => {
  const project = createLoop({
    gates: ["test ! -f bad"],
    loop: { max_attempts_per_task: 1 },
    agent: `touch bad; tick; ralph rollback x --yes 2> "$RECORDS/said"; touch "$RECORDS/ticked"; await_release go`,
  });
  const run = project.start(["run"]);
  await until(() => project.exists(`${project.records}/ticked`));

  expect((await project.ralph(["snapshot", "mid"])).code).toBe(0);
  expect((await project.ralph(["rollback", "mid", "--yes"])).stderr).toContain("A loop is running");
  expect(project.read(`${project.records}/said`)).toContain("is for people");
  project.release("go");
  await run.finished;
  await project.ralph(["rollback", "mid", "--yes"]);

  expect(project.exists("bad")).toBe(true);
  expect((await project.json(["status"])).tasks).toMatchObject([{ status: "open" }]);
  expect((await project.ralph(["run"])).code).toBe(1);
  expect((await project.json(["status"])).tasks).toMatchObject([{ status: "blocked" }]);
});

test("after a crash, a rollback leaves nothing of the crashed run", async () => {
  const project = createLoop({
    agent: `if [ $call = 1 ]; then touch half.txt; tick; touch "$RECORDS/ticked"; await_release never; fi; finish`,
  });
  await project.ralph(["snapshot", "before"]);
  const run = project.start(["run"]);
  await until(() => project.exists(`${project.records}/ticked`));
  run.child.kill("SIGKILL");
  await run.finished;

  await project.ralph(["rollback", "before", "--yes"]);

  expect(project.exists(".ralph/state.json")).toBe(false);
  expect((await project.ralph(["run"])).code).toBe(0);
  expect(project.git("show", "--name-only", "--format=")).toBe(".ralph/PRD.md\nA.txt");
});

test("ignored files are neither deleted nor lost, whatever has happened to .gitignore", async () => {
  const project = createProject({ ".gitignore": ".env\n" });
  project.write({ ".env": "secret\n", "out/data": "old\n" });
  await project.ralph(["snapshot", "s"]);
  project.write({ ".gitignore": "out/\n", "out/data": "new\n" });

  const { undo } = await project.json(["rollback", "s", "--yes"]);
  expect([project.read(".env"), project.read("out/data")]).toEqual(["secret\n", "old\n"]);

  await project.ralph(["rollback", undo, "--yes"]);
  expect([project.read(".env"), project.read("out/data")]).toEqual(["secret\n", "new\n"]);
});

test("line ends that git converts leave no file looking modified, and a file that git does not watch is saved", async () => {
  const project = createProject({ ".gitattributes": "* text=auto\n", "a.txt": "one\r\n", "local.conf": "shared\n" });
  project.git("update-index", "--assume-unchanged", "local.conf");
  project.write({ "local.conf": "mine\r\n" });
  await project.ralph(["snapshot", "s"]);
  project.write({ "a.txt": "other\n", "local.conf": "the agent's\n" });

  await project.ralph(["rollback", "s", "--yes"]);

  expect([project.git("status", "--porcelain"), project.read("local.conf")]).toEqual(["", "mine\r\n"]);
});

test("bad names, a half-done merge and a branch in another worktree are refused with the reason", async () => {
  const project = createProject();
  await project.ralph(["snapshot", "s"]);
  const refusal = async (...args: string[]) => (await project.ralph(args)).stderr;

  expect(await refusal("snapshot", "../x")).toContain("no name for a snapshot");
  expect(await refusal("snapshot", "S")).toContain("already a snapshot named s");
  expect(await refusal("rollback", "t", "--yes")).toContain("The snapshots are: s");
  project.write({ ".git/MERGE_HEAD": project.git("rev-parse", "HEAD") });
  expect(await refusal("rollback", "s", "--yes")).toContain("git merge --abort");
  rmSync(project.path(".git/MERGE_HEAD"));
  project.git("switch", "-qc", "other");
  project.git("worktree", "add", "-q", "../second", "main");
  expect(await refusal("rollback", "s", "--yes")).toContain("main is checked out in");

  await project.ralph(["snapshot", "--delete", "s"]);
  expect([project.git("for-each-ref", "refs/ralph"), project.exists(".ralph/snapshots/s")]).toEqual(["", false]);
});

test("ralph-gold's snapshots are listed, and refused with the reason", async () => {
  const entry = { name: "old", timestamp: "2026-01-20T12:00:00+00:00", git_stash_ref: "stash@{0}", description: null };
  const project = createProject({ ".ralph/state.json": JSON.stringify({ snapshots: [entry] }) });

  expect((await project.ralph(["snapshot", "--list"])).stdout).toMatch(/old +2026-01-20.*ralph-gold's/);
  expect(await project.ralph(["rollback", "old", "--force"])).toMatchObject({
    code: 1,
    stderr: expect.stringContaining("git stash list"),
  });
});
