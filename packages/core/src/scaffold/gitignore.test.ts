import { createProject } from "@ralph/testkit/project";
import type { Project } from "@ralph/testkit/sandbox";
import { expect, test } from "vitest";
import { ensureRalphGitignore } from "./gitignore.ts";

const ARTIFACTS = [
  "state.json",
  "state.json.123",
  "logs/a.log",
  "events-1.jsonl",
  "loops.json.lockdir/1",
  "agent/scratchpad.md",
  "agent/memories.md.lock",
];
const KEPT = ["agent/memories.md", "specs/logs/a.md"];

function statusAfterRun(project: Project): string[] {
  ensureRalphGitignore(project.root);
  project.write(Object.fromEntries([...ARTIFACTS, ...KEPT].map((file) => [`.ralph/${file}`, ""])));
  return project.git("status", "--porcelain", "-uall").split("\n");
}

test("artifacts are ignored, and memories and specs are not", () => {
  expect(statusAfterRun(createProject())).toEqual([".gitignore", ...KEPT].map((file) => `?? .ralph/${file}`));
});

test("the user's own file is left as it is", () => {
  const project = createProject({ ".ralph/.gitignore": "notes/\n" });
  expect(statusAfterRun(project)).toEqual(KEPT.map((file) => `?? .ralph/${file}`));
});

test("a missing line comes back, above the user's", () => {
  const project = createProject();
  ensureRalphGitignore(project.root);
  const edited = `${project.read(".ralph/.gitignore").replace("/logs/\n", "")}!/logs/\n`.replaceAll("\n", "\r\n");
  project.write({ ".ralph/.gitignore": edited });

  expect(statusAfterRun(project)).toContain("?? .ralph/logs/a.log");
  ensureRalphGitignore(project.root);
  expect(project.read(".ralph/.gitignore")).toBe(edited.replace("\r\n", "\r\n/logs/\r\n"));
});
