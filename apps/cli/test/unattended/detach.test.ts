import { isRunning } from "@ralph/testkit/processes";
import { createLoop, until } from "@ralph/testkit/project";
import { expect, test } from "vitest";
import { HANG } from "./agents.ts";

test("a detached run gives the shell back, is listed, keeps a log, and can be stopped", async () => {
  const project = createLoop({ agent: HANG });

  const { pid, log_path: log } = await project.json(["run", "--detach"]);

  await until(() => project.calls().length > 0);
  expect(await project.json(["loops", "list"])).toMatchObject([{ status: "running", pid }]);
  expect((await project.ralph(["loops", "stop"])).code).toBe(0);
  await until(() => !isRunning(pid));
  expect(project.read(log)).toContain("Stopped on request");
  expect(isRunning(project.calls()[0].pid)).toBe(false);
});

test("a run that refuses to start says so in the foreground", async () => {
  const project = createLoop({ files: { "a.txt": "one" } });
  project.write({ "a.txt": "two" });

  const run = await project.ralph(["run", "--detach"]);

  expect(run).toMatchObject({ code: 1, stderr: expect.stringContaining("uncommitted changes in a.txt") });
  expect(await project.json(["run", "--detach"])).toMatchObject({ exit_code: 1 });
});
