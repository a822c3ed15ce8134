import { createProject, until } from "@ralph/testkit/project";
import { expect, test } from "vitest";

test("git gets all of its input even if the caller is killed at once", async () => {
  const project = createProject();
  const size = 4_000_000;
  project.write({
    "killed.mjs": `import { tryGit } from ${JSON.stringify(new URL("git.ts", import.meta.url))};
      tryGit(".", ["-c", "alias.count=!wc -c > counting && mv counting count", "count"], { stdin: "x".repeat(${size}) });
      process.kill(process.pid, "SIGKILL");`,
  });

  await project.spawn([process.execPath, "--import", import.meta.resolve("tsx"), "killed.mjs"]).finished;

  await until(() => project.exists("count"));
  expect(Number(project.read("count"))).toBe(size);
});
