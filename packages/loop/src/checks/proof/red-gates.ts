import type { Failure } from "@ralph/core/state/schema";
import { listSome, oneLine } from "@ralph/core/system/text";
import type { TestReport } from "../../exec/test-output/report.ts";
import { testsRun } from "../../exec/test-output/runners.ts";
import type { Claim } from "../pipeline.ts";
import type { Comparison } from "./comparison.ts";

/** A test that was moved to another file or group keeps this part of its name. */
const ownName = (name: string): string => name.split(/::| [>›] /).at(-1) ?? name;

export function newFailures(before: TestReport, after: TestReport): string[] {
  const unmatched = before.failures.map(ownName);
  return after.failures.filter((name) => {
    const at = unmatched.indexOf(ownName(name));
    if (at >= 0) unmatched.splice(at, 1);
    return at < 0;
  });
}

function addedFailures(before: TestReport, after: TestReport): string[] {
  // A runner that stops at a failure shows the next one once that is fixed.
  const getsFurther = newFailures(after, before).length > 0 && testsRun(after.counts) > testsRun(before.counts);
  return before.failures.length === 0 || getsFurther ? [] : newFailures(before, after);
}

/** A gate that was red before does not count against a claim, but the tests that the claim breaks do. */
export async function worsenedGate(comparison: Comparison, { gatesBefore }: Claim): Promise<Failure | null> {
  for (const { command, passed, tests, output } of comparison.results) {
    const remembered = gatesBefore.find((gate) => gate.command === command);
    if (passed || tests.failures.length === 0) continue;
    if (remembered && addedFailures(remembered.tests, tests).length === 0) continue;
    const before = await comparison.before(command);
    const added = before ? addedFailures(before.tests, tests).map((name) => oneLine(name, 80)) : [];
    if (added.length === 0) continue;
    const reason = `the gate \`${command}\` was red already, but now more fails in it: ${listSome(added)}`;
    return { reason, output: `These failed only after your change: ${listSome(added, 20)}\n$ ${command}\n${output}` };
  }
  return null;
}
