import { realpathSync, rmSync } from "node:fs";
import { createProject, enterSandbox } from "@ralph/testkit/project";
import { expect, test } from "vitest";
import { mergeTrees } from "./merge-trees.ts";

test.for(["this git", "a git before 2.38"])("%s merges commits without touching the checkout", async (which) => {
  const project = createProject({ a: "old\n", b: "old\n" });
  enterSandbox(project.sandbox);
  for (const [branch, file] of Object.entries({ one: "a", two: "b", clash: "a" })) {
    project.git("switch", "-qc", branch, "main");
    project.write({ [file]: `${branch}\n` });
    project.git("commit", "-qam", branch);
  }
  if (which !== "this git") {
    const link = `${project.sandbox.bin}/git`;
    const real = realpathSync(link);
    rmSync(link);
    project.write({ [link]: `#!/bin/sh\ncase "$*" in *merge-tree*) exit 129;; esac\nexec ${real} "$@"\n` });
  }

  const tree = await mergeTrees(project.root, "one", "two");

  expect(project.git("show", `${tree}:a`, `${tree}:b`)).toBe("one\ntwo");
  expect(await mergeTrees(project.root, "one", "clash")).toBeNull();
  expect(project.git("status", "--porcelain")).toBe("");
});
