import { execFileSync } from "node:child_process";
import { existsSync, rmSync } from "node:fs";
import { dirname } from "node:path";
import { createProject } from "@ralph/testkit/project";
import fc from "fast-check";
import { expect, test } from "vitest";
import { resolveWorkspace } from "../workspace.ts";
import { listLoops } from "./list.ts";
import { announceLoop, newLoopId, writeLiveStatus } from "./presence.ts";
import { foreignLoop } from "./registry.ts";
import { stopLoop } from "./stop.ts";

const loopsOf = (project) => listLoops(project.root).loops;
const announce = (project, fields = {}) =>
  announceLoop(resolveWorkspace(project.root), { id: "one", prompt: "Add login", ...fields });

test("ids have the documented form", () => {
  expect(newLoopId()).toMatch(/^loop-\d{10}-[0-9a-f]{4}$/);
});

test("an in-place loop is listed until it withdraws, in files that ralph-orchestrator can read", async () => {
  const project = createProject();
  const presence = await announce(project);
  expect(JSON.parse(project.read(".ralph/loop.lock"))).toMatchObject({ pid: process.pid, prompt: "Add login" });
  expect(project.path(project.read(".ralph/current-events"))).toBe(presence.eventsFile);
  expect(loopsOf(project)).toMatchObject([{ id: "one", primary: true, status: "running" }]);
  expect(foreignLoop(project.root)).toBeNull();

  await presence.withdraw();
  await presence.restore();
  expect(loopsOf(project)).toEqual([]);
});

test("any worker's id, prompt and status read back as written", async () => {
  const project = createProject();
  const text = fc.string({ unit: "grapheme", minLength: 1, maxLength: 5 });
  const status = fc.record({
    task: fc.option(fc.record({ id: text, title: text })),
    iteration: fc.nat(),
    activity: text,
    waitingUntil: fc.option(text),
    logFile: fc.option(text),
  });
  const workers = fc.uniqueArray(fc.record({ id: text, prompt: text, live: status }), {
    selector: ({ id }) => id,
    maxLength: 4,
  });
  const property = fc.asyncProperty(workers, async (loops) => {
    const handles = [];
    for (const { id, prompt, live } of loops) {
      handles.push(await announce(project, { id, prompt, worktreePath: project.path(".worktrees/w") }));
      writeLiveStatus(project.root, id, live);
    }
    expect(loopsOf(project)).toMatchObject(loops);
    await Promise.all(handles.map((handle) => handle.withdraw()));
    expect(loopsOf(project)).toEqual([]);
  });
  await fc.assert(property, { seed: 9, numRuns: 20 });
});

test("restore puts back what an agent deleted", async () => {
  const project = createProject();
  const handles = [await announce(project), await announce(project, { id: "two", worktreePath: project.path("w") })];
  rmSync(project.path(".ralph"), { recursive: true });
  for (const handle of handles) await handle.restore();
  expect(loopsOf(project).map(({ id, status }) => [id, status])).toEqual([
    ["one", "running"],
    ["two", "running"],
  ]);
  expect(handles.every(({ eventsFile }) => existsSync(eventsFile))).toBe(true);
});

test("a loop in the user's own linked worktree belongs to the main project", async () => {
  const project = createProject();
  const linked = project.path("../linked");
  project.git("worktree", "add", "-q", "-b", "feature", linked);
  const { eventsFile } = await announceLoop(resolveWorkspace(linked), { id: "one", prompt: "" });
  expect(loopsOf(project)).toMatchObject([{ id: "one", primary: false, status: "running", worktreePath: linked }]);
  expect(dirname(eventsFile)).toBe(project.path(".ralph"));
  expect(project.exists("../linked/.ralph/loop.lock")).toBe(true);
});

test("a leftover stop marker does not stop the next run, and a new one counts once", async () => {
  const project = createProject({ ".ralph/stop-requested": "", ".ralph/live/one.stop": "" });
  const presence = await announce(project);
  expect(presence.takeStopRequest()).toBe(false);
  project.write({ ".ralph/stop-requested": "" });
  expect([presence.takeStopRequest(), presence.takeStopRequest()]).toEqual([true, false]);
});

test("a request to one worker reaches its whole run", async () => {
  const project = createProject();
  const run = await announce(project);
  await announce(project, { id: "worker", worktreePath: project.path("w") });
  expect(await stopLoop(project.root, "worker", "after-iteration")).toEqual({
    outcome: "requested",
    alongWith: ["one"],
  });
  expect(run.takeStopRequest()).toBe(true);
});

test("in a copy of a project, the original's loop is stale", async () => {
  const project = createProject();
  await announce(project);
  execFileSync("cp", ["-R", project.root, project.path("../copy")], { env: project.sandbox.env });
  expect(listLoops(project.path("../copy")).loops).toMatchObject([{ status: "stale", pid: null }]);
});

test("a corrupt registry is reported by readers, and set aside by a writer", async () => {
  const project = createProject({ ".ralph/loops.json": "{broken" });
  expect(listLoops(project.root).problems[0].message).toContain("loops.json: it is corrupt");
  const { problems } = await announce(project, { worktreePath: project.path("w") });
  expect(project.read(problems[0].message.match(/aside as (.*)\.$/)[1])).toBe("{broken");
  expect(loopsOf(project)).toHaveLength(1);
});
