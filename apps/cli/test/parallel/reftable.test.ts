import { existsSync, rmSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { REPO_ROOT } from "@ralph/testkit/paths";
import { createLoop } from "@ralph/testkit/project";
import { expect, test } from "vitest";

const RECENT_GIT = join(REPO_ROOT, ".ci/git/bin/git");

test("in a repository with reftable refs, a waiting branch is known by its worktree", async (context) => {
  const project = createLoop();
  if (existsSync(RECENT_GIT)) {
    rmSync(join(project.sandbox.bin, "git"));
    symlinkSync(RECENT_GIT, join(project.sandbox.bin, "git"));
  }
  const migration = await project.spawn(["git", "refs", "migrate", "--ref-format=reftable"]).finished;
  if (migration.code !== 0) context.skip("this git cannot move a repository to reftable; 2.48 and later can");
  await project.ralph(["run", "--parallel", "--no-auto-merge"]);

  const [loop] = await project.json(["loops"]);

  expect(loop).toMatchObject({ status: "queued", location: ".ralph/worktrees/1" });
  expect(await project.ralph(["loops", "discard", "--yes", loop.id])).toMatchObject({ code: 0 });
  expect(project.git("branch", "--list", "ralph/*")).toBe("");
});
