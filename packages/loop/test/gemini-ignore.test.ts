import { createProject } from "@ralph/testkit/project";
import { expect, test } from "vitest";
import { withReadableList } from "../src/agent/gemini-ignore.ts";

const ownFile = (project) => (project.exists(".geminiignore") ? project.read(".geminiignore") : null);
const during = (project, list) => withReadableList(project.root, project.path(list), async () => ownFile(project));

test.for([null, "", "secret", "sécret\r\n"])("a .geminiignore of %j is as it was afterwards", async (text) => {
  const project = createProject({ ".gitignore": "plans/\n", ...(text !== null && { ".geminiignore": text }) });

  expect(await during(project, "plans/[a].md")).toContain("\n!/plans\n!/plans/\\[a\\].md\n");
  expect(ownFile(project)).toBe(text);
});

test("lines that a crash left go with the next call, and a list that is not ignored needs none", async () => {
  const project = createProject({ ".gitignore": "plans/\n" });
  project.write({ ".geminiignore": await during(project, "plans/a.md") });

  await during(project, "plans/a.md");

  expect(await during(project, "TODO.md")).toBeNull();
});
