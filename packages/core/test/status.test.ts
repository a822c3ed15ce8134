import { createLoop, until } from "@ralph/testkit/project";
import { expect, test } from "vitest";
import { readStatus } from "../src/status.ts";

test("an agent's tick reads as open until Ralph has checked it", async () => {
  const project = createLoop({ agent: "finish; await_release end" });
  const tasks = () => readStatus(project.root).tasks;
  const run = project.start(["run"]);

  await until(() => project.read(".ralph/PRD.md").includes("[x] A"));
  expect(tasks()).toMatchObject([{ title: "A", status: "open", verified: false }]);

  project.release("end");
  await run.finished;
  expect(tasks()).toMatchObject([{ status: "done", verified: true, commit: project.git("rev-parse", "HEAD") }]);
});
