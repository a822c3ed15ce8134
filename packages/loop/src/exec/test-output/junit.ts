import { Parser } from "htmlparser2";
import type { TestReport } from "./report.ts";
import type { TestCounts } from "./runners.ts";

const OUTCOMES = new Map<string, keyof TestCounts>([
  ["failure", "failed"],
  ["error", "failed"],
  ["skipped", "skipped"],
]);

/** Counts the test cases themselves, since runners disagree on what a suite's totals include. */
export function readJunit(xml: string): TestReport {
  const counts = { passed: 0, failed: 0, skipped: 0 };
  const failures: string[] = [];
  let name = "";
  let outcome: keyof TestCounts = "passed";
  const parser = new Parser(
    {
      onopentag(tag, { classname, name: own }) {
        if (tag === "testcase") name = [classname, own].filter(Boolean).join(" > ");
        outcome = tag === "testcase" ? "passed" : outcome === "passed" ? (OUTCOMES.get(tag) ?? outcome) : outcome;
      },
      onclosetag(tag) {
        if (tag !== "testcase") return;
        counts[outcome]++;
        if (outcome === "failed") failures.push(name);
      },
    },
    { xmlMode: true },
  );
  parser.end(xml);
  return { counts, failures };
}
