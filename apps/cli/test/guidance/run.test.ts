import { createLoop, until } from "@ralph/testkit/project";
import type { LoopProject } from "@ralph/testkit/scripted-loop";
import { expect, test } from "vitest";
import { openTerminal } from "./terminal.ts";

const GUIDANCE = ".claude/ralph-config.json";
const HIGH = { "load.sh": "cat /home/bob/data.csv\n" };

function withCritical(project: LoopProject) {
  project.write({ "mine.sh": `cat ${project.sandbox.home}/data.csv\n` });
  project.git("add", "-A");
  project.git("commit", "-qm", "Read my data");
  return project;
}

test("a critical finding blocks the start, until the remedy's command acknowledges it", async () => {
  const project = withCritical(createLoop());

  const blocked = await project.ralph(["run"], { stdin: "open" });

  expect(blocked).toMatchObject({ code: 1, stderr: expect.stringMatching(/mine\.sh:1.*Remedy:/s) });
  expect(project.calls()).toEqual([]);
  await project.ralph(/ralph (scan --acknowledge \S+)/.exec(blocked.stderr)?.[1]?.split(" ") ?? []);
  expect((await project.ralph(["run"])).code).toBe(0);
});

test.for([
  ["the flag", ["--skip-constraint-scan"], {}],
  ["[scan] skip", [], { config: "[scan]\nskip = true" }],
  ["skip_constraint_scan", [], { files: { [GUIDANCE]: '{"skip_constraint_scan": true}' } }],
] as const)("%s skips the scan", async ([, args, options]) => {
  const project = withCritical(createLoop(options));

  expect((await project.ralph(["run", ...args])).code).toBe(0);
  expect(project.exists("../home/.claude")).toBe(false);
});

test("without a terminal a high finding is printed and reaches the prompt, and JSON stays alone", async () => {
  const project = createLoop({ files: { ...HIGH, "a.yml": "dir: outputs/runs/" } });

  const run = await project.ralph(["run", "--json"], { stdin: "open" });

  expect(JSON.parse(run.stdout).exit_code).toBe(0);
  expect(run.stderr).toContain("load.sh:1: /home/bob/data.csv");
  expect(project.calls()[0]?.prompt).toContain("load.sh:1: /home/bob/data.csv");
  expect(project.calls()[0]?.prompt).not.toContain("outputs/runs");
  expect(project.git("ls-files", ".claude")).toBe("");
});

test.for([
  ["forbid", [1000, 1000, 992]],
  ["encourage", [1000, 495]],
])("%s warns at the first item that the prompt has no room for", async ([verb, lengths]) => {
  const project = createLoop({ tasks: ["A", "B"] });
  for (const [index, length] of lengths.entries()) {
    expect((await project.ralph([verb, "abc"[index].repeat(length)])).stderr).toBe("");
  }
  await project.ralph(["step"]);

  expect((await project.ralph([verb, "last"])).stderr).toContain("its end is cut");
  await project.ralph(["step"]);

  expect(project.calls().map(({ prompt }) => prompt.includes("[Cut:"))).toEqual([false, true]);
});

test("on a terminal the answers reach the prompt, and are asked for once", async (context) => {
  const project = withCritical(createLoop({ tasks: ["A", "B"], files: HIGH }));

  const first = openTerminal(context, project, ["step"]);
  await first.answer("Prohibit:", "Space", "Enter");
  await first.answer("Encourage:", "Space", "Enter");
  await first.answer("Continue", "Enter");
  expect(await first.status()).toBe(0);
  expect(await openTerminal(context, project, ["run"]).status()).toBe(0);

  expect(project.built()).toEqual(["A", "B"]);
  for (const { prompt } of project.calls()) {
    for (const part of ["data.csv in mine.sh", "Lint and formatting", "load.sh:1"]) expect(prompt).toContain(part);
  }
});

test("guidance given mid-run is in the next prompt, and what was removed is not", async () => {
  const project = createLoop({ tasks: ["A", "B"], agent: "await_release go; finish" });
  await project.ralph(["forbid", "Old rule"]);
  const run = project.start(["run"]);
  await until(() => project.calls().length);

  await project.ralph(["forbid", "--project", "app", "New rule"], { cwd: ".." });
  await project.ralph(["encourage", "Bold ideas"]);
  await project.ralph(["forbid", "remove", "1"]);
  project.release("go");

  expect((await run.finished).code).toBe(0);
  const mentioned = project.calls().map(({ prompt }) => prompt.match(/Old rule|New rule|Bold ideas/g));
  expect(mentioned).toEqual([["Old rule"], ["New rule", "Bold ideas"]]);
});

test("--production is recorded, sets the limits, and keeps no finished loop running", async () => {
  const project = createLoop();

  const preview = await project.ralph(["run", "--production", "--dry-run"]);
  expect(preview.stdout).toMatch(/99 iterations.*9h/);
  expect(project.exists(".claude")).toBe(false);

  expect((await project.ralph(["run", "--production"])).code).toBe(0);
  expect(project.built()).toEqual(["A"]);
  expect(JSON.parse(project.read(GUIDANCE)).production_mode).toBe(true);
});

test.for([
  ["tracked", { [GUIDANCE]: "{}" }],
  ["untracked", {}],
] as const)("writes to %s guidance are neither a dirty tree nor progress", async ([, files]) => {
  const project = createLoop({
    files,
    agent: 'ralph forbid "Rule $call"',
    loop: { no_progress_limit: 2, max_iterations: 4 },
  });
  await project.ralph(["scan"]);

  const run = await project.ralph(["run"]);

  expect(run.code).toBe(1);
  expect(await project.json(["forbid", "list"])).toEqual(["Rule 1", "Rule 2"]);
  expect(project.git("log", "--format=%s")).toBe("Start");
});

test("a run with nothing to record leaves no guidance file", async () => {
  const project = createLoop();

  expect((await project.ralph(["run"])).code).toBe(0);
  expect(project.exists(".claude")).toBe(false);
});

test("guidance that the agent deletes comes back", async () => {
  const project = createLoop({ tasks: ["A", "B"], agent: "rm -r .claude; finish" });
  await project.ralph(["forbid", "Big rewrites"]);

  await project.ralph(["run"]);

  expect(project.calls()[1]?.prompt).toContain("Big rewrites");
});
