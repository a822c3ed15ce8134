import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { createProject } from "../../../test/stand-ins.ts";
import { faultWithin } from "../../prompt/sections.ts";
import { excerptOf, gistOf } from "../excerpt.ts";
import { watchReports } from "./report.ts";

const recorded = (name) => readFileSync(new URL(`../../../test/runner-output/${name}.txt`, import.meta.url), "utf8");
const FAILED_TEST = /total.?adds.?up|cart\.ts/i;
const USUAL = { passed: 21, failed: 1, skipped: 1 };

const RUNNERS = [
  ["node-tap", "2 !== 3", USUAL],
  ["node-spec", "2 !== 3", USUAL],
  ["node-junit", "2 !== 3", USUAL],
  ["vitest", "expected 2 to be 3", USUAL],
  ["jest", "expect(received).toBe(expected)", USUAL],
  ["pytest", "2 != 3", USUAL],
  ["pytest-quiet", "2 != 3", USUAL],
  ["unittest", "2 != 3", USUAL],
  ["go", "total = 2, want 3", { passed: 0, failed: 1, skipped: 0 }],
  ["go-verbose", "total = 2, want 3", USUAL],
  ["cargo", "`left == right` failed", USUAL],
  ["maven", "expected:<3> but was:<2>", USUAL],
  ["ctest", "expected 3, got 2", USUAL],
  ["tsc", "not assignable to type 'number'", null],
];

test.for(RUNNERS)("%s: every excerpt names the test that failed, with its message", ([name, message]) => {
  const output = recorded(name);
  const forMonitor = excerptOf(output, 40).join("\n");
  const inTerminal = excerptOf(forMonitor, 6).join("\n");
  const inPrompt = faultWithin(`${output}\n${"ok, something else\n".repeat(500)}`, 1000);

  for (const text of [gistOf(output), forMonitor, inTerminal, inPrompt]) {
    expect(text).toMatch(FAILED_TEST);
    expect(text).toContain(message);
  }
  expect(gistOf(output)).not.toContain("ECONNREFUSED");
});

test.for(RUNNERS)("%s: the totals and the failure are read", async ([name, , expected]) => {
  const { counts, failures } = await watchReports(createProject().workspace.root, "test", [])(recorded(name));

  expect(counts).toEqual(expected);
  expect(failures[0]).toMatch(FAILED_TEST);
});

test("a report file beats the printed totals, unless an earlier run left it", async () => {
  const { root } = createProject().workspace;
  const printed = "Tests: 2 passed, 2 total";

  const first = watchReports(root, "test", []);
  writeFileSync(join(root, "junit.xml"), recorded("node-junit"));

  expect((await first(printed)).counts).toEqual(USUAL);
  expect((await watchReports(root, "test", [])(printed)).counts).toEqual({ passed: 2, failed: 0, skipped: 0 });
});

test("plain TAP is counted, in a file that the config names", async () => {
  const { root } = createProject().workspace;

  const read = watchReports(root, "test", ["outcome.txt"]);
  writeFileSync(join(root, "outcome.txt"), "1..3\nok 1 a\nnot ok 2 b\nok 3 c # skip no network\n");

  expect(await read("")).toEqual({ counts: { passed: 1, failed: 1, skipped: 1 }, failures: ["b"] });
});
