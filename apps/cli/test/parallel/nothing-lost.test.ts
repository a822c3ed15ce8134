import { cpSync, renameSync, rmSync } from "node:fs";
import { createLoop, until } from "@ralph/testkit/project";
import { expect, test } from "vitest";
import {
  expectCleanCheckout,
  expectNothingLeft,
  onlyLoop,
  queueSteps,
  ralphExits,
  savedRefs,
  statuses,
} from "./scenes.ts";

const PARALLEL = ["run", "--parallel"];

/** Its gate stands still during the first merge, until the test releases "gate". */
function createPausedMerge(options: Parameters<typeof createLoop>[0] = {}) {
  const gate = `git rev-parse -q --verify HEAD^{/Ralph-Task} >/dev/null || exit 0
    touch "$HOME/merging"; until [ -e "$HOME/go" ]; do sleep 0.05; done`;
  // With same_tree off, a merge is checked even where it has just the task's files.
  const project = createLoop({ gates: [gate], config: "[proof]\nsame_tree = false", ...options });
  const { home } = project.sandbox;
  return {
    project,
    merging: () => until(() => project.exists(`${home}/merging`)),
    goOn: () => project.write({ [`${home}/go`]: "" }),
  };
}

test.for([
  ["an edit", { "shared.txt": "mine\n" }, "shared.txt"],
  ["an untracked file", { "A.txt": "mine\n" }, "A.txt"],
  ["an ignored file", { "forced.log": "mine\n" }, "forced.log"],
  ["a file named like a new folder", { lib: "mine\n" }, "lib"],
] as const)("a merge waits while %s of the user's is in its way", async ([, mine, file]) => {
  const project = createLoop({
    files: { "shared.txt": "old\n", ".gitignore": "*.log\n" },
    agent: "echo new > shared.txt; mkdir lib; touch lib/a forced.log; git add -f forced.log; finish",
  });
  project.write(mine);

  expect(await ralphExits(1, project, PARALLEL)).toContain(`uncommitted changes to ${file} are in the way`);
  expect(await ralphExits(1, project, ["loops", "process"])).toContain("in the way");
  expect(project.read(file)).toBe("mine\n");
  expect(await onlyLoop(project)).toMatchObject({ status: "queued" });
  expect((await project.json(["status"])).tasks).toMatchObject([
    { status: "open", reason: expect.stringContaining(file) },
  ]);

  rmSync(project.path(file));
  project.git("checkout", "--", "shared.txt");
  await ralphExits(0, project, PARALLEL);
  expect(project.calls()).toHaveLength(1);
  expectNothingLeft(project);
});

test("a merge waits while the checkout is on another branch", async () => {
  const { project, merging, goOn } = createPausedMerge();
  const run = project.start(PARALLEL);
  await merging();
  project.git("switch", "-qc", "other");
  goOn();

  expect((await run.finished).all).toContain("the checkout is on other, not on main");
  expect(project.git("log", "--format=%s", "other", "main")).toBe("Start");
  project.git("switch", "-q", "main");
  await ralphExits(0, project, ["loops", "process"]);
});

test("a commit made while the gates run is merged in, and checked with the rest", async () => {
  const { project, merging, goOn } = createPausedMerge();
  const run = project.start(PARALLEL);
  await merging();
  project.write({ "mine.txt": "mine\n" });
  project.git("add", "mine.txt");
  project.git("commit", "-qm", "Mine");
  goOn();

  expect((await run.finished).code, run.output()).toBe(0);
  expect(project.git("ls-files", "*.txt")).toBe("A.txt\nmine.txt");
  expect(savedRefs(project)).toEqual([]);
  expectCleanCheckout(project);
});

test.for(["--parallel", "--worktree"])(
  "what a person leaves in a worktree during its merge is saved (%s)",
  async (flag) => {
    const { project, merging, goOn } = createPausedMerge();
    const run = project.start(["run", flag]);
    await merging();
    const { location } = (await project.json(["loops", "list"])).at(-1);
    project.write({ [`${location}/A.txt`]: "edited\n", [`${location}/idea.txt`]: "idea\n" });
    goOn();

    expect((await run.finished).code, run.output()).toBe(0);
    const [ref] = savedRefs(project);
    expect(run.output()).toContain(ref);
    expect(project.git("show", `${ref}:A.txt`, `${ref}:idea.txt`)).toBe("edited\nidea");
    expect(project.read("A.txt")).toBe("A\n");
    expectNothingLeft(project);
  },
);

test("what a person adds to a stopped worktree outlives it", async () => {
  const project = createLoop({ agent: 'if [ "$call" = 1 ]; then touch draft.txt; else finish; fi' });
  await ralphExits(2, project, [...PARALLEL, "--max-iterations", "1"]);
  const list = ".ralph/worktrees/1/.ralph/PRD.md";
  project.write({ ".ralph/worktrees/1/idea.txt": "idea\n", [list]: `${project.read(list)}- [ ] B\n` });

  await ralphExits(0, project, PARALLEL);

  expect(project.exists("idea.txt")).toBe(false);
  expect(project.git("show", `${savedRefs(project)[0]}:idea.txt`)).toBe("idea");
  expect(await statuses(project)).toEqual({ A: "done", B: "done" });
});

