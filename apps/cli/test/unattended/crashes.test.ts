import { readdirSync } from "node:fs";
import { RALPH_BIN } from "@ralph/testkit/paths";
import { isRunning, killTree } from "@ralph/testkit/processes";
import { createLoop, until } from "@ralph/testkit/project";
import { requireProgram, skipOrFailInCi } from "@ralph/testkit/requirements";
import { expect, test } from "vitest";
import { HANG } from "./agents.ts";

const hangIn = (call: number, before = "finish"): string =>
  `if [ $call = ${call} ]; then ${before}; touch "$RECORDS/up"; ${HANG}; fi; finish`;

async function startUntilHang(project) {
  const run = project.start(["run"]);
  await until(() => project.exists(`${project.records}/up`));
  return run;
}

async function crash(project) {
  const run = await startUntilHang(project);
  killTree(run.pid);
  await run.finished;
}

const filesIn = (project, folder) => readdirSync(project.path(folder)).map((name) => `${folder}/${name}`);
const trailers = (project) => project.git("log", "--format=%(trailers:key=Ralph-Task,valueonly)").split(/\s+/);

test("after a crash the loop is stale, the next run carries on, and a stranger with its pid is left alone", async () => {
  const project = createLoop({ tasks: ["A", "B", "C"], agent: hangIn(2) });
  await crash(project);
  const stranger = project.spawn(["sleep", "600"]);
  for (const file of [".ralph/loop.lock", ...filesIn(project, ".git/ralph/runs").filter((f) => f.endsWith(".json"))]) {
    project.write({ [file]: project.read(file).replace(/"pid": ?\d+/g, `"pid": ${stranger.pid}`) });
  }

  expect(await project.json(["loops", "list"])).toMatchObject([{ status: "stale" }]);
  expect((await project.json(["status"])).progress.done).toBe(1);
  expect((await project.ralph(["run"])).code).toBe(0);

  expect(project.built()).toEqual(["A", "B", "B", "C"]);
  expect(trailers(project)).toEqual(["3", "2", "1"]);
  expect(isRunning(stranger.pid)).toBe(true);
});

test.for(["refs/ralph/saved/", "refs/heads/main"])(
  "a crash while the user's file is taken out of the agent's commit, once %s has moved",
  async (ref) => {
    const project = createLoop({ agent: "finish; git add -A; git commit -qm Mine; touch .git/armed" });
    project.write({
      "notes.txt": "mine",
      ".git/hooks/reference-transaction": `#!/bin/sh
        [ "$1" = committed ] && grep -q ${ref} && rm .git/armed 2>/dev/null || exit 0
        touch "${project.records}/up"; exec sleep 600`,
    });
    await crash(project);

    const next = await project.ralph(["run"]);

    expect(next.code, next.all).toBe(0);
    expect(project.git("log", "--format=", "--name-only")).not.toContain("notes.txt");
    expect(project.git("status", "--porcelain", "notes.txt")).toBe("?? notes.txt");
  },
);

test("a crash right after the commit finishes the task with that commit", async () => {
  const project = createLoop();
  project.write({ ".git/hooks/post-commit": `#!/bin/sh\nrm "$0"; touch "${project.records}/up"; exec sleep 600` });
  await crash(project);
  const commit = project.git("rev-parse", "HEAD");

  expect((await project.ralph(["run"])).code).toBe(0);

  expect(project.git("rev-parse", "HEAD")).toBe(commit);
  expect((await project.json(["status"])).tasks).toMatchObject([{ commit, verified: true, attempts: 1 }]);
});

test("what the user does after a crash is not taken for the task's work", async () => {
  const project = createLoop({ files: { "mine.txt": "one" }, agent: hangIn(1, "echo draft > draft.txt") });
  const run = await startUntilHang(project);
  run.child.kill("SIGKILL");
  const note = filesIn(project, ".git/ralph/runs").find((file) => file.endsWith(".json"));
  // The file system's clock may lag by a tick.
  await until(() => JSON.parse(project.read(note)).quietMs < Date.now() - 50);
  project.write({ "secret.env": "KEY=1", "mine.txt": "two" });

  expect((await project.ralph(["run"])).stderr).toContain("uncommitted changes in mine.txt.");
  project.git("commit", "-qm", "Mine", "mine.txt");
  expect((await project.ralph(["run"])).code).toBe(0);

  expect(project.git("show", "--name-only", "--format=")).toBe(".ralph/PRD.md\nA.txt\ndraft.txt");
  expect(project.read("secret.env")).toBe("KEY=1");
});

