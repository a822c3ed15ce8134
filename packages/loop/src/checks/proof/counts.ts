import type { Flag } from "@ralph/core/state/proof";
import { count, oneLine } from "@ralph/core/system/text";
import type { CommandResult } from "../../exec/shell-command.ts";
import { type TestCounts, testsRun } from "../../exec/test-output/runners.ts";
import { addedLines } from "../../git/changed-files.ts";
import type { Doubt } from "../../prompt/opinion-prompt.ts";
import type { Claim } from "../pipeline.ts";
import type { Comparison } from "./comparison.ts";
import type { Sides } from "./sides.ts";

type Counts = TestCounts | null | undefined;

const inWords = (counts: Counts): string =>
  counts
    ? `${count(testsRun(counts), "test")}${counts.skipped > 0 ? ` and skips ${counts.skipped}` : ""}`
    : "no tests that it reports";

const hasFallen = (before: Counts, after: Counts): boolean =>
  testsRun(after) < testsRun(before) || (testsRun(before) > 0 && (after?.skipped ?? 0) > (before?.skipped ?? 0));

const fall = (command: string, before: Counts, after: Counts): string =>
  `\`${oneLine(command, 80)}\` runs ${inWords(after)}, where it ran ${testsRun(before)}`;

const sameCheck = (results: readonly CommandResult[], { kind, command }: CommandResult): CommandResult | undefined =>
  results.find((other) => other.kind === kind && other.command === command);

/** Fewer tests run with the new test side than with the old, on the same code. */
export function fewerTests({ results }: Comparison, withOldChecks: readonly CommandResult[], sides: Sides): Flag[] {
  const file = (sides.testSide.find(({ state }) => state !== "added") ?? sides.testSide[0])?.path ?? null;
  return withOldChecks.flatMap((old) => {
    const [before, after] = [old.tests.counts, sameCheck(results, old)?.tests.counts];
    return old.passed && testsRun(after) < testsRun(before)
      ? { kind: "fewer_tests", file, detail: fall(old.command, before, after) }
      : [];
  });
}

/** The same tests run fewer on the new code than on the old. */
export async function silencedTests(
  comparison: Comparison,
  { withOldChecks, onOldCode }: Record<"withOldChecks" | "onOldCode", readonly CommandResult[]>,
  { testSide, codeSide }: Sides,
  { gatesBefore }: Claim,
): Promise<Doubt | null> {
  if (codeSide.length === 0) return null;
  for (const result of (testSide.length > 0 ? withOldChecks : comparison.results).filter(({ passed }) => passed)) {
    const { kind, command, tests } = result;
    const remembered = gatesBefore.find((gate) => gate.command === command);
    const isSuspect = remembered ? hasFallen(remembered.tests.counts, tests.counts) : tests.counts !== null;
    const earlier =
      kind === "gate"
        ? isSuspect && (await comparison.before(command))
        : testSide.length === 0 && sameCheck(onOldCode, result);
    if (!earlier || !hasFallen(earlier.tests.counts, tests.counts)) continue;

    const what = fall(command, earlier.tests.counts, tests.counts);
    const suspect =
      codeSide.find((file) => addedLines(file).some((line) => /exit|skip|ignore|test/i.test(line))) ?? codeSide[0];
    return {
      summary: `on the new code, ${what}`,
      question: `With the same tests as before, ${what}. So the new code stops tests from running. Accept it only if the task calls for that, as where it removes the cases that those tests were made from.`,
      output: "",
      flags: [{ kind: "tests_silenced", file: suspect?.path ?? null, detail: `${what}; the judge agreed` }],
    };
  }
  return null;
}
