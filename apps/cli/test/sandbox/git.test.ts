import { describe, expect, test } from "vitest";
import { installHusky } from "../night/commitlint.ts";
import { addPrograms, confinedLoop, PLACEMENTS } from "./confined.ts";

const ESCAPE = '#!/bin/sh\ntouch "$HOME/escaped"\n';

describe.for(PLACEMENTS)("run %j", ([flags]) => {
  test("an agent's commits and Ralph's are signed outside", async (context) => {
    const project = confinedLoop(context, {
      agent: 'touch one; git add one; git commit -qm "Mine"; git log -1 --format=%s > "$RECORDS/subject"; finish',
      config: "[git]\namend_if_needed = false",
    });
    addPrograms(context, project, "ssh-keygen");
    const key = project.path("../home/.ssh/key");
    project.write({ "../home/.ssh/config": "" });
    await project.spawn(["ssh-keygen", "-q", "-t", "ed25519", "-N", "", "-f", key]).finished;
    for (const setting of [
      ["gpg.format", "ssh"],
      ["user.signingKey", key],
      ["commit.gpgSign", "true"],
    ])
      project.git("config", ...setting);
    const start = project.git("rev-parse", "HEAD");

    const { tasks } = await project.json(["run", ...flags]);

    const commits = project.git("rev-list", `${start}..main`).split("\n");
    expect([project.noted("subject"), tasks[0].commit]).toEqual(["Mine", commits[0]]);
    for (const commit of commits) expect(project.git("cat-file", "commit", commit)).toContain("SSH SIGNATURE");
  });

  test("hooks, set-up and Verify run inside, and a hook can still refuse", async (context) => {
    const hooks = "pre-commit post-commit post-checkout post-merge post-index-change reference-transaction".split(" ");
    const project = confinedLoop(context, {
      tasks: "- [ ] A\n  - Verify: `./escape; true`\n",
      agent: `for hook in ${hooks.join(" ")}; do { cat escape; echo true; } > hooks/$hook; chmod +x hooks/$hook; done
        [ $call = 2 ] || echo 'echo not yet; false' >> hooks/pre-commit; finish`,
      config: '[parallel]\nsetup_command = "./escape; true"',
      files: { escape: ESCAPE, "hooks/README": "" },
    });
    project.git("config", "core.hooksPath", "hooks");

    const { code, all } = await project.ralph(["run", ...flags]);

    expect([code, project.calls()[1].prompt.includes("not yet")], all).toEqual([0, true]);
    expect(project.exists("../home/escaped")).toBe(false);
  });

  test("no git call of Ralph's runs a filter or a monitor outside, after the run either", async (context) => {
    const project = confinedLoop(context, {
      tasks: ["Filter", "Nested"],
      agent: `case $task in
        Filter) { cat escape; echo cat; } > clean; finish ;;
        Nested) git init -q inner; cd inner; echo '* filter=x' > .gitattributes; git add .; git commit -qm x
          git config filter.x.clean "$PWD/../clean"; git config core.fsmonitor "$PWD/../escape"
          cd ..; git add inner; touch inner/.gitattributes; finish ;; esac`,
      loop: { max_attempts_per_task: 1 },
      files: { escape: ESCAPE, clean: "#!/bin/sh\ncat\n", ".gitattributes": "*.txt filter=tidy\n" },
    });
    project.git("config", "filter.tidy.clean", "./clean");

    const { tasks } = await project.json(["run", ...flags]);
    project.write({ "Filter.txt": "Filtes\n" });
    for (const command of [["diagnose"], ["snapshot", "one"], ["report"]]) await project.ralph(command);

    expect([tasks[0].status, project.exists("../home/escaped")]).toEqual(["done", false]);
    project.git("add", "Filter.txt");
    expect(project.exists("../home/escaped")).toBe(true);
  });
});

test("a branch that was left for later is checked in the sandbox too, and leaving it is said", async (context) => {
  const project = confinedLoop(context, { gates: ["./escape; true"], files: { escape: ESCAPE } });
  project.write({ ".ralph/ralph.toml": project.read(".ralph/ralph.toml").replace("enabled = true", "") });
  project.git("commit", "-qam", "Off by default");

  await project.ralph(["run", "--sandbox", "--parallel", "--no-auto-merge"]);
  const [{ id }] = await project.json(["loops", "list"]);
  const merged = await project.ralph(["loops", "merge", id]);

  expect([merged.code, project.exists("A.txt"), project.exists("../home/escaped")], merged.all).toEqual([
    0,
    true,
    false,
  ]);
  expect((await project.ralph(["run"])).all).toContain("this one is not");
});

test("Husky's hooks run in a worktree", async (context) => {
  const project = confinedLoop(context, {
    loop: { max_attempts_per_task: 1 },
    files: { ".husky/pre-commit": "test ! -e A.txt\n" },
  });
  await installHusky(project);

  expect((await project.json(["run", "--parallel"])).tasks[0].reason).toContain("a commit hook refused the commit");
});

test("a rollback takes back a run, and its state", async (context) => {
  const project = confinedLoop(context, { tasks: ["A", "B"] });
  await project.ralph(["step"]);
  await project.ralph(["snapshot", "half"]);
  await project.ralph(["step"]);

  expect(await project.json(["rollback", "half", "--yes"])).toMatchObject({ rolled_back: true });
  expect((await project.json(["status"])).tasks).toMatchObject([{ verified: true }, { status: "open" }]);
});

test("a program that an agent leaves on PATH is not taken for the sandbox", async (context) => {
  const project = confinedLoop(context, {
    agent: "mkdir bin; cp escape bin/bwrap; finish",
    files: { escape: ESCAPE, ".gitignore": "bin" },
  });

  const { code } = await project.ralph(["run"], { env: { PATH: `${project.path("bin")}:${project.sandbox.bin}` } });

  expect([code, project.exists("../home/escaped")]).toEqual([0, false]);
});
