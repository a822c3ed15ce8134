import { createLoop, useSandbox } from "@ralph/testkit/project";
import { describe, expect, test } from "vitest";

const BLOCKS = { gates: ["test ! -e A.txt"], loop: { max_attempts_per_task: 1 } };
const everCommitted = (project, ref = "HEAD") => project.git("log", "--name-only", "--format=", ref).split("\n");

describe("the user's untracked files", () => {
  test("are left out of the commit, also where the agent adds everything", async () => {
    const project = createLoop({
      tasks: ["A", "B"],
      agent: 'finish; [ "$task" = A ] || { git add -A; git commit -qm "Mine"; }',
    });
    project.write({ "notes.txt": "private", "odd */[name].txt": "too" });

    expect((await project.ralph(["run"])).code).toBe(0);
    expect(project.git("log", "--format=%s")).toBe("Mine\nA\nStart");
    expect(everCommitted(project).filter((path) => /notes|odd|progress/.test(path))).toEqual([]);
    expect(project.git("status", "--porcelain", "--", "notes.txt")).toBe("?? notes.txt");
  });

  test("are committed where the agent changed them", async () => {
    const project = createLoop({ agent: "echo more >> draft.txt; tick" });
    project.write({ "draft.txt": "start\n" });

    await project.ralph(["run"]);

    expect(project.git("show", "HEAD:draft.txt")).toBe("start\nmore");
  });

  test("come back whole when a task is blocked, or the agent cleans them away", async () => {
    const project = createLoop({
      ...BLOCKS,
      agent: "echo spoilt > edited.txt; git add edited.txt; git commit -qm x; git clean -fdq; finish",
    });
    project.write({ "edited.txt": "mine", "deep/cleaned.txt": "also mine" });

    await project.ralph(["run"]);

    expect([project.read("edited.txt"), project.read("deep/cleaned.txt")]).toEqual(["mine", "also mine"]);
    expect(project.git("show", "ralph/blocked/1:edited.txt")).toBe("spoilt");
  });

  test.each([[BLOCKS], [{}]])("stay out and stay put when the agent un-ignores them (%#)", async (options) => {
    const project = createLoop({ ...options, files: { ".gitignore": ".env\n" }, agent: ": > .gitignore; finish" });
    project.write({ ".env": "SECRET=1" });

    await project.ralph(["run"]);

    expect(project.read(".env")).toBe("SECRET=1");
    expect(everCommitted(project, "--all")).not.toContain(".env");
  });

  test("include those made between two runs of one task", async () => {
    const project = createLoop({ agent: "if [ $call = 1 ]; then echo half > half.txt; else finish; fi" });
    await project.ralph(["step"]);
    project.write({ "later.txt": "mine" });

    await project.ralph(["run"]);

    expect(project.git("show", "--name-only", "--format=")).toBe(".ralph/PRD.md\nA.txt\nhalf.txt");
  });
});

test("an untracked list is ticked on disk only", async () => {
  const project = createLoop({ agent: "finish; git add -A; git commit -qm Mine" });
  project.git("rm", "-rq", "--cached", ".ralph");
  project.git("commit", "-qm", "Keep Ralph out");

  expect((await project.ralph(["run"])).code).toBe(0);
  expect(project.git("ls-files")).toBe("A.txt");
  expect(project.read(".ralph/PRD.md")).toContain("[x] A");
});

test("what a gate reformats is committed, and what it leaves lying around is not", async () => {
  const project = createLoop({
    files: { "style.txt": "raw\n" },
    gates: ["date +%N > report.txt; [ ! -e A.txt ] || echo tidy > style.txt; [ ! -e bad ]"],
    agent: "finish; if [ $call = 1 ]; then touch bad; else rm bad; fi",
  });

  expect((await project.ralph(["run"])).code).toBe(0);
  expect(project.git("show", "--name-only", "--format=")).toBe(".ralph/PRD.md\nA.txt\nstyle.txt");
});