const MAKE_REPOSITORY = "git init -q vendor; touch vendor/work";

test.for([
  ["a gate", 0, { gates: [`if [ -e A.txt ]; then ${MAKE_REPOSITORY}; fi`] }],
  ["the agent", 1, { agent: `${MAKE_REPOSITORY}; finish` }],
] as const)("a worktree in which %s has made a repository stays", async ([, status, options]) => {
  const project = createLoop(options);

  expect(await ralphExits(status, project, PARALLEL)).toContain("a repository of its own");

  expect(project.exists(".ralph/worktrees/1/vendor/work")).toBe(true);
});

test("an agent that removes its worktree's .git does not reach the checkout above", async () => {
  const project = createLoop({ files: { "mine.txt": "old\n" }, agent: "rm .git; finish" });
  project.write({ "mine.txt": "edited\n" });

  await ralphExits(0, project, PARALLEL);

  expect(project.git("status", "--porcelain", "--untracked-files=no")).toBe(" M mine.txt");
  expect(project.read("A.txt")).toBe("A\n");
});

test("a branch whose worktree was deleted is still merged", async () => {
  const project = createLoop();
  await ralphExits(1, project, [...PARALLEL, "--no-auto-merge"]);
  rmSync(project.path(".ralph/worktrees"), { recursive: true });

  await ralphExits(0, project, ["loops", "process"]);

  expect(await statuses(project)).toEqual({ A: "done" });
  expectNothingLeft(project);
});

test("a copy of the project merges its own worktrees, and so does the original once moved", async () => {
  const project = createLoop();
  await ralphExits(1, project, [...PARALLEL, "--no-auto-merge"]);
  const [copy, moved] = [project.path("../copy"), project.path("../moved")];
  cpSync(project.root, copy, { recursive: true });

  expect(await project.json(["loops", "process"], { cwd: copy })).toMatchObject([{ status: "merged" }]);
  expect(project.git("-C", ".ralph/worktrees/1", "ls-files", "A.txt")).toBe("A.txt");
  renameSync(project.root, moved);
  expect(await project.json(["loops", "process"], { cwd: moved })).toMatchObject([{ status: "merged" }]);
  expect([project.exists(`${copy}/A.txt`), project.exists(`${moved}/A.txt`)]).toEqual([true, true]);
});

test.for(["SIGINT", "SIGKILL"] as const)(
  "%s during a merge leaves the checkout as it was, and the next run merges",
  async (signal) => {
    const { project, merging, goOn } = createPausedMerge();
    const run = project.start(PARALLEL);
    await merging();
    run.child.kill(signal);
    await run.finished;

    expect(project.exists("A.txt")).toBe(false);
    expectCleanCheckout(project);
    expect(await statuses(project)).toEqual({ A: "open" });
    goOn();
    await ralphExits(0, project, ["run"]);

    expect(project.calls()).toHaveLength(1);
    expect(queueSteps(project)).toEqual(["queued", "merging", "queued", "merging", "merged"]);
    expectNothingLeft(project);
  },
);

test("a kill while the checkout is being advanced does not leave it half way", async () => {
  const project = createLoop();
  const { home } = project.sandbox;
  // By the time that this hook sees main, the files have moved and the branch has not.
  project.write({
    ".git/hooks/reference-transaction": `#!/bin/sh
      [ "$1" = prepared ] && grep -q refs/heads/main || exit 0
      touch "$HOME/landing"; until [ -e "$HOME/go" ]; do sleep 0.05; done`,
  });
  const run = project.start(PARALLEL);
  await until(() => project.exists(`${home}/landing`));
  run.child.kill("SIGKILL");
  await until(() => run.child.signalCode);
  project.write({ [`${home}/go`]: "" });

  await until(() => project.git("ls-tree", "main", "A.txt"));
  await ralphExits(0, project, ["run"]);
  expect(project.calls()).toHaveLength(1);
  expectCleanCheckout(project);
  expectNothingLeft(project);
});

test("a source file that git ignores is saved and named, and what tools make is not", async () => {
  const project = createLoop({
    files: { ".gitignore": "lib/\nnode_modules/\n*.log\n.env\n" },
    agent: "mkdir -p lib web/node_modules; touch lib/util.sh web/node_modules/a.js run.log .env; finish",
  });
  project.write({ ".env": "" });

  const said = await ralphExits(0, project, PARALLEL);

  const [ref] = savedRefs(project);
  expect(said).toContain(`git ignores it: lib/util.sh. It is saved as ${ref}.`);
  expect(project.git("show", "--format=", "--name-only", ref)).toBe("lib/util.sh");
});

test("what a kill left half written does not keep the worktrees from being ignored", async () => {
  const project = createLoop();
  const dead = project.spawn(["true"]);
  await dead.finished;
  project.write({ [`.worktrees/.gitignore.ralph-${dead.pid}-abc.tmp`]: "" });

  await ralphExits(1, project, ["run", "--worktree", "--no-auto-merge"]);

  expect(project.git("status", "--porcelain", ".worktrees")).toBe("");
});
