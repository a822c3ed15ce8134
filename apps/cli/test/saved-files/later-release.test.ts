import { createLoop } from "@ralph/testkit/project";
import { expect, test } from "vitest";

const LATER = '{ "version": 9, "loops": "a new shape", "projects": "a new shape" }\n';
const REFUSAL = /has format version 9, from a later Ralph/;

/** Those that would otherwise write to, set aside or delete such a file. */
const WRITERS = [
  "run",
  "run --worktree",
  "task done 1",
  "diagnose --fix",
  "loops prune",
  "clean --all",
  "projects add",
];

test.for([
  [".ralph/state.json", "run"],
  [".git/ralph/lanes/in-place.json", "run"],
  [".git/ralph/runs/loop-1772359200-0a3f.json", "run"],
  [".ralph/loops.json", "run"],
  ["../home/.ralph/known-projects.json", "projects"],
])("a later release's %s is named, and no command changes it", async ([file, needsIt]) => {
  const project = createLoop();
  project.write({ [file]: LATER });

  const { code, stderr } = await project.ralph([needsIt]);

  expect({ code, stderr }).toEqual({ code: 1, stderr: expect.stringMatching(REFUSAL) });
  expect(project.calls()).toEqual([]);
  for (const command of WRITERS) {
    const { all } = await project.ralph(command.split(" "));
    expect(all, command).not.toMatch(/corrupt|Unknown (?:arg|opt)/i);
    expect(project.read(file), command).toBe(LATER);
  }
});

test("a later release's snapshot is listed, and not restored", async () => {
  const project = createLoop();
  const ref = "refs/ralph/snapshots/before";
  await project.ralph(["snapshot", "before"]);
  const body = project.git("log", "-1", "--format=%B", `${ref}^3`).replace('"version":1', '"version":9');
  project.git("replace", `${ref}^3`, project.git("commit-tree", "HEAD^{tree}", "-m", body));
  project.write({ "new.txt": "mine" });

  const { code, stderr } = await project.ralph(["rollback", "before", "--yes"]);

  expect({ code, stderr }).toEqual({ code: 1, stderr: expect.stringMatching(REFUSAL) });
  expect(project.read("new.txt")).toBe("mine");
  expect(await project.json(["snapshot"])).toMatchObject([{ name: "before" }]);
});

test("fields that a later release added to this format survive a run", async () => {
  const project = createLoop();
  const files = [".ralph/state.json", "../home/.ralph/known-projects.json"];
  for (const file of files) project.write({ [file]: '{ "version": "1.4", "projects": [], "added": "kept" }' });

  expect(await project.ralph(["run"])).toMatchObject({ code: 0 });

  for (const file of files) expect(JSON.parse(project.read(file))).toMatchObject({ version: "1.4", added: "kept" });
});
