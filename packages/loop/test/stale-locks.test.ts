import { showLife } from "@ralph/core/system/show-life";
import { resolveWorkspace } from "@ralph/core/workspace";
import { inContainer } from "@ralph/testkit/container";
import { REPO_ROOT } from "@ralph/testkit/paths";
import { createProject } from "@ralph/testkit/project";
import { expect, test } from "vitest";

/** Clears the locks from a container, on a clock that gains a second whenever it is read. `meanwhile` runs once the wait has begun. */
function clearInContainer(context, project, meanwhile = "") {
  const script = `const { clearStaleLocks } = await import(${JSON.stringify(new URL("../src/git/stale-locks.ts", import.meta.url))});
    const fs = await import("node:fs"), root = process.argv[1];
    let calls = 0;
    performance.now = () => calls++ * 1000;
    const cleared = clearStaleLocks(root, root);
    ${meanwhile}
    console.log(await cleared);`;
  const argv = ["node", "--import", "tsx", "--input-type=module", "-e", script, project.root];
  return project.spawn([...inContainer(context), ...argv], { cwd: REPO_ROOT }).finished;
}

test("from a container, an unseen git gets time to finish with its lock", async (context) => {
  const project = createProject();
  project.write({ ".git/index.lock": "" });

  const finish = 'fs.renameSync(root + "/.git/index.lock", root + "/.git/written");';
  expect((await clearInContainer(context, project, finish)).all).toBe("[]\n");
});

test("from a container, git's lock is not taken while a run lives outside", async (context) => {
  const project = createProject();
  project.write({ ".git/index.lock": "" });
  showLife(resolveWorkspace(project.root));

  expect((await clearInContainer(context, project)).stderr).toContain(`may be running here for process ${process.pid}`);
  expect(project.exists(".git/index.lock")).toBe(true);
});
