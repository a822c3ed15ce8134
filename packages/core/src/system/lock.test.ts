import { once } from "node:events";
import { fileURLToPath } from "node:url";
import { REPO_ROOT } from "@ralph/testkit/paths";
import { createProject, until } from "@ralph/testkit/project";
import { expect, test } from "vitest";
import { lockHolder, tryLock, withLock } from "./lock.ts";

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
