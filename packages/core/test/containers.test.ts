import { execFileSync } from "node:child_process";
import { mkdirSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { inContainer } from "@ralph/testkit/container";
import { REPO_ROOT } from "@ralph/testkit/paths";
import { createProject, until } from "@ralph/testkit/project";
import { expect, onTestFinished, test } from "vitest";
import { listLoops } from "../src/loops/list.ts";
import { announceLoop } from "../src/loops/presence.ts";
import { pruneLoops } from "../src/loops/prune.ts";
import { stopLoop } from "../src/loops/stop.ts";
import { gitProcessesIn } from "../src/system/git-processes.ts";
import { lockHolder, tryLock, withLock } from "../src/system/lock.ts";
import { createOwnerFile, newOwnerName, readOwnerFile } from "../src/system/owner-file.ts";
import { isAlive, ownIdentity } from "../src/system/process-identity.ts";
import { findProcess, sendSignal, trackProcessTree } from "../src/system/process-tree.ts";
import { sweepScratch } from "../src/system/scratch.ts";
import { resolveWorkspace } from "../src/workspace.ts";

const MODULES = ["workspace", "loops/list", "loops/presence", "loops/stop"].concat(
  ["lock", "process-identity", "process-tree", "scratch", "git-processes"].map((name) => `system/${name}`),
);

/** Runs `body` in a process of its own, with these modules' exports in `core`, and gives what it returns. */
async function evaluate(project, wrapper, body, root = project.root) {
  const script = `const core = {}, root = ${JSON.stringify(root)};
    for (const name of ${JSON.stringify(MODULES)}) Object.assign(core, await import("./packages/core/src/" + name + ".ts"));
    console.log(JSON.stringify({ value: await (async () => { ${body} })() }));`;
  const run = project.spawn([...wrapper, "node", "--import", "tsx", "--input-type=module", "-e", script], {
    cwd: REPO_ROOT,
  });
  const kill = () => run.child.kill("SIGKILL") && run.finished;
  // The first process of a container ignores the SIGTERM with which a sandbox ends its processes.
  onTestFinished(async () => void (await kill()));
  await until(() => run.output().includes('{"value"') || run.child.exitCode !== null);
  const line = run.output().match(/^\{"value".*/m)?.[0];
  if (!line) throw new Error(run.output());
  return { ...run, kill, value: JSON.parse(line).value };
}

/** A loop with a lock, a half-written file and a tagged child. */
const LOOP = `process.on("SIGUSR2", () => process.exit(7));
  await core.tryLock(root + "/.git/ralph/checkout");
  const worktreePath = root + "/.worktrees/w";
  await core.announceLoop(core.resolveWorkspace(root), { id: core.ownIdentity().start, prompt: "", worktreePath });
  (await import("node:fs")).writeFileSync(core.scratchPath(root + "/half"), "");
  (await import("node:child_process")).spawn("sleep", ["600"], { detached: true, env: core.withTag(process.env, core.ownIdentity().start.replace(".", "-")) });
  return core.ownIdentity();`;

const tagOf = ({ start }) => start.replace(".", "-");
const statuses = (root) => listLoops(root).loops.map(({ status }) => status);
const checkoutLock = (project) => project.path(".git/ralph/checkout");

function scratchAfterSweep(project) {
  sweepScratch(project.root);
  return readdirSync(project.root).filter((name) => name.startsWith("half"));
}

test("a container's loop lives, also while paused, and is dead once the container is killed", async (context) => {
  const project = createProject({}, { name: "long-".repeat(30) });
  const loop = await evaluate(project, inContainer(context), LOOP);
  expect(loop.value.pid).toBe(1);
  sendSignal(findProcess(loop.value).pid, "SIGSTOP");

  expect(listLoops(project.root)).toMatchObject({ loops: [{ status: "running" }], problems: [] });
  project.git("clean", "-fdxq", ".ralph");
  expect(isAlive(loop.value)).toBe(true);
  expect(await tryLock(checkoutLock(project))).toBeNull();
  expect(scratchAfterSweep(project)).toHaveLength(1);

  await loop.kill();
  await until(() => !isAlive(loop.value));
  expect(lockHolder(checkoutLock(project))).toBeNull();
  expect(scratchAfterSweep(project)).toEqual([]);
});

test("the host's loop and its brief locks are seen from a container that has the project elsewhere", async (context) => {
  const project = createProject();
  const inside = project.path("../inside");
  mkdirSync(inside);
  project.git("worktree", "add", "-qb", "ralph/one", "w");
  await announceLoop(resolveWorkspace(project.root), { id: "one", prompt: "", worktreePath: project.path("w") });
  const look = `return [core.listLoops(root), core.lockHolder(root + "/data").life, core.findHiddenRun(root).pid]`;

  const { value } = await withLock(project.path("data"), () =>
    evaluate(project, inContainer(context, { mounts: { [inside]: project.root } }), look, inside),
  );

  const loops = [{ status: "running", worktreePath: join(inside, "w") }];
  expect(value).toMatchObject([{ loops, problems: [] }, "alive", process.pid]);
});

test("git is found in the project though a container has that elsewhere", async (context) => {
  const project = createProject({ "src/a.ts": "" });
  const inside = project.path("../inside");
  mkdirSync(inside);
  const git = ["git", "-C", inside, "cat-file", "--batch-check"];
  const { child, output } = project.spawn([...inContainer(context, { mounts: { [inside]: project.root } }), ...git], {
    stdin: "open",
  });
  child.stdin.write("HEAD\n");
  await until(() => output().includes("commit"));

  expect([gitProcessesIn(project.root).length, gitProcessesIn(project.path("src")).length]).toEqual([1, 0]);
  child.stdin.end();
});

test("a stop from one container reaches only the loop that it names, though all have pid 1", async (context) => {
  const project = createProject();
  const [first, second] = [
    await evaluate(project, inContainer(context), LOOP),
    await evaluate(project, inContainer(context), LOOP),
  ];
  const stop = (loop, mode) =>
    evaluate(project, inContainer(context), `return core.stopLoop(root, "${loop.value.start}", "${mode}")`);

  expect((await stop(first, "gently")).value).toEqual({ outcome: "stopped", alongWith: [] });
  expect([(await first.finished).code, isAlive(second.value)]).toEqual([7, true]);
  expect((await stop(second, "force")).value).toMatchObject({ outcome: "killed" });
  expect([(await second.finished).code, statuses(project.root)]).toEqual([137, []]);
});

test("a copy of the project leaves a container's loop alone, and the host can kill it while it is paused", async (context) => {
  const project = createProject();
  const { value: owner } = await evaluate(project, inContainer(context), LOOP);
  execFileSync("cp", ["-R", project.root, project.path("../copy")], { env: project.sandbox.env });

  expect(statuses(project.path("../copy"))).toEqual(["stale"]);
  expect(trackProcessTree({ tag: tagOf(owner) }).survey()).toHaveLength(1);
  expect(trackProcessTree({ tag: tagOf(owner), owner }).survey()).toEqual([]);

  sendSignal(findProcess(owner).pid, "SIGSTOP");
  expect(await stopLoop(project.root, owner.start, "force")).toMatchObject({ outcome: "killed" });
  expect(isAlive(owner)).toBe(false);
});

test("processes that a run in another namespace remembered are not looked up by pid", async () => {
  const project = createProject({}, { git: false });
  const { value: member } = await evaluate(
    project,
    ["setsid"],
    "setInterval(() => {}, 1000); return core.ownIdentity()",
  );
  const survey = (namespace) =>
    trackProcessTree({ tag: "none", members: [member], owner: { ...ownIdentity(), pid: 0, namespace } })
      .survey()
      .map(({ pid }) => pid);

  expect(survey(ownIdentity().namespace)).toContain(member.pid);
  expect(survey("1")).toEqual([]);
});

test("a namespace that kept the host's /proc ends its own processes, and no others", async (context) => {
  const project = createProject({}, { git: false });
  const body = `const child = (await import("node:child_process")).spawn("sleep", ["600"], { detached: true, env: core.withTag(process.env, "own-${process.pid}") });
    const ended = new Promise((done) => child.on("exit", (_, signal) => done(signal)));
    await core.trackProcessTree({ tag: "own-${process.pid}" }).end();
    return [await Promise.race([ended, new Promise((done) => setTimeout(done, 1000, "running"))]), core.sendSignal(1, "SIGCONT")];`;

  expect((await evaluate(project, inContainer(context, { ownProc: false }), body)).value).toEqual(["SIGTERM", false]);
});

test("a loop whose life cannot be told counts as running until the user says otherwise", async (context) => {
  const project = createProject();
  const loop = await evaluate(project, inContainer(context), LOOP);
  await loop.kill();
  // As on a file system that has no pipes.
  for (const folder of [`${checkoutLock(project)}.lockdir`, project.path(".git/ralph/processes")]) {
    const path = join(folder, readdirSync(folder)[0]);
    rmSync(path);
    writeFileSync(path, "");
  }

  expect((await pruneLoops(project.root)).pruned).toEqual([]);
  expect(listLoops(project.root)).toMatchObject({
    loops: [{ status: "running" }],
    problems: [{ message: expect.stringContaining("ralph loops prune --force") }],
  });
  await expect(withLock(checkoutLock(project), () => {}, { waitMs: 0 })).rejects.toMatchObject({
    hint: expect.stringContaining(`delete ${checkoutLock(project)}.lockdir`),
  });

  expect((await pruneLoops(project.root, { force: true })).pruned).toEqual([loop.value.start]);
  expect(lockHolder(checkoutLock(project))).toBeNull();
});

test.runIf(process.platform === "linux")(
  "another boot is a reboot, unless a second kernel may share the folder",
  () => {
    const folder = createProject({}, { git: false }).root;
    const [, , machine, mount] = newOwnerName(ownIdentity(), folder).split("@");
    function lifeOf(machine, mount, newPipe) {
      const path = join(folder, `1-0ther.5-${newPipe}@1@${machine}@${mount}`);
      createOwnerFile(path, { newPipe })();
      return readOwnerFile(path, ownIdentity());
    }

    for (const newPipe of [true, false]) {
      expect(lifeOf("elsewhere", mount, newPipe)).toBe("dead");
      expect(lifeOf(machine, "0ther.77", newPipe)).toBe("dead");
      expect(lifeOf("elsewhere", "0ther.77", newPipe)).toBe("unknown");
    }
  },
);
