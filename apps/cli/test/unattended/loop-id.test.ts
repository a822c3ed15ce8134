import { createLoop, until } from "@ralph/testkit/project";
import { expect, test } from "vitest";
import { HANG, recorded } from "./agents.ts";

test("with ralph-orchestrator's flags, a killed loop goes on under its id", async () => {
  const project = createLoop({ agent: `echo $RALPH_LOOP_ID >> "$RECORDS/ids"; [ $call != 1 ] || ${HANG}; finish` });
  const command = ["run", "--continue", "--loop-id", "calm-otter", "--skip-preflight", "-c", "max_iterations=2"];
  const first = project.start(command);
  await until(() => recorded(project, "ids").length > 0);
  first.child.kill("SIGKILL");
  await first.finished;

  expect(await project.json(command)).toMatchObject({ loop_id: "calm-otter", exit_code: 0 });
  expect(recorded(project, "ids")).toEqual(["calm-otter", "calm-otter"]);
});

test("an id that is no file name is refused, and a worktree gets one of its own", async () => {
  const project = createLoop();

  expect((await project.ralph(["run", "--loop-id", "../a"])).stderr).toContain("cannot be a loop's id");
  expect(await project.ralph(["run", "--worktree", "--loop-id", "a"])).toMatchObject({
    code: 0,
    all: expect.stringContaining("under a new id"),
  });
});
