import { configSchema } from "@ralph/core/config/schema";
import { GUIDANCE_FILE } from "@ralph/core/guidance/guidance";
import { resolveWorkspace } from "@ralph/core/workspace";
import { createProject } from "@ralph/testkit/project";
import type { Project } from "@ralph/testkit/sandbox";
import { expect, test } from "vitest";
import { createOutput } from "../output/output.ts";
import { scanBeforeRun } from "./start-scan.ts";

function start(project: Project, options = {}) {
  const context = {
    cwd: project.root,
    home: project.sandbox.home,
    env: project.sandbox.env,
    output: { ...createOutput(() => "never"), line() {}, warn() {} },
    interactive: false,
    ralphArgv: ["node", "ralph"] as [string, string],
    workspace: () => resolveWorkspace(project.root),
  };
  const defaults = { config: configSchema.parse({}), skip: false, production: false, dryRun: false, quiet: false };
  return scanBeforeRun(context, { ...defaults, ...options });
}

test("a project with only small findings gets no new file", async () => {
  const project = createProject({ "README.md": "See /home/ann/notes" });

  expect(await start(project)).toEqual({ promptNotes: [] });
  expect(project.exists(".claude")).toBe(false);
});

test("the notes for the prompt are bounded", async () => {
  const project = createProject({ "a.sh": Array.from({ length: 50 }, (_, n) => `cat /home/ann/${n}\n`).join("") });

  const { promptNotes } = await start(project);

  expect(promptNotes).toHaveLength(11);
  expect(promptNotes[0]).toBe("Someone else's home path in a.sh:1: /home/ann/0");
  expect(promptNotes[10]).toContain("40 more");
});

test("a dry run refuses what a run would, and writes nothing", async () => {
  const project = createProject();
  project.write({ "a.sh": `cd ${project.sandbox.home}/data` });

  await expect(start(project, { dryRun: true, production: true })).rejects.toThrow("1 critical finding");
  expect(project.exists(".claude")).toBe(false);
  expect(project.exists(`${project.sandbox.home}/.claude`)).toBe(false);
});

test("production_mode records the latest run", async () => {
  const project = createProject();
  const recorded = () => JSON.parse(project.read(GUIDANCE_FILE)).production_mode;

  await start(project, { production: true, skip: true });
  expect(recorded()).toBe(true);
  await start(project);
  expect(recorded()).toBe(false);
});

test("a second start with the same findings leaves the file alone", async () => {
  const project = createProject({ "a.sh": "cat /home/ann/x" });
  await start(project);
  const first = project.read(GUIDANCE_FILE);

  await start(project);

  expect(project.read(GUIDANCE_FILE)).toBe(first);
});

test("another tool's file is left alone, and a broken one of ours stops the start", async () => {
  const project = createProject({ [GUIDANCE_FILE]: '{"maxLoops": 3}', "a.sh": "cat /home/ann/x" });
  expect((await start(project, { production: true })).promptNotes).toHaveLength(1);
  expect(project.read(GUIDANCE_FILE)).toBe('{"maxLoops": 3}');

  project.write({ [GUIDANCE_FILE]: '{"guidance": {"forbidden": 3}}' });
  await expect(start(project)).rejects.toThrow("guidance.forbidden[0] must be text");
});
