import type { CommandResult } from "../../exec/shell-command.ts";
import { isSound } from "../level.ts";
import type { Claim } from "../pipeline.ts";
import type { Comparison } from "./comparison.ts";
import { newFailures } from "./red-gates.ts";
import type { Sides } from "./sides.ts";

const MOST_WITNESSES = 30;

/** Runs the new checks on the old code. Null where that cannot be done. */
export async function proveOnOldCode(
  comparison: Comparison,
  { testSide, oldCode }: Sides,
  claim: Claim,
): Promise<{ isProved: boolean; witnesses?: string[]; results: CommandResult[] } | null> {
  const hasNewTests = testSide.some(({ side, state }) => side === "test" && state !== "deleted");
  const canProve = ({ kind, command }: CommandResult): boolean =>
    kind === "gate" ? hasNewTests : !claim.record.added_verify?.includes(command);
  const witnesses = comparison.results.filter((result) => isSound({ claim }, result) && canProve(result));
  if (witnesses.length === 0 || oldCode.size === 0) return { isProved: false, results: [] };

  function proves(result: CommandResult): boolean {
    if (result.passed || !witnesses.some(({ kind, command }) => kind === result.kind && command === result.command))
      return false;
    // A gate that was red anyway must fail in a new way.
    const before = result.kind === "gate" && claim.gatesBefore.find(({ command }) => command === result.command);
    return !before || before.passed || newFailures(before.tests, result.tests).length > 0;
  }
  const commands = (await comparison.hasBuildOutput()) ? comparison.results : witnesses;
  const results = await comparison.run({ purpose: "old-code", standIns: oldCode, commands, settles: proves });
  if (!results) return null;
  const names = results.filter(proves).flatMap(({ command, tests }) => {
    const before = claim.gatesBefore.find((gate) => gate.command === command);
    const failures = tests.failures.filter((name) => !before?.tests.failures.includes(name));
    return failures.length > 0 ? failures : command;
  });
  return { isProved: names.length > 0, witnesses: names.slice(0, MOST_WITNESSES), results };
}
