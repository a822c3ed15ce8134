import { writeFileSync } from "node:fs";
import { createProject } from "@ralph/testkit/project";
import { expect, test } from "vitest";
import { findTaskList, readTaskList } from "./locate.ts";

const LIST = "- [ ] A\n";
const folder = (files: Record<string, string>) => createProject(files, { git: false });

test.for<[Record<string, string>, string | undefined, string | null]>([
  [{ "README.md": LIST }, undefined, null],
  [{ "@fix_plan.md": LIST }, undefined, "@fix_plan.md"],
  [{ "scripts/ralph/prd.json": "{}" }, undefined, "scripts/ralph/prd.json"],
  [{ ".ralph/prd.md": LIST }, undefined, ".ralph/prd.md"],
  [{ ".ralph/PRD.md": LIST, "PRD.md": LIST }, undefined, ".ralph/PRD.md"],
  [{ ".ralph/PRD.md": "## Tasks\n", "tasks.yaml": "- title: A" }, ".ralph/PRD.md", "tasks.yaml"],
  [{ ".ralph/PRD.md": "## Tasks\n", "PRD.md": "Prose" }, undefined, ".ralph/PRD.md"],
  [{ "prd.json": "{ broken", "fix_plan.md": LIST }, undefined, "prd.json"],
  [{ "docs/todo.md": "", "PRD.md": LIST }, "./docs/todo.md", "docs/todo.md"],
  [{ "IMPLEMENTATION_PLAN.md": LIST }, "gone.md", "IMPLEMENTATION_PLAN.md"],
])("among %j, with %s configured, the list is %s", ([files, configured, expected]) => {
  expect(findTaskList(folder(files).root, configured)).toBe(expected);
});

test("reading keeps the BOM, and tells missing from unreadable", () => {
  const project = folder({ "PRD.md": `\ufeff${LIST}`, "docs/a": "" });
  writeFileSync(project.path("old.md"), Buffer.from("- [ ] A\n- [ ] Café\n", "latin1"));

  expect(readTaskList(project.root, "PRD.md").text).toBe(`\ufeff${LIST}`);
  expect(() => readTaskList(project.root, "gone.md")).toThrow("gone.md does not exist");
  expect(() => readTaskList(project.root, "docs")).toThrow("docs is a folder with no task file");
  expect(() => readTaskList(project.root, "old.md")).toThrow("old.md:2: not UTF-8 text");
});
