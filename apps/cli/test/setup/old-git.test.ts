import { realpathSync, rmSync } from "node:fs";
import { join } from "node:path";
import { createLoop } from "@ralph/testkit/project";
import { expect, test } from "vitest";

test("a git that is too old refuses the run before any agent is paid for", async () => {
  const project = createLoop();
  const path = join(project.sandbox.bin, "git");
  const real = realpathSync(path);
  rmSync(path);
  project.write({ [path]: `#!/bin/sh\n[ "$1" = --version ] && exec echo git version 2.9.5\nexec '${real}' "$@"\n` });

  const { code, stderr } = await project.ralph(["run"]);

  expect({ code, stderr }).toEqual({ code: 1, stderr: expect.stringMatching(/git 2.9.5 is too old.*2.32 or later/s) });
  expect(project.calls()).toEqual([]);
});
