import { rmSync, symlinkSync, utimesSync } from "node:fs";
import { announceLoop } from "@ralph/core/loops/presence";
import { resolveWorkspace } from "@ralph/core/workspace";
import { until, useSandbox } from "@ralph/testkit/project";
import { expect, test } from "vitest";
import { knownProject, onTerminal, requireTerminal, snapshot } from "./state.ts";

const SCRATCH = ["agent/scratchpad.md", "agent/handoff.md", "diagnostics/run/trace.jsonl"];
const OLD_LOG = "logs/old.log";
const OTHERS = ["logs/new.log", "archive/1/PRD.md", "receipts/command-1.json", "context/1/ANCHOR.md"];
const NEVER = [
  ...["PRD.md", "ralph.toml", "state.json", "progress.md", "specs/a.md", "events.jsonl", "merge-queue.jsonl"],
  ...["agent/tasks.jsonl", "agent/my-notes.md", "snapshots/a.json", "worktrees/1/work.ts", "attempts/1/a.json"],
];
const EVERYTHING = [...SCRATCH, OLD_LOG, ...OTHERS, "agent/memories.md", ...NEVER];

async function littered(sandbox = useSandbox(), name = "app") {
  const project = await knownProject(
    sandbox,
    name,
    Object.fromEntries(EVERYTHING.map((file) => [`.ralph/${file}`, "x".repeat(1024)])),
  );
  const eightDaysAgo = Date.now() / 1000 - 8 * 86_400;
  utimesSync(project.path(`.ralph/${OLD_LOG}`), eightDaysAgo, eightDaysAgo);
  return project;
}

const removedFrom = (project) => EVERYTHING.filter((file) => !project.exists(`.ralph/${file}`));

test.each([
  [[], SCRATCH],
  [["--dry-run", "--all"], []],
  [["--logs"], [OLD_LOG]],
  [["--logs-days", "9"], []],
  [["--archives"], ["archive/1/PRD.md"]],
  [["--diagnostics"], ["diagnostics/run/trace.jsonl"]],
  [["--memories"], ["agent/memories.md"]],
  [["--all"], [...SCRATCH, OLD_LOG, ...OTHERS]],
])("clean %j removes just its own", async (flags, expected) => {
  const project = await littered();
  expect(await project.ralph(["clean", ...flags])).toMatchObject({ code: 0, stderr: "" });
  expect(removedFrom(project)).toEqual(expected);
});

test("a running loop's files stay", async () => {
  const project = await littered();
  project.write({ ".ralph/merge-queue.jsonl": "" });
  await announceLoop(resolveWorkspace(project.root), { id: "one", prompt: "" });
  expect((await project.ralph(["clean", "--all", "--memories"])).stdout).toContain("a loop is running there");
  expect(removedFrom(project)).toEqual([OLD_LOG]);
});

test("no link is followed out of .ralph", async () => {
  const sandbox = useSandbox();
  const [project, linked, victim] = [
    await littered(sandbox),
    await knownProject(sandbox, "linked"),
    await littered(sandbox, "victim"),
  ];
  rmSync(project.path(".ralph/agent"), { recursive: true });
  symlinkSync(victim.path(".ralph/agent"), project.path(".ralph/agent"));
  symlinkSync(victim.root, project.path(".ralph/diagnostics/door"));
  symlinkSync(victim.root, project.path(".ralph/diagnostics/run/door"));
  symlinkSync(victim.path(".ralph"), linked.path(".ralph"));
  const before = snapshot(victim.root);

  for (const from of [project, linked]) {
    expect((await from.ralph(["clean", "--all", "--memories"])).stderr).toMatch(/^warning: .*it is a link\.\n$/);
  }
  expect(snapshot(victim.root)).toEqual(before);
  expect(project.exists(".ralph/diagnostics/run")).toBe(false);
});

test("a global clean refuses without a terminal, and with --yes also drops vanished projects", async () => {
  const sandbox = useSandbox();
  const [api, web, gone] = [
    await littered(sandbox, "api"),
    await littered(sandbox, "web"),
    await littered(sandbox, "gone"),
  ];
  rmSync(gone.root, { recursive: true });

  expect(await api.ralph(["clean", "-g"], { stdin: "open" })).toMatchObject({
    code: 1,
    stderr: expect.stringContaining("--yes"),
  });
  await api.ralph(["clean", "--project", "web"]);
  expect([removedFrom(api), removedFrom(web)]).toEqual([[], SCRATCH]);

  expect(await web.json(["clean", "-g", "--yes"])).toMatchObject({ total_bytes: 3072, vanished: [gone.root] });
  expect(removedFrom(api)).toEqual(SCRATCH);
  expect(api.read("../home/.ralph/known-projects.json")).not.toContain(gone.root);
});

test("on a terminal, a global clean shows sizes and goes by the answer", async (context) => {
  const project = await littered();
  for (const [answer, removed] of [
    ["n", []],
    ["y", SCRATCH],
  ]) {
    const asking = onTerminal(project, requireTerminal(context), "clean -g");
    await until(() => asking.output().includes("Yes"));
    expect(asking.output()).toContain("Total: 3 KB across 1 project");
    asking.child.stdin.write(answer);
    await asking.finished;
    expect(removedFrom(project)).toEqual(removed);
  }
});