test("locks that a killed git left are removed", async () => {
  const project = createLoop({ agent: hangIn(1, "touch .git/index.lock .git/HEAD.lock .git/refs/heads/main.lock") });
  await crash(project);

  const run = await project.ralph(["run"]);

  expect(run).toMatchObject({ code: 0, all: expect.stringContaining("Removed .git/index.lock") });
});

test("the lock of a git that is running is left to it", async () => {
  const project = createLoop({ files: { "mine.txt": "one" } });
  project.write({ "mine.txt": "two" });
  const editor = `until [ -e '${project.records}/release-editor' ]; do sleep 0.05; done; echo Mine >`;
  const commit = project.spawn(["git", "commit", "-qa"], { env: { GIT_EDITOR: editor } });
  await until(() => project.exists(".git/index.lock"));
  const run = project.start(["run"]);

  await until(() => run.output().includes("Waiting for git"));
  project.release("editor");

  expect((await commit.finished).code).toBe(0);
  expect((await run.finished).all).not.toContain("Removed");
});

test.each([
  ["cut short", '{"version": "1.0", "tas'],
  ["of another shape", '{"tasks": 7}'],
])("a state.json that is %s is set aside and rebuilt", async (_, text) => {
  const project = createLoop({ tasks: ["A", "B"], format: "claude", agent: "finish; result Done 0.5" });
  await project.ralph(["step"]);
  project.write({ ".ralph/state.json": text });

  const run = await project.ralph(["run"]);

  expect(run.code).toBe(0);
  expect(project.read(run.all.match(/\.ralph\/state\.json\.corrupt-\d+/)[0])).toBe(text);
  expect(project.built()).toEqual(["A", "B"]);
  expect(await project.json(["status"])).toMatchObject({
    cost_usd: 1,
    tasks: [{ verified: true }, { verified: true }],
  });
});

// The project is copied to a small disk that only this script sees, and copied back at the end.
const ON_SMALL_DISK = `
  mkdir ../disk && "$0" -t tmpfs -o size=4m tmpfs ../disk || exit
  cp -a . ../disk/app && cd ../disk/app
  node "$1" run > ../../first.log 2>&1; echo "status $?" >> ../../first.log
  rm ../filler
  node "$1" run; status=$?
  rm -rf ../../app && cp -a . ../../app; exit $status`;

test.for([0, 1, 2, 3, 4, 5, 6, 7, 8, 10, 12, 14, 16])(
  "a disk that fills up, to %i pages from full, is named and loses nothing",
  async (pages, context) => {
    const [unshare, mount] = ["unshare", "mount"].map((name) => requireProgram(context, name));
    const fill = `head -c ${pages * 4096} /dev/zero > ../spare; cat /dev/zero > ../filler 2>/dev/null; rm ../spare`;
    const project = createLoop({
      tasks: ["A", "B", "C"],
      loop: { max_attempts_per_task: 1 },
      config: `[notify]\ncommand = 'echo "$RALPH_MESSAGE" >> ../../told'`,
      agent: `finish; if [ $call = 2 ]; then echo draft > draft.txt; ${fill}; fi`,
    });
    const probe = await project.spawn([unshare, "--mount", "--map-root-user", "true"]).finished;
    if (probe.code !== 0) skipOrFailInCi(context, `a mount namespace cannot be made here: ${probe.stderr}`);

    const script = ["sh", "-c", ON_SMALL_DISK, mount, RALPH_BIN];
    const second = await project.spawn([unshare, "--mount", "--map-root-user", ...script]).finished;

    expect(project.read("../first.log")).toMatch(/Free some disk space.*\sstatus 1/s);
    expect(project.read("../told")).toMatch(/ENOSPC|git .* failed/);
    expect(second.code, second.all).toBe(0);
    expect(trailers(project)).toEqual(["3", "2", "1"]);
    expect(project.git("show", "HEAD~:draft.txt")).toBe("draft");
    expect(project.git("status", "--porcelain", "--untracked-files=no")).toBe("");
  },
);
