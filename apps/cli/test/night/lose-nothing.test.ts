import { symlinkSync } from "node:fs";
import { join } from "node:path";
import { RALPH_BIN } from "@ralph/testkit/paths";
import { createLoop, until } from "@ralph/testkit/project";
import { requireProgram } from "@ralph/testkit/requirements";
import { describe, expect, test } from "vitest";

const ONE_TRY = { max_attempts_per_task: 1 };
const committed = (project) => project.git("ls-tree", "-r", "--name-only", "main").split("\n");

describe("a person's commit during a task", () => {
  async function commitMeanwhile(agentBefore, gate) {
    const project = createLoop({
      gates: [gate],
      loop: ONE_TRY,
      files: { mine: "old\n" },
      agent: `${agentBefore}; touch ~/ready; await_release go; finish`,
    });
    const run = project.start(["run"]);
    await until(() => project.exists("../home/ready"));
    project.write({ mine: "hotfix\n" });
    project.git("commit", "-qm", "My hotfix", "mine");
    const hotfix = project.git("rev-parse", "HEAD");
    project.release("go");
    await run.finished;
    return { project, hotfix };
  }

  test.for(["true", "echo x > early; git add early; git commit -qm Early"])(
    "stays on the branch when the task is blocked, and the agent's work does not (%s)",
    async (agentBefore) => {
      const { project, hotfix } = await commitMeanwhile(agentBefore, "test ! -e A.txt");

      expect(project.git("rev-list", "main")).toContain(hotfix);
      expect(project.read("mine")).toBe("hotfix\n");
      expect(committed(project).filter((path) => !path.startsWith(".ralph"))).toEqual(["mine"]);
      expect(project.git("show", "ralph/blocked/1:A.txt")).toBe("A");
    },
  );

  test("is not amended when the task is done", async () => {
    const { project, hotfix } = await commitMeanwhile("true", "true");

    expect(project.git("rev-parse", "main~")).toBe(hotfix);
  });
});

test("files that nobody has a copy of are named in the summary and the report, and tools' files are not", async () => {
  const project = createLoop({
    files: { ".gitignore": ".env\ndata/\nnode_modules/\ndist/\n*.o\nby-gate\n" },
    gates: ["date +%N > by-gate"],
    agent: "rm -r .env data/b.csv node_modules dist a.o; echo x > data/a.csv; echo x > big.db; finish",
  });
  const names = [".env", "data/a.csv", "data/b.csv", "node_modules/x/i.js", "dist/i.js", "a.o", "by-gate"];
  project.write({ ...Object.fromEntries(names.map((name) => [name, "mine\n"])), "big.db": "x".repeat(21 * 2 ** 20) });

  const { stdout } = await project.ralph(["run", "--quiet"]);

  const note =
    "The agent changed data/a.csv, big.db, and deleted .env, data/b.csv. Neither git nor Ralph has a copy of what was there.";
  expect(stdout).toContain(note);
  expect((await project.json(["report"])).notes).toEqual([note]);
});

