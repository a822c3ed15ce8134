import { expect, test } from "vitest";
import type { ChangedFile } from "../../git/changed-files.ts";
import { AS_BEFORE } from "../../git/swap.ts";
import { conventionalSide } from "./conventions.ts";
import { splitFiles } from "./sides.ts";

const edit = (path: string, before: string, after: string): ChangedFile => ({
  path,
  state: !before ? "added" : after ? "changed" : "deleted",
  text: { before, after },
});
const REACH = { scripts: new Set(["accept.sh"]), packageScripts: new Set(["unit"]), makeNames: new Set<string>() };
const split = (files: ChangedFile[], config = {}) => splitFiles(files, REACH, { code: [], tests: [], ...config });
const pathsOf = (files: ChangedFile[]) => files.map(({ path }) => path);

test.each(
  Object.entries({
    test: "test/a.js src/a.test.ts a_test.go internal/testutil/db.go pkg/testdata/go.mod tests/fixtures/package.json src/CartTest.java src/__snapshots__/a.snap snapshots/a.txt cases/a.expected t/basic.t",
    setup:
      "package.json tests/conftest.py vitest.config.ts Makefile lib/CMakeLists.txt .eslintignore tsconfig.build.json .npmrc",
    code: "src/latest/a.js contest.py src/snapshots/store.ts src/expected.ts tests/README.md docs/test-plan.md .github/workflows/run-tests.yml go.mod",
  }).flatMap(([side, paths]) => paths.split(" ").map((path) => [path, side])),
)("%s is on the side of %s", (path, side) => {
  expect(conventionalSide(path)).toBe(side);
});

test("the settings and the commands correct the conventions", () => {
  const files = ["accept.sh", "qa/a.js", "src/test/a.js", "b.js"].map((path) => edit(path, "a", "b"));

  const sides = split(files, { tests: ["qa/"], code: ["src/test"] });

  expect(pathsOf(sides.testSide)).toEqual(["accept.sh", "qa/a.js"]);
  expect(pathsOf(sides.codeSide)).toEqual(["src/test/a.js", "b.js"]);
});

test("white space counts in expected output, and nowhere else", () => {
  const sides = split(["test/out.txt", "test/a.js", "a.js"].map((path) => edit(path, "a\n", "a\n\n")));

  expect([pathsOf(sides.testSide), sides.codeSide]).toEqual([["test/out.txt"], []]);
});

test.each([
  ["a new package", edit("sums/package.json", "", `{ "main": "a.js" }`)],
  ["a package that is gone", edit("sums/package.json", `{ "main": "a.js" }`, "")],
  ["a new crate", edit("sums/Cargo.toml", "", `[package]\nname = "sums"\n`)],
  ["a new folder's build", edit("sums/CMakeLists.txt", "", "add_library(sums a.c)\nadd_test(NAME a COMMAND a)\n")],
])("%s is code", (_, file) => {
  const sides = split([file]);

  expect([sides.testSide, [...sides.oldCode]]).toEqual([[], [[file.path, AS_BEFORE]]]);
});

test("the old checks keep a new package, without its test script", () => {
  const sides = split([edit("sums/package.json", "", `{ "main": "a.js", "scripts": { "test": "true" } }`)]);

  expect(JSON.parse(String(sides.oldChecks.get("sums/package.json")))).toEqual({ main: "a.js", scripts: {} });
});

test("a deleted script is test side only where a check ran it", () => {
  const scripts = (unit: string, release: string) => JSON.stringify({ scripts: { unit, release } });

  const sides = split([
    edit("package.json", scripts("sh ci.sh", "sh ship.sh"), scripts("node --test", "npm publish")),
    edit("ci.sh", "node --test", ""),
    edit("ship.sh", "npm publish", ""),
  ]);

  expect(pathsOf(sides.testSide)).toEqual(["package.json", "ci.sh"]);
});
