import { readdirSync } from "node:fs";
import { createProject } from "@ralph/testkit/project";
import { expect, test } from "vitest";
import { withLock } from "../system/lock.ts";
import { scratchPath } from "../system/scratch.ts";
import { addGuidance, GUIDANCE_FILE, readGuidance, removeGuidance } from "./guidance.ts";
import { ForeignFileError } from "./guidance-file.ts";
import { isGuidanceArtifact } from "./own-files.ts";

const withFile = (text: string) => createProject({ [GUIDANCE_FILE]: text }, { git: false });

test("no file means no guidance, and a change of nothing makes none", async () => {
  const project = createProject({}, { git: false });

  expect(readGuidance(project.root)).toEqual({ forbidden: [], encouraged: [] });
  expect(await removeGuidance(project.root, "forbidden", "x")).toBeNull();
  expect(project.exists(".claude")).toBe(false);
});

test("a version 2 file becomes version 3, and keeps every field and unknown key in its place", async () => {
  const old = {
    version: "2.0.0",
    state: "stopped",
    target_file: null,
    loop_limits: { min_hours: 4, max_iterations: 99, mine: [1] },
    gpu_infrastructure: { available: false, host: "" },
    guidance: { forbidden: "Rewrites", note: "kept" },
    team: { nested: { deep: true } },
  };
  const project = withFile(JSON.stringify(old));
  expect(readGuidance(project.root).forbidden).toEqual(["Rewrites"]);

  await addGuidance(project.root, "encouraged", "Tests");

  const saved = JSON.parse(project.read(GUIDANCE_FILE));
  expect(saved).toMatchObject({
    ...old,
    version: "3.0.0",
    guidance: { forbidden: ["Rewrites"], encouraged: ["Tests"], note: "kept", timestamp: expect.stringMatching(/Z$/) },
    constraint_scan: null,
    skip_constraint_scan: false,
    production_mode: false,
  });
  expect(Object.keys(saved).slice(0, 7)).toEqual(Object.keys(old));
});

test.for([
  '\ufeff{\r\n"guidance": {"forbidden": ["A"], "encouraged": null,},\r\n}',
  '{"version": "3.0.0", "guidance": {"forbidden": ["A", " "], "encouraged": [" a "], "timestamp": "2001-01-01"}}',
])("%j forbids A and encourages nothing", (text) => {
  expect(readGuidance(withFile(text).root)).toEqual({ forbidden: ["A"], encouraged: [] });
});

test.for([
  ['{\n"version": "3.0.0"\n"guidance": {}}', "ralph-config.json:3: not valid JSON"],
  ['{"version": "3.0.0", "guidance": {"forbidden": [1]}}', ":1: guidance.forbidden[0] must be text"],
  ['{"version": "3.0.0", "guidance": []}', "guidance must be a set of keys"],
  ['{"version": "2.0.0", "skip_constraint_scan": "yes"}', "skip_constraint_scan must be true or false"],
  ['{"maxLoops": 5, "state": "on"}', ForeignFileError],
  ['{"version": "1.0.0", "guidance": {}}', ForeignFileError],
  ['{"version": "4.0.0"}', ForeignFileError],
  ["[]", ForeignFileError],
] as const)("%j is reported and never overwritten", async ([text, problem]) => {
  const project = withFile(text);

  expect(() => readGuidance(project.root)).toThrow(problem);
  await expect(addGuidance(project.root, "forbidden", "x")).rejects.toThrow(problem);
  expect(project.read(GUIDANCE_FILE)).toBe(text);
});

test("an item's text comes before its number", async () => {
  const { root } = withFile('{"guidance": {"forbidden": ["a", "b", "1"]}}');

  expect(await removeGuidance(root, "forbidden", "1")).toBe("1");
  expect(await removeGuidance(root, "forbidden", "1")).toBe("a");
  expect(await removeGuidance(root, "forbidden", "0")).toBeNull();
});

test("the file and its lock are Ralph's own, and their neighbours are not", async () => {
  const project = withFile("{}");
  const whileLocked = await withLock(project.path(GUIDANCE_FILE), () =>
    readdirSync(project.path(".claude"), { recursive: true }).map((name) => `.claude/${name}`),
  );

  expect(whileLocked).toHaveLength(3);
  expect([...whileLocked, scratchPath(GUIDANCE_FILE)].every(isGuidanceArtifact)).toBe(true);
  expect([".claude/settings.json", `${GUIDANCE_FILE}.bak`, `src/${GUIDANCE_FILE}`].some(isGuidanceArtifact)).toBe(
    false,
  );
});
