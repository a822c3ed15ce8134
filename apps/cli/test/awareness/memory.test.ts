import { addMemory } from "@ralph/core/memories/write";
import { createProject, useSandbox } from "@ralph/testkit/project";
import { expect, test } from "vitest";
import { addWorktree, knownProject } from "./state.ts";

const memory = (project, ...args) => project.ralph(["tools", "memory", ...args]);
const memoryJson = (project, ...args) => project.json(["tools", "memory", ...args]);

test("a memory is added, found, shown, primed and deleted", async () => {
  const project = createProject();
  const content = "Port 5432 refused:\n\n  start the database first";
  const { stdout } = await memory(project, "add", content, "-t", "fix", "--tags", "db, Docker");
  const [, id] = stdout.match(/^Memory stored: (mem-\d+-[0-9a-f]{4})\n$/);
  await memory(project, "add", "--", "--force is never needed");

  const stored = {
    id,
    memory_type: "fix",
    content,
    tags: ["db", "Docker"],
    created: expect.any(String),
    project: project.root,
  };
  expect(await memoryJson(project, "search", "DOCKER")).toEqual([stored]);
  expect(await memoryJson(project, "show", id)).toEqual(stored);
  expect((await memory(project, "list", "-t", "fix", "--format", "quiet")).stdout).toBe(`${id}\n`);
  expect((await memory(project, "prime", "--tags", "db")).stdout).toMatch(/^# Memories\n\n## Fixes\n\n### mem/);

  await memory(project, "delete", id);
  expect(await memoryJson(project, "list")).toMatchObject([{ content: "--force is never needed" }]);
  expect(await memory(project, "delete", id)).toMatchObject({ code: 1 });
});

test("a memory added in a worktree is the main project's", async () => {
  const project = createProject();
  await project.ralph(["tools", "memory", "add", "Shared"], { cwd: addWorktree(project, "one") });
  expect(project.read(".ralph/agent/memories.md")).toContain("> Shared");
});

test("search shows ten matches, and says that there are more", async () => {
  const project = createProject();
  for (let n = 0; n < 12; n++) await addMemory(project.root, { type: "fix", content: `note ${n}`, tags: [] });
  expect((await memory(project, "search", "note")).stderr).toContain("2 more matches");
  expect(await memoryJson(project, "search", "note", "--all")).toHaveLength(12);
  expect(await memoryJson(project, "list", "--last", "1")).toMatchObject([{ content: "note 11" }]);
});

test("init replaces a file only with --force, and keeps a copy", async () => {
  const project = createProject({ ".ralph/agent/memories.md": "My notes\n" });
  expect(await memory(project, "init")).toMatchObject({ code: 1 });
  const { copy } = await memoryJson(project, "init", "--force");
  expect(project.read(copy)).toBe("My notes\n");
  expect(project.read(".ralph/agent/memories.md")).toBe(
    "# Memories\n\n## Patterns\n\n## Decisions\n\n## Fixes\n\n## Context\n",
  );
});

test("prime refuses --global with the reason, and an unknown type is named", async () => {
  const project = createProject();
  expect(await memory(project, "prime", "-g")).toMatchObject({
    code: 1,
    stderr: expect.stringContaining("one project's agent"),
  });
  expect(await memory(project, "add", "x", "-t", "idea")).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('"idea"'),
  });
});

test("projects are added from any of their folders, named, and removed without touching them", async () => {
  const sandbox = useSandbox();
  const api = await knownProject(sandbox, "api");
  const web = sandbox.project({ "src/a.ts": "", "ralph.yml": "core:\n  project_name: shop\n" }, { name: "web" });
  await api.ralph(["projects", "add", "../web/src"]);
  expect(await api.json(["projects"])).toMatchObject([{ name: "api" }, { name: "shop", path: web.root }]);
  await api.ralph(["projects", "remove", "shop"]);
  expect(await api.json(["projects", "list"])).toMatchObject([{ name: "api" }]);
  expect(web.exists("src/a.ts")).toBe(true);
  expect(await api.ralph(["projects", "add", "nowhere"])).toMatchObject({ code: 1 });
});
