import { mkdirSync, readdirSync, rmSync, symlinkSync } from "node:fs";
import { createProject } from "@ralph/testkit/project";
import fc from "fast-check";
import { expect, test } from "vitest";
import { forgetProject, listProjects, registerProject } from "./store.ts";

const FILE = ".ralph/known-projects.json";
const homeWith = (files = {}) => createProject(files, { git: false });
const pathsOf = ({ projects }) => projects.map(({ path }) => path);

test("the store holds what was registered and not forgotten, under any name", async () => {
  const home = homeWith();
  const roots = ["a", "b c", '語"'].map(home.path);
  for (const root of roots) mkdirSync(root);
  const step = fc.tuple(fc.constantFrom(...roots), fc.option(fc.string({ unit: "binary" })));
  const property = fc.asyncProperty(fc.array(step, { maxLength: 6 }), async (steps) => {
    rmSync(home.path(".ralph"), { recursive: true, force: true });
    const expected = new Map();
    for (const [root, name] of steps) {
      await (name === null ? forgetProject(home.root, root) : registerProject(home.root, root, { name }));
      if (name === null) expected.delete(root);
      else expected.set(root, name);
    }
    expect((await listProjects(home.root)).projects.map(({ path, name }) => [path, name])).toEqual([...expected]);
  });
  await fc.assert(property, { seed: 8, numRuns: 20 });
});

test("only a path that does not exist is dropped, not one that cannot be read", async () => {
  const home = homeWith();
  const [gone, unreachable] = ["gone", "circle"].map(home.path);
  symlinkSync(unreachable, unreachable);
  home.write({ [FILE]: JSON.stringify({ projects: [{ path: gone }, { path: unreachable }] }) });

  expect(await listProjects(home.root, { readOnly: true })).toMatchObject({ vanished: [{ path: gone }] });
  expect(home.read(FILE)).toContain(gone);
  expect(pathsOf(await listProjects(home.root))).toEqual([unreachable]);
  expect(home.read(FILE)).not.toContain(gone);
});

test.each(['{"projects": [', '{"projects": [{"name": "no path"}]}', "[]"])("%s is set aside", async (text) => {
  const home = homeWith({ [FILE]: text });
  const result = await registerProject(home.root, home.root);
  const copy = readdirSync(home.path(".ralph")).find((name) => name.includes("corrupt"));
  expect(result.problems[0].message).toContain(copy);
  expect(home.read(`.ralph/${copy}`)).toBe(text);
  expect(pathsOf(result)).toEqual([home.root]);
});

test("a chosen name and other tools' keys outlast a run, and their lock file is no obstacle", async () => {
  const home = homeWith({ [`${FILE}.lock`]: "" });
  home.write({
    [FILE]: `\ufeff${JSON.stringify({ colour: 2, projects: [{ path: home.root, name: "mine", pin: 1 }] })}`,
  });
  await registerProject(home.root, home.root);
  expect(JSON.parse(home.read(FILE))).toEqual({
    colour: 2,
    projects: [{ path: home.root, name: "mine", pin: 1, last_seen: expect.stringMatching(/Z$/) }],
  });
});