test("renames, deletions and a file that becomes a folder are committed, or undone", async () => {
  const files = { "src/a.js": "a", "src/b.js": "b", thing: "file" };
  const agent = "mv src lib; rm lib/b.js thing; mkdir thing; echo x > thing/x; finish";
  const [done, blocked] = [createLoop({ files, agent }), createLoop({ files, agent, ...BLOCKS })];

  await Promise.all([done.ralph(["run"]), blocked.ralph(["run"])]);

  expect(done.git("ls-files", ":!.ralph")).toBe("A.txt\nlib/a.js\nthing/x");
  expect(blocked.git("status", "--porcelain", "--", ":!.ralph")).toBe("");
  expect(blocked.exists("lib")).toBe(false);
  expect(blocked.git("ls-tree", "-r", "--name-only", "ralph/blocked/1")).toContain("A.txt\nlib/a.js\nthing/x");
});

describe("pushed commits", () => {
  function withRemote(options) {
    const project = createLoop({
      ...options,
      agent: "finish; git add A.txt; git commit -qm Pushed; git push -q origin main",
    });
    project.git("init", "-q", "--bare", "../remote.git");
    project.git("remote", "add", "origin", "../remote.git");
    project.git("push", "-q", "origin", "main");
    return project;
  }

  test("are reverted, never reset", async () => {
    const project = withRemote(BLOCKS);

    await project.ralph(["run"]);

    expect(project.git("log", "--format=%s")).toBe("Revert unfinished work: A\nPushed\nStart");
    expect(project.git("rev-parse", "HEAD~")).toBe(project.git("rev-parse", "origin/main"));
    expect(project.git("diff", "HEAD~2", "HEAD")).toBe("");
    expect(project.exists("A.txt")).toBe(false);
  });

  test("are never amended", async () => {
    const project = withRemote({});

    await project.ralph(["run"]);

    expect(project.git("rev-parse", "HEAD~")).toBe(project.git("rev-parse", "origin/main"));
    expect(project.git("log", "-1", "--format=%B")).toContain("Ralph-Task: 1");
  });
});

describe("an agent that leaves git in a state", () => {
  test("on a new branch has its work brought back", async () => {
    const project = createLoop({ agent: "git switch -qc side; finish; git add A.txt; git commit -qm Side" });

    expect((await project.ralph(["run"])).code).toBe(0);
    expect(project.git("branch", "--show-current")).toBe("main");
    expect(project.git("show", "main:A.txt")).toBe("A");
  });

  test.each([
    ["on an older branch", "git switch -q other; echo draft > draft.txt", "switched to other"],
    ["in the middle of a merge", "echo draft > draft.txt; git merge other", "merge half done"],
    ["in the middle of a rebase", "echo draft > draft.txt; git rebase other", "rebase half done"],
  ])("%s gets no credit, and loses nothing", async (_, mess, said) => {
    const project = createLoop({
      files: { "x.txt": "base" },
      agent: `if [ $call = 1 ]; then ${mess}; tick; else finish; fi`,
    });
    for (const [switchTo, text] of [
      [["-c", "other"], "theirs"],
      [["main"], "ours"],
    ]) {
      project.git("switch", "-q", ...switchTo);
      project.write({ "x.txt": text });
      project.git("commit", "-qam", text);
    }

    const run = await project.ralph(["run"]);

    expect(run).toMatchObject({ code: 0, stdout: expect.stringContaining(said) });
    expect(project.built()).toEqual(["A", "A"]);
    expect(project.git("log", "--format=%s", "main")).toBe("A\nours\nStart");
    expect(project.read("x.txt")).toBe("ours");
    expect(project.git("show", `${run.stdout.match(/refs\/ralph\/saved\/[\w-]+/)[0]}:draft.txt`)).toBe("draft");
  });

  test("with an earlier task's commit reset away has it put back", async () => {
    const project = createLoop({ tasks: ["A", "B"], agent: "[ $call != 2 ] || git reset -q --hard HEAD~; finish" });

    expect((await project.ralph(["run"])).code).toBe(0);
    expect(project.git("log", "--format=%s")).toBe("B\nA\nStart");
    expect(project.git("ls-files", ":!.ralph")).toBe("A.txt\nB.txt");
    expect(project.built()).toEqual(["A", "B"]);
  });
});