describe.for([[[]], [["--parallel"]]])("%j", ([flags]) => {
  test("a new .env, key or link out of the project is left out, also of the agent's own commit, and a large file is flagged", async () => {
    const project = createLoop({
      files: { ".gitignore": "node_modules/\n" },
      agent: `echo KEY=1 > .env; echo KEY= > .env.example; printf -- '-----BEGIN RSA PRIVATE KEY-----\\n' > deploy
        ln -s "$HOME" node_modules; ln -s A.txt alias; head -c 3000000 /dev/zero > dump.bin
        finish; git add -A; git commit -qm Work`,
    });

    const { code, stdout } = await project.ralph(["run", "--quiet", ...flags]);

    expect(code).toBe(0);
    expect(committed(project).filter((path) => !path.startsWith(".ralph"))).toEqual([
      ".env.example",
      ".gitignore",
      "A.txt",
      "alias",
      "dump.bin",
    ]);
    for (const name of [".env", "deploy", "node_modules"])
      expect(stdout).toContain(`The agent wrote ${name}, which is`);
    expect((await project.json(["status"])).tasks[0].flags).toMatchObject([{ kind: "unfit_file", file: "dump.bin" }]);
  });

  test("a sub-agent's worktree neither refuses the claim nor is committed, and its edits are kept", async () => {
    const project = createLoop({
      tasks: ["A", "B"],
      agent: `git worktree add -q -b "sub-$task" ".claude/worktrees/$task"; echo draft > ".claude/worktrees/$task/draft"
        finish; [ $task = A ] || { git add -A 2> /dev/null; git commit -qm Work; }`,
    });

    const { code, all } = await project.ralph(["run", ...flags]);

    expect([code, project.built().length]).toEqual([0, 2]);
    expect(committed(project).join()).not.toContain(".claude");
    if (flags.length > 0) expect(project.git("show", `${all.match(/had left, as (\S+)\./)[1]}:draft`)).toBe("draft");
    else expect((await project.ralph(["diagnose"])).all).toContain("git worktree remove --force .claude/worktrees/A");
    expect(project.git("worktree", "list").split("\n")).toHaveLength(flags.length > 0 ? 1 : 3);
  });

  test("read-only folders stop neither this run nor the next", async (context) => {
    const project = createLoop({
      tasks: ["A", "B", "C"],
      loop: ONE_TRY,
      files: { ".gitignore": ".cache\n" },
      gates: ["test ! -e locked && { [ -d .cache/mod ] || { mkdir -p .cache/mod/x && chmod 555 .cache/mod; }; }"],
      agent: "finish; [ $task != B ] || { mkdir locked; touch locked/file; chmod 555 locked; }",
    });
    // Without these capabilities, root is held to a folder's mode like anyone.
    const asOwner =
      process.getuid() === 0
        ? [requireProgram(context, "setpriv"), "--bounding-set=-dac_override,-fowner", "--inh-caps=-all"]
        : [];

    const { all } = await project.spawn([...asOwner, process.execPath, RALPH_BIN, "run", ...flags]).finished;
    project.spawn(["chmod", "-R", "u+w", "."]);

    expect(all).toContain("2 of 3 done · 1 blocked");
    expect(project.git("worktree", "list").split("\n")).toHaveLength(1);
    expect(all).not.toMatch(/EACCES|what is left of/);
  });
});

test("a link in place of a worktree's .ralph does not lead Ralph to the checkout's files", async () => {
  const project = createLoop({
    agent: `if [ $call = 1 ]; then rm -r .ralph; ln -s "$HOME/../app/.ralph" .ralph; echo x > part; else finish; fi`,
  });

  expect((await project.ralph(["run", "--parallel"])).code).toBe(0);
  expect(project.git("ls-tree", "main", ".ralph")).toMatch(/^040000/);
});

test("a hook that marks the repository bare stops nothing, and is named", async () => {
  const project = createLoop({ tasks: ["A", "B"] });
  project.write({ ".git/hooks/pre-commit": '#!/bin/sh\ncd "$(mktemp -d)" && git init -q\n' });

  const { code, all } = await project.ralph(["run", "--parallel"]);

  expect([code, project.git("config", "core.bare")]).toEqual([0, "false"]);
  expect(all).toContain("core.bare");
  project.git("config", "core.bare", "true");
  expect((await project.ralph(["diagnose"])).all).toContain("marked bare");
  await project.ralph(["diagnose", "--fix"]);
  expect(project.git("config", "core.bare")).toBe("false");
});

test.for(["commit.gpgsign", "-S alone"])("commits that Ralph rewrites stay signed (%s)", async (how, context) => {
  const project = createLoop({
    agent: "for n in 1 2; do echo $n > $n; git add -A; git commit -S -qm Step; done; finish",
  });
  symlinkSync(requireProgram(context, "ssh-keygen"), join(project.sandbox.bin, "ssh-keygen"));
  await project.spawn(["ssh-keygen", "-q", "-t", "ed25519", "-N", "", "-f", "../key"]).finished;
  project.git("config", "gpg.format", "ssh");
  project.git("config", "user.signingkey", project.path("../key"));
  project.git("config", "commit.gpgsign", String(how === "commit.gpgsign"));
  project.write({ "notes.txt": "mine\n" });

  await project.ralph(["run"]);

  expect(committed(project)).not.toContain("notes.txt");
  for (const commit of ["main", "main~"]) expect(project.git("cat-file", "commit", commit)).toMatch(/^gpgsig/m);
});

test("a rollback keeps memories", async () => {
  const project = createLoop({ agent: 'ralph tools memory add "Cents are integers"; finish' });
  await project.ralph(["snapshot", "start"]);
  await project.ralph(["run"]);

  await project.ralph(["rollback", "start", "--force"]);

  expect(project.exists("A.txt")).toBe(false);
  expect((await project.ralph(["tools", "memory", "list"])).stdout).toContain("Cents are integers");
});
