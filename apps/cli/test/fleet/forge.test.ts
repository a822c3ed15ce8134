import { hasTemporal, NO_TEMPORAL, startTemporal, startWorker } from "@ralph/testkit/fleet";
import { skipOrFailInCi } from "@ralph/testkit/requirements";
import { expect, onTestFinished, test } from "vitest";
import { onGitea } from "../forge/on-gitea.ts";

test("a worker builds an issue and mends its red CI, and the run takes it to a merged pull request", async (context) => {
  if (!hasTemporal) skipOrFailInCi(context, NO_TEMPORAL);
  const agent = 'echo "$MACHINE, call $call$GITEA_TOKEN" >> work.txt; tick';
  const { project, run, owner, file, ci, pushUrl } = await onGitea(context, { agent, forge: 'merge = "squash"' });
  const { address, stop } = await startTemporal();
  onTestFinished(stop);
  const origin = project.git("remote", "get-url", "origin");
  project.write({ "../home-vm1/.gitconfig": `[url "${pushUrl}"]\ninsteadOf = ${origin}\n` });
  startWorker(project, address, "vm1");
  const issue = await file("Add the work");
  const onFleet = () => run("--fleet", address, "--issues", "ralph", "--pr");

  const first = await onFleet();
  expect(await owner("GET /pulls"), first.all).toMatchObject([{ number: 2 }]);
  await ci(2, "failure", "3 tests fail in parser");
  await onFleet();
  await ci(2, "success");
  const last = await onFleet();

  expect(last.code, last.all).toBe(0);
  expect(project.calls()[1]?.prompt).toContain("3 tests fail in parser");
  expect(await owner("GET /pulls/2")).toMatchObject({ merged: true });
  expect(await owner(`GET /issues/${issue}`)).toMatchObject({ state: "closed" });
  expect(project.read("work.txt")).toBe("vm1, call 1\nvm1, call 2\n");
  expect(project.git("ls-remote", pushUrl)).not.toContain("refs/ralph");
});