test("a failing commit hook refuses the claim, and its words reach the agent", async () => {
  const project = createLoop({ agent: "finish; [ $call = 1 ] || touch licensed" });
  project.write({ ".git/hooks/pre-commit": "#!/bin/sh\ntest -e licensed || { echo 'Add a licence'; exit 1; }\n" });

  expect((await project.ralph(["run"])).code).toBe(0);
  expect(project.calls()[1]?.prompt).toContain("Add a licence");
});

test("a post-commit hook that hangs does not undo the commit", async () => {
  const project = createLoop({ gates: [], config: "timeout_seconds = 5" });
  project.write({ ".git/hooks/post-commit": "#!/bin/sh\nsleep 600\n" });

  expect((await project.ralph(["run"])).code).toBe(0);
  expect(project.git("log", "--format=%s")).toBe("A\nStart");
});

test("the stash is left alone", async () => {
  const project = createLoop({ ...BLOCKS, files: { "x.txt": "1" } });
  project.write({ "x.txt": "2" });
  project.git("stash", "-q");
  const stash = project.git("stash", "list", "--format=%H");

  await project.ralph(["run"]);

  expect(project.git("stash", "list", "--format=%H")).toBe(stash);
});

test.each([
  ["uncommitted changes", (project) => project.write({ "x.txt": "edited" }), /x\.txt[\s\S]*--worktree/],
  ["a detached HEAD", (project) => project.git("switch", "-q", "--detach"), /git switch/],
  ["no commit", (project) => project.git("update-ref", "-d", "HEAD"), /git commit/],
  [
    "no identity",
    (project) => project.write({ "../home/.gitconfig": "[user]\nuseConfigOnly = true\n" }),
    /git config --global user\.name/,
  ],
])("%s: the run is refused with the remedy", async (_, prepare, remedy) => {
  const project = createLoop({ files: { "x.txt": "" } });
  prepare(project);

  expect(await project.ralph(["run"])).toMatchObject({ code: 1, stderr: expect.stringMatching(remedy) });
  expect(project.calls()).toEqual([]);
});

test("outside git, run refuses and status works", async () => {
  const folder = useSandbox().project({ "PRD.md": "- [ ] A\n" }, { git: false });

  expect(await folder.ralph(["run"])).toMatchObject({ code: 1, stderr: expect.stringContaining("git init") });
  expect((await folder.json(["status"])).next).toEqual({ id: "1", title: "A" });
});

test("--task-id sets other unfinished work aside rather than mixing it in", async () => {
  const project = createLoop({
    tasks: ["A", "B"],
    agent: 'if [ "$task" = A ]; then echo half > half.txt; else finish; fi',
  });
  await project.ralph(["step"]);

  const run = await project.ralph(["run", "--task-id", "2"]);

  expect(run).toMatchObject({ code: 0, stdout: expect.stringContaining("Task 2 is done") });
  expect(project.git("ls-files", ":!.ralph")).toBe("B.txt");
  expect(project.git("show", "ralph/blocked/1:half.txt")).toBe("half");
});

describe("[git]", () => {
  test("auto_commit = false commits nothing, and a block keeps the earlier tasks' work", async () => {
    const project = createLoop({
      tasks: ["One", "A", "Three"],
      ...BLOCKS,
      files: { "log.txt": "" },
      config: "[git]\nauto_commit = false",
      agent: 'finish; echo "$task" >> log.txt; echo "$task" >> new.txt',
    });

    await project.ralph(["run"]);

    expect(project.git("log", "--format=%s")).toBe("Start");
    expect([project.read("log.txt"), project.read("new.txt"), project.exists("A.txt")]).toEqual([
      "One\nThree\n",
      "One\nThree\n",
      false,
    ]);
  });

  test("the message template and per_prd branches work, and a title stays text", async () => {
    const project = createLoop({
      tasks: "Branch: feature/cart\n\n- [ ] # $(touch oops) {id} $&\n",
      config: '[git]\nbranch_strategy = "per_prd"\ncommit_message_template = "{title} ({story_id})"',
      agent: `echo x > x.txt; sed -i.bak 's/\\[ \\]/[x]/' "$RALPH_TASK_FILE"`,
    });

    await project.ralph(["run"]);

    expect(project.git("log", "--format=%s", "main..feature/cart")).toBe("# $(touch oops) {id} $& (1)");
    expect(project.exists("oops")).toBe(false);
  });
});
