import { chmodSync, lstatSync, readdirSync, statSync, symlinkSync } from "node:fs";
import { createProject } from "@ralph/testkit/project";
import { expect, test } from "vitest";
import { writeAtomic } from "./atomic-write.ts";
import { scratchPath, sweepScratch } from "./scratch.ts";

test("a file keeps its mode, and a link to it stays a link", () => {
  const project = createProject({ "real.md": "old" }, { git: false });
  chmodSync(project.path("real.md"), 0o666);
  symlinkSync("real.md", project.path("link.md"));

  writeAtomic(project.path("link.md"), "new");

  expect(project.read("real.md")).toBe("new");
  expect(statSync(project.path("real.md")).mode & 0o777).toBe(0o666);
  expect(lstatSync(project.path("link.md")).isSymbolicLink()).toBe(true);
});

test("a write that fails leaves nothing behind", () => {
  const project = createProject({ "folder/file": "" }, { git: false });

  expect(() => writeAtomic(project.path("folder"), "new")).toThrow("EISDIR");
  expect(readdirSync(project.root)).toEqual(["folder"]);
});

test("a sweep takes a dead writer's scratch files, and neither a living one's nor the user's", async () => {
  const project = createProject({}, { git: false });
  const writer = project.spawn(["true"]);
  await writer.finished;
  const kept = ["TODO.md.20260101", "TODO.md.tmp", scratchPath("TODO.md")];
  const dead = scratchPath("TODO.md").replace(String(process.pid), String(writer.pid));
  project.write(Object.fromEntries([...kept, dead].map((name) => [name, ""])));

  sweepScratch(project.root);

  expect(readdirSync(project.root).sort()).toEqual(kept.sort());
});
