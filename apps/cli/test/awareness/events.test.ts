import { symlinkSync } from "node:fs";
import { announceLoop } from "@ralph/core/loops/presence";
import { resolveWorkspace } from "@ralph/core/workspace";
import { createProject, useSandbox } from "@ralph/testkit/project";
import { expect, test } from "vitest";
import { addWorktree, jsonl, knownProject, snapshot } from "./state.ts";

const event = (minute, topic, more) => ({ ts: `2026-03-01T10:0${minute}:00+00:00`, topic, ...more });
const announceIn = (project, id) =>
  announceLoop(resolveWorkspace(project.root), { id, prompt: "", worktreePath: addWorktree(project, id) });

test("events come from all files, oldest first, each with its loop; a bad line is named", async () => {
  const project = createProject({
    ".ralph/events-20260301-100000.jsonl": `${jsonl(event(1, "a"))}oops\n${jsonl(event(4, "b", { iteration: 2 }))}`,
    ".ralph/events-20260301-100100-loop-7.jsonl": jsonl(event(2, "b", { payload: "two\nlines" })),
  });
  expect(await project.ralph(["events"])).toMatchObject({
    stdout: `[2026-03-01 10:01:00]  (primary)  a
[2026-03-01 10:02:00]  loop-7     b  two lines
[2026-03-01 10:04:00]  (primary)  b
`,
    stderr: `warning: Skipped 1 bad line at ${project.path(".ralph/events-20260301-100000.jsonl")}:2.\n`,
  });
  expect(await project.json(["events", "--topic", "b", "--last", "1"])).toMatchObject([{ iteration: 2 }]);
  expect(await project.json(["events", "--iteration", "0"])).toHaveLength(2);
  expect(await project.json(["events", "--file", ".ralph/events-20260301-100100-loop-7.jsonl"])).toHaveLength(1);
});

test("emit from a subfolder stores text as typed, and JSON as JSON, at the root", async () => {
  const project = createProject({ "src/deep/file.ts": "" });
  for (const args of [["007"], ["--", "- a list"], ['{"n":1}', "--json"], []]) {
    expect((await project.ralph(["emit", "t", ...args], { cwd: "src/deep" })).all).toBe("Event emitted: t\n");
  }
  const lines = project.read(".ralph/events.jsonl").trim().split("\n");
  expect(lines.map((line) => JSON.parse(line).payload)).toEqual(["007", "- a list", { n: 1 }, null]);
});

test.each([
  [["emit", "t", "-g"], "every project is almost always a mistake"],
  [["emit", "t", "{", "--json"], "not valid JSON"],
  [["emit", "fix the login"], "is not a topic"],
  [["emit", "human.guidance"], "is empty"],
  [["emit", "t", "--ts", "noon"], "RFC 3339"],
  [["emit", "t", "--project", "src"], 'No project is named "src"'],
  [["emit", "t", "--loop", "nothing"], "No loop has an id"],
])("%j is refused, and writes nothing", async (args, message) => {
  const project = createProject({ "src/file.ts": "" });
  expect(await project.ralph(args)).toMatchObject({ code: 1, stderr: expect.stringContaining(message) });
  expect(project.exists(".ralph")).toBe(false);
});

test("two projects of one name are both listed, and a path decides", async () => {
  const sandbox = useSandbox();
  const [first, second] = [await knownProject(sandbox, "a/api"), await knownProject(sandbox, "b/api")];
  const { code, stderr } = await first.ralph(["emit", "t", "--project", "api"]);
  expect([code, stderr.includes(first.root), stderr.includes(second.root)]).toEqual([1, true, true]);
  await first.ralph(["emit", "t", "--project", "../../b/api"]);
  expect(await first.json(["events", "-g"])).toMatchObject([{ project: second.root }]);
});

test("guidance reaches every running loop or the one named, and says when none runs", async () => {
  const project = createProject();
  expect((await project.ralph(["emit", "human.guidance", "none"])).stderr).toContain("No loop is running");
  await announceIn(project, "one");
  await announceIn(project, "two");
  expect((await project.ralph(["emit", "human.guidance", "both"])).all).toContain("(to one, two)");
  await project.ralph(["emit", "human.guidance", "named", "--loop", "tw"]);
  await project.ralph(["emit", "human.guidance", "inside"], { cwd: ".worktrees/one" });
  const seenBy = async (id) => (await project.json(["loops", "logs", id])).map(({ payload }) => payload);
  expect([await seenBy("one"), await seenBy("two")]).toEqual([
    ["both", "inside"],
    ["both", "named"],
  ]);
});

test("an agent's environment decides where its events go, unless --project is given", async () => {
  const sandbox = useSandbox();
  const [project, other] = [await knownProject(sandbox, "app"), await knownProject(sandbox, "other")];
  const { eventsFile } = await announceIn(project, "one");
  const env = {
    RALPH_EVENTS_FILE: eventsFile,
    RALPH_LOOP_ID: "one",
    RALPH_ITERATION: "4",
    RALPH_WORKSPACE_ROOT: project.path(".worktrees/one"),
  };
  await other.ralph(["emit", "own"], { env });
  await project.ralph(["emit", "named", "--project", "other"], { env });
  expect(await project.json(["events", "-g"])).toMatchObject([
    { topic: "own", loop_id: "one", iteration: 4, project: project.root },
    { topic: "named", loop_id: "(primary)", iteration: 0, project: other.root },
  ]);
});

test("a marker or variable that points out of the project is ignored with a warning", async () => {
  const sandbox = useSandbox();
  const [project, victim] = [sandbox.project(), sandbox.project({ ".ralph/events.jsonl": "" }, { name: "victim" })];
  const outside = victim.path(".ralph/events.jsonl");
  project.write({ ".ralph/keep": "" });
  symlinkSync(outside, project.path(".ralph/events-link.jsonl"));
  symlinkSync(victim.root, project.path("door"));
  const before = snapshot(victim.root);
  const targets = [
    outside,
    "../victim/.ralph/events.jsonl",
    ".ralph/events-link.jsonl",
    "door/.ralph/events.jsonl",
    ".ralph/keep",
  ];

  for (const target of targets) {
    project.write({ ".ralph/current-events": target });
    const { stderr } = await project.ralph(["emit", "t"], { env: { RALPH_EVENTS_FILE: target } });
    expect(stderr).toMatch(/Ignored RALPH_EVENTS_FILE.*\n.*Ignored .*current-events/);
  }
  expect(snapshot(victim.root)).toEqual(before);
  expect(await project.json(["events"])).toHaveLength(targets.length);
});
