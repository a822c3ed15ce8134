import { readdirSync } from "node:fs";
import { appendMergeEvent } from "@ralph/core/merge-queue/queue";
import { withLock } from "@ralph/core/system/lock";
import { inContainer } from "@ralph/testkit/container";
import { RALPH_BIN } from "@ralph/testkit/paths";
import { createLoop, until } from "@ralph/testkit/project";
import { expect, test } from "vitest";

const AGENT = "await_release $call; finish";

const startInContainer = (context, project, ...args) =>
  project.spawn([...inContainer(context), "node", RALPH_BIN, ...args]);

test("a run on the host leaves a container's run alone, and a new container resumes it after a kill", async (context) => {
  const project = createLoop({ tasks: ["A"], agent: AGENT });
  const first = startInContainer(context, project, "run");
  await until(() => project.calls()[0]);

  expect(await project.json(["loops"])).toMatchObject([{ status: "running" }]);
  const second = await project.ralph(["step"]);
  expect(second.all).toContain("process 1 of another pid namespace");
  expect([second.code, first.child.exitCode, project.calls().length]).toEqual([1, null, 1]);

  first.child.kill("SIGKILL");
  await first.finished;
  project.write({ ".git/index.lock": "" });
  project.release("2");
  const resumed = await startInContainer(context, project, "run").finished;
  expect(resumed.all).toContain("did not end cleanly");
  expect([resumed.code, project.git("show", "HEAD:A.txt")]).toEqual([0, "A"]);
  expect(readdirSync(project.path(".git/ralph/processes"))).toEqual([]);
});

test("the host's run is stopped from a container", async (context) => {
  const project = createLoop({ tasks: ["A"], agent: AGENT });
  const run = project.start(["run"]);
  await until(() => project.calls()[0]);

  const stop = await startInContainer(context, project, "loops", "stop").finished;

  expect(stop.all).toContain("Stopped loop-");
  expect((await run.finished).code).toBe(1);
});

test("a merge is under way while its lock is held, whatever pid a container left in the queue", async () => {
  const project = createLoop();
  await project.ralph(["run", "--worktree", "--no-auto-merge"]);
  const [{ id }] = await project.json(["loops"]);
  appendMergeEvent(project.root, id, { type: "merging", pid: process.pid });
  const discard = () => project.ralph(["loops", "discard", id, "--yes"]);

  expect((await withLock(project.path(".git/ralph/merge"), discard)).stderr).toContain("is being merged");
  expect((await discard()).code).toBe(0);
});
