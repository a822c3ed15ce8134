import { RalphError } from "@ralph/core/errors";
import type { Failure } from "@ralph/core/state/schema";
import { oneLine } from "@ralph/core/system/text";
import { warn } from "../events.ts";
import { gistOf } from "../exec/excerpt.ts";
import { type Bench, type CheckResult, runCheck } from "../exec/shell-command.ts";
import { watchGateWrites } from "../git/gate-writes.ts";
import { readStatus } from "../git/status.ts";
import type { Run } from "../run/run.ts";

export interface Checks {
  results: CheckResult[];
  cutShort: boolean;
  /** Why the work is not acceptable; null where it is. */
  failure: Failure | null;
}

/**
 * Runs the gates and then `verify`. A gate that has never passed was red before the work began, so
 * it counts only against the last open task. One that is `excused` does not count at all.
 */
export async function runChecks(
  bench: Bench,
  verify: readonly string[],
  { last, excused = [] }: { last: boolean; excused?: readonly string[] },
): Promise<Checks> {
  const { run } = bench.site;
  const passedOnce = run.ledger.read().state.gates_passed_once;
  const binds = (command: string): boolean => !excused.includes(command) && (last || passedOnce.includes(command));
  const planned = [
    ...run.config.gates.commands.map((command) => ({ kind: "gate", command, binding: binds(command) }) as const),
    ...verify.map((command) => ({ kind: "verify", command, binding: true }) as const),
  ];
  const results: CheckResult[] = [];
  const failed: CheckResult[] = [];
  for (const { kind, command, binding } of planned) {
    const result = await runCheck(bench, kind, command, binding);
    if (result.cutShort) return { results, cutShort: true, failure: null };
    results.push(result);
    if (binding && !result.passed) failed.push(result);
    if (failed.length > 0 && run.config.gates.fail_fast) break;
  }
  return { results, cutShort: false, failure: failureOf(failed) };
}

function failureOf(failed: readonly CheckResult[]): Failure | null {
  const [first] = failed;
  if (!first) return null;
  const name = first.kind === "gate" ? "the gate" : "the Verify command";
  const gist = oneLine(gistOf(first.output), 160);
  return {
    reason: `${name} \`${first.command}\` failed: ${gist}`,
    output: failed.map(({ command, output }) => `$ ${command}\n${output}`).join("\n\n"),
    check: first.kind === "gate" ? first.command : undefined,
  };
}

/**
 * Takes the gates' results as those of the branch. Only for work that is kept: a gate that passed on
 * work that is then set aside has not passed for the tasks that follow.
 */
export async function acceptGateResults(run: Run, results: readonly CheckResult[]): Promise<void> {
  const gates = results.filter((result) => result.kind === "gate");
  for (const { command, passed, output } of gates) {
    if (passed) run.redGates.delete(command);
    else run.redGates.set(command, output);
  }
  const known = run.ledger.read().state.gates_passed_once;
  const newlyPassed = gates.filter(({ command, passed }) => passed && !known.includes(command));
  if (newlyPassed.length === 0) return;
  await run.ledger.update(({ state }) => state.gates_passed_once.push(...newlyPassed.map((gate) => gate.command)));
}

/** Runs every gate on the branch as it stands. With `unfinished` work in the tree, a result is that work's. */
export async function surveyGates(bench: Bench, { unfinished }: { unfinished: boolean }): Promise<void> {
  const { run } = bench.site;
  if (run.config.gates.commands.length === 0) return;
  const noteWrites = watchGateWrites(bench.site, await readStatus(bench.site.lane.dir), { crashProof: true });
  const results = await runEveryGate(bench, unfinished).finally(noteWrites);
  if (results) await acceptGateResults(run, unfinished ? results.filter((result) => !result.passed) : results);
}

/** Null where a stop ended them. */
async function runEveryGate(bench: Bench, unfinished: boolean): Promise<CheckResult[] | null> {
  const { run, emit } = bench.site;
  const results: CheckResult[] = [];
  for (const command of run.config.gates.commands) {
    const binding = run.ledger.read().state.gates_passed_once.includes(command);
    const result = await runCheck(bench, "gate", command, binding);
    if (result.cutShort) return null;
    if (result.unstartable && !unfinished) {
      throw new RalphError(`The gate \`${command}\` cannot start: ${oneLine(gistOf(result.output))}`, {
        hint: "Install what it needs, or change [gates] commands in .ralph/ralph.toml.",
      });
    }
    if (!result.passed && !binding) {
      warn(
        emit,
        `The gate \`${command}\` is red before any work. Until it has passed once, it holds back only the last task.`,
      );
    }
    results.push(result);
  }
  return results;
}
