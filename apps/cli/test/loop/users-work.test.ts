import { renameSync } from "node:fs";
import { createLoop, until } from "@ralph/testkit/project";
import { describe, expect, test } from "vitest";

const BLOCKS = { gates: ["test ! -e A.txt"], loop: { max_attempts_per_task: 1 } };
const keptCopy = (project, run) => project.read(run.stdout.match(/\.git\/ralph\/undone\/\S+(?=\.\s)/)[0]);
const history = (project, ref) => project.git("log", "--name-only", "--format=", ref);

describe("an untracked file", () => {
  test("stays off a blocked task's branch", async () => {
    const project = createLoop({ ...BLOCKS, agent: "finish; git add -A; git commit -qm Mine" });
    project.write({ "notes.txt": "private" });

    await project.ralph(["run"]);

    expect(history(project, "ralph/blocked/1")).not.toContain("notes.txt");
    expect((await project.ralph(["unblock", "1", "--restore"])).code).toBe(0);
  });

  test("is in no commit, though the agent took it out again itself", async () => {
    const project = createLoop({
      agent: "finish; git add -A; git commit -qm One; git rm -q --cached notes.txt; git commit -qm Two",
    });
    project.write({ "notes.txt": "private" });

    await project.ralph(["run"]);

    expect(history(project, "HEAD")).not.toContain("notes.txt");
  });

  test("is not committed because its folder was moved", async () => {
    const project = createLoop({ files: { "src/a.js": "a" }, agent: "git mv src lib; tick" });
    project.write({ "src/notes.txt": "private" });

    await project.ralph(["run"]);

    expect(project.git("ls-files", ":!.ralph")).toBe("lib/a.js");
  });

  test.each([
    ["is overwritten", "echo theirs > docs/notes.txt"],
    ["has a file put in its folder's place", "rm -r docs; echo theirs > docs"],
  ])("that %s has a copy kept", async (_, edit) => {
    const project = createLoop({ agent: `${edit}; tick` });
    project.write({ "docs/notes.txt": "mine" });

    const run = await project.ralph(["run"]);

    expect([run.code, keptCopy(project, run)]).toEqual([0, "mine"]);
  });

  test("that is too large to copy is named when it is deleted", async () => {
    const project = createLoop({ agent: "rm big.bin; finish" });
    project.write({ "big.bin": "x".repeat(21 * 2 ** 20) });

    expect((await project.ralph(["run"])).stdout).toContain("The agent deleted big.bin");
  });

  test("comes back with auto_commit off too", async () => {
    const project = createLoop({ config: "[git]\nauto_commit = false", agent: "rm notes.txt; finish" });
    project.write({ "notes.txt": "mine" });

    await project.ralph(["run"]);

    expect(project.read("notes.txt")).toBe("mine");
  });
});

describe("uncommitted edits to Ralph's files", () => {
  const FEEDBACK = ".ralph/FEEDBACK.md";
  const edited = (agent) => {
    const project = createLoop({ files: { [FEEDBACK]: "Be brief.\n" }, agent });
    project.write({
      [FEEDBACK]: "Be brief.\nUse tabs.\n",
      ".ralph/ralph.toml": `${project.read(".ralph/ralph.toml")}# mine\n`,
    });
    return project;
  };

  test("survive the agent's git checkout", async () => {
    const project = edited("git checkout -q .; finish");

    const run = await project.ralph(["run"]);

    expect(project.read(FEEDBACK)).toContain("Use tabs.");
    expect(project.read(".ralph/ralph.toml")).toContain("# mine");
    expect(run.stdout).not.toContain("changed during the run");
  });

  test.each([
    ["in place", FEEDBACK, ":"],
    ["in place, and git has looked at the file since", FEEDBACK, "git status"],
    ["by an editor that replaces the file", `${FEEDBACK}.new`, ":"],
  ])("may be taken back by hand, saved %s", async (_, saved, look) => {
    const project = edited(`await_release go; ${look}; finish`);
    const running = project.start(["run"]);
    await until(() => project.calls().length > 0);
    project.write({ [saved]: "Be brief.\n" });
    renameSync(project.path(saved), project.path(FEEDBACK));
    project.release("go");

    const run = await running.finished;

    expect([project.read(FEEDBACK), keptCopy(project, run)]).toEqual(["Be brief.\n", "Be brief.\nUse tabs.\n"]);
  });
});

