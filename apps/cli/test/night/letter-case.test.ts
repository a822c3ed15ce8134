import { readdirSync } from "node:fs";
import { dirname, join } from "node:path";
import { createLoop } from "@ralph/testkit/project";
import { requireProgram } from "@ralph/testkit/requirements";
import { expect, test } from "vitest";

/** A Mac's disk ignores letter case by itself. */
async function ignoreCase(project, context) {
  project.git("config", "core.ignorecase", "true");
  if (process.platform === "darwin") return {};
  const [gcc, library] = [requireProgram(context, "gcc"), project.path("../ignore-case.so")];
  const build = [gcc, "-shared", "-fPIC", "-o", library, join(import.meta.dirname, "ignore-case.c")];
  const { code, all } = await project.spawn(build, { env: { PATH: dirname(gcc) } }).finished;
  expect(code, all).toBe(0);
  return { LD_PRELOAD: library };
}

test.for([
  ["git mv button.js Button.js; tick", "main"],
  [`node -e 'fs.renameSync("button.js", "Button.js")'; tick`, "main"],
  ["git mv button.js Button.js; echo 'BLOCKED: why?'", "ralph/blocked/1"],
])("a rename of letter case alone gives one file: %s", async ([agent, branch], context) => {
  const project = createLoop({
    tasks: "- [ ] A\n  - Verify: `ls | grep -q Button`\n",
    files: { "button.js": "1\n" },
    agent,
  });

  await project.ralph(["run"], { env: await ignoreCase(project, context) });

  expect(project.git("ls-tree", "--name-only", branch).match(/button.*/gi)).toEqual(["Button.js"]);
  expect(readdirSync(project.root).filter((name) => /button/i.test(name))).toEqual([
    branch === "main" ? "Button.js" : "button.js",
  ]);
});
