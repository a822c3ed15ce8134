import type { Entry } from "@ralph/core/state/entries";
import { passedKeys } from "@ralph/core/state/lane";
import { type CheckPipeline, CUT_SHORT } from "../checks/pipeline.ts";
import type { CommandResult } from "../exec/shell-command.ts";
import type { Survey } from "../git/checkout.ts";
import { watchGateWrites } from "../git/gate-writes.ts";
import { hasOwnProof } from "../tasks/added-verify.ts";
import { areLastOpen, findEntry } from "../tasks/entries.ts";
import type { Findings } from "./inspect.ts";
import type { Iteration } from "./open.ts";
import { proveOtherTicks, settleOtherTicks } from "./other-ticks.ts";
import { hasChanged, whyUncommittable } from "./substance.ts";
import type { Ruling } from "./verdict.ts";

export interface CheckedClaim {
  /** The claimed task, then the others whose ticks stand. */
  entries: [Entry, ...Entry[]];
  survey: Survey;
  results: CommandResult[];
  /** To be called if no commit follows after all. */
  noteGateWrites(): Promise<void>;
}

/** Decides a claim on facts alone. */
export async function checkClaim(
  { place, entry: first, work, attempt, account, context }: Iteration,
  { survey, marks, report }: Findings,
  checks: CheckPipeline,
): Promise<CheckedClaim | Ruling> {
  const { lane, checkout, ledger } = place;
  lane.startChecks(work, attempt);
  // Rewording cannot shed a Verify line within the iteration that makes the claim.
  const { task, record } = findEntry(ledger, work.key) ?? first;
  const entry = { task: { ...task, verify: [...new Set([...first.task.verify, ...task.verify])] }, record };
  const noteGateWrites = watchGateWrites(place, survey);

  const obstacle = whyUncommittable(checkout, work, survey);
  const change = {
    checkout,
    lane,
    base: work.baseline.content,
    paths: survey.changes,
    tasks: [entry.task],
    isLast: areLastOpen(ledger, [work.key, ...passedKeys(lane.record)]),
    excusedGates: await place.excusedGates(),
    isUnproven: !hasOwnProof(entry) && !(await hasChanged(place, work, survey)),
    byAgent: { asked: work.asked, report, account },
  };
  const finding = obstacle ? { results: [], failure: { reason: obstacle, output: "" } } : await checks(change, context);
  if (finding !== CUT_SHORT && !finding.failure) {
    const others = await proveOtherTicks(place, context, marks);
    return { entries: [entry, ...others], survey, results: finding.results, noteGateWrites };
  }
  await noteGateWrites();
  await settleOtherTicks(place, context, marks, survey, work);
  if (finding === CUT_SHORT) return { outcome: "cut_short" };
  return { outcome: "refused", failure: finding.failure ?? undefined };
}
