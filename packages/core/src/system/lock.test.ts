import { once } from "node:events";
import { mkdirSync, renameSync, rmSync, utimesSync, writeFileSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import { REPO_ROOT } from "@ralph/testkit/paths";
import { createProject, until } from "@ralph/testkit/project";
import * as lockfile from "proper-lockfile";
import { expect, onTestFinished, test, vi } from "vitest";
import { lockHolder, tryLock, withLock } from "./lock.ts";
import { ownIdentity } from "./process-identity.ts";

test("callers take turns", async () => {
  const file = createProject({}, { git: false }).path("counter");
  let counter = 0;
  const increment = async () => {
    const seen = counter;
    await new Promise(setImmediate);
    counter = seen + 1;
  };

  await Promise.all(Array.from({ length: 20 }, () => withLock(file, increment)));

  expect(counter).toBe(20);
  expect(lockHolder(file)).toBeNull();
});

test("a paused holder keeps the lock and is named; a dead one loses it at once", async () => {
  const project = createProject({}, { git: false });
  const file = project.path("data");
  const script = `import(${JSON.stringify(fileURLToPath(new URL("lock.ts", import.meta.url)))})
    .then(({ tryLock }) => tryLock(${JSON.stringify(file)})).then(() => { console.log("held"); setInterval(() => {}, 1000); })`;
  const holder = project.spawn(["node", "--import", "tsx", "-e", script], { cwd: REPO_ROOT });
  await until(() => holder.output().includes("held"));

  holder.child.kill("SIGSTOP");
  await expect(withLock(file, () => {}, { waitMs: 100 })).rejects.toThrow(`locked by process ${holder.pid}`);
  holder.child.kill("SIGKILL");
  await once(holder.child, "exit");

  const release = await tryLock(file);
  expect(lockHolder(file)?.pid).toBe(process.pid);
  await release?.();
});

test("the wait starts again for each new holder", async () => {
  const file = createProject({}, { git: false }).path("data");
  const { pid, start } = ownIdentity();
  const holder = (turn) => `${file}.lockdir/${pid}-${start}-${turn}`;
  mkdirSync(`${file}.lockdir`);
  writeFileSync(holder(0), "");
  const clock = vi.spyOn(performance, "now").mockReturnValue(0);
  onTestFinished(() => clock.mockRestore());

  const waiter = withLock(file, () => "taken", { waitMs: 1000 });
  for (let turn = 1; turn <= 5; turn++) {
    renameSync(holder(turn - 1), holder(turn));
    clock.mockReturnValue(turn * 900);
    await sleep(60);
  }
  rmSync(holder(5));

  expect(await waiter).toBe("taken");
});

test("a shared lock and plain proper-lockfile exclude each other, until that one goes stale", async () => {
  const file = createProject({ data: "" }, { git: false }).path("data");
  const options = { lockPath: `${file}.lock`, shared: true };

  const releaseTheirs = await lockfile.lock(file);
  expect(await tryLock(file, options)).toBeNull();
  await releaseTheirs();
  await withLock(file, () => expect(lockfile.lock(file)).rejects.toMatchObject({ code: "ELOCKED" }), options);

  mkdirSync(options.lockPath);
  utimesSync(options.lockPath, 0, 0);
  expect(await withLock(file, () => "taken", options)).toBe("taken");
});