describe("a tracked file that a gate rewrote", () => {
  const files = { "report.txt": "", "mine.txt": "" };
  const gates = ["echo $RANDOM >> report.txt; test ! -e A.txt"];

  test("does not refuse the next run, but the user's edit does", async () => {
    const project = createLoop({ files, gates });
    await project.ralph(["step"]);

    expect((await project.ralph(["step"])).stdout).toContain("Claim refused");
    project.write({ "mine.txt": "edited" });
    expect((await project.ralph(["step"])).stderr).toContain("uncommitted changes in mine.txt.");
  });

  test("does not refuse the run after a kill", async () => {
    const project = createLoop({ files, gates: ["echo x >> report.txt; [ -e ~/go ] || sleep 600"] });
    const running = project.start(["run"]);
    await until(() => project.read("report.txt"));
    running.child.kill("SIGKILL");
    await running.finished;
    project.write({ "../home/go": "" });

    expect((await project.ralph(["run"])).code).toBe(0);
  });
});

describe("other people's commits that the agent pulls", () => {
  function withColleague(options) {
    const project = createLoop({ ...BLOCKS, ...options });
    project.git("clone", "-q", "--bare", ".", "../remote.git");
    project.git("clone", "-q", "../remote.git", "../colleague");
    project.git("remote", "add", "origin", "../remote.git");
    project.git("fetch", "-q");
    project.write({ "../colleague/theirs.txt": "theirs" });
    for (const args of [
      ["add", "-A"],
      ["commit", "-qm", "Theirs"],
      ["push", "-q"],
    ])
      project.git("-C", "../colleague", ...args);
    return project;
  }
  const pull = "git pull -q --no-rebase origin main";
  const commit = "echo A > A.txt; git add A.txt; git commit -qm Mine";

  test.each([
    `${pull}; finish`,
    `${pull}; ${commit}; git push -q origin main; tick`,
    `${commit}; ${pull} --no-edit; git push -q origin main; tick`,
  ])("stay when the task is blocked: %s", async (agent) => {
    const project = withColleague({ agent });

    await project.ralph(["run"]);

    expect(project.git("ls-tree", "--name-only", "HEAD")).toBe(".ralph\ntheirs.txt");
    expect(project.git("status", "--porcelain", "--", ":!.ralph")).toBe("");
  });

  test("are no change of the agent's", async () => {
    const project = withColleague({ agent: `${pull}; tick` });

    expect((await project.ralph(["run"])).stdout).toContain("nothing was changed");
  });
});

test("beside a branch named ralph, blocked work gets another name, and worktrees a remedy", async () => {
  const project = createLoop(BLOCKS);
  project.git("switch", "-qc", "ralph");

  expect((await project.ralph(["run", "--worktree"])).stderr).toContain("git branch -m ralph");
  await project.ralph(["run"]);
  expect(project.git("show", "ralph-blocked-1:A.txt")).toBe("A");
  expect((await project.ralph(["unblock", "1", "--restore"])).code).toBe(0);
});

test("a dirty tree is refused before the list's branch is made", async () => {
  const project = createLoop({ files: { "x.txt": "" }, config: '[git]\nbranch_strategy = "per_prd"' });
  project.write({ "x.txt": "edited" });

  expect((await project.ralph(["run"])).code).toBe(1);
  expect(project.git("branch", "--format=%(refname:short)")).toBe("main");
});

test("a commit-msg hook's refusal names the setting that fixes it", async () => {
  const project = createLoop();
  project.write({ ".git/hooks/commit-msg": "#!/bin/sh\necho 'Needs a type'; exit 1\n" });

  expect((await project.ralph(["step"])).stdout).toContain("commit_message_template");
});

test("the way to carry on names the same job", async () => {
  const project = createLoop({ agent: "echo $call > x" });

  const run = await project.ralph(["run", "-p", "Tidy up", "--max-iterations", "1"]);

  expect(run.stdout).toContain("Next: ralph run -p 'Tidy up'");
});
