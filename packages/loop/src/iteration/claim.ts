import { randomBytes } from "node:crypto";
import type { Entry } from "@ralph/core/state/entries";
import type { Attempt, Work } from "@ralph/core/state/journal";
import { acceptGateResults, runChecks } from "../checks/gates.ts";
import { askOpinion } from "../checks/second-opinion.ts";
import type { Bench } from "../exec/shell-command.ts";
import type { Survey } from "../git/checkout.ts";
import { watchGateWrites } from "../git/gate-writes.ts";
import { findEntry, type Site, saveLane } from "../run/run.ts";
import { hasOwnProof } from "../tasks/added-verify.ts";
import type { Marks } from "../tasks/list-guard.ts";
import { keepOverwritten } from "../workplace/users-files.ts";
import { excusedGates } from "../workplace/worktree/excused-gates.ts";
import { commitClaim } from "./commit-claim.ts";
import { proveOtherTicks, settleOtherTicks } from "./other-ticks.ts";
import { hasChanged, whyUncommittable } from "./substance.ts";
import { CUT_SHORT, hasPassed, type Ruling, refuse } from "./verdict.ts";

interface Claim {
  entry: Entry;
  work: Work;
  attempt: Attempt;
  survey: Survey;
  marks: Marks;
  /** The agent's last message. */
  report: string;
}

/** Decides a claim on facts alone, and commits the work where it holds. */
export async function checkClaim(bench: Bench, claim: Claim): Promise<Ruling> {
  const { site } = bench;
  const { entry, work, attempt, survey, marks } = claim;
  attempt.seal = randomBytes(4).toString("hex");
  saveLane(site);

  // Rewording cannot shed a Verify line within the iteration that makes the claim.
  const { task, record } = findEntry(site.ledger.read().entries, work.key) ?? entry;
  const verify = [...new Set([...entry.task.verify, ...task.verify])];
  const noteGateWrites = watchGateWrites(site, survey);
  const ruling = await examine(bench, claim, { task: { ...task, verify }, record });
  if (ruling) {
    await noteGateWrites();
    await settleOtherTicks(bench, marks, survey, work);
    return ruling;
  }
  const others = await proveOtherTicks(bench, marks, true);
  attempt.alsoDone = others.map(({ record }) => record.key);
  if (others.length > 0) saveLane(site);
  const result = await commitClaim(bench, claim, [task, ...others.map((other) => other.task)]);
  if (hasPassed(result)) keepOverwritten(site, work.baseline, survey.changes);
  else await noteGateWrites();
  return result;
}

/** Null where the claim holds. */
async function examine(bench: Bench, { work, attempt, survey, report }: Claim, entry: Entry): Promise<Ruling | null> {
  const { run, lane } = bench.site;
  const { task } = entry;
  const obstacle = whyUncommittable(bench.site, work, survey);
  if (obstacle) return refuse({ reason: obstacle, output: "" });
  const unproven = !hasOwnProof(entry) && !(await hasChanged(bench.site, work, survey));
  const excused = await excusedGates(bench.site);
  const checks = await runChecks(bench, task.verify, { last: isLastOpen(bench.site, [work.key]), excused });
  if (checks.cutShort) return CUT_SHORT;
  if (checks.failure) return refuse(checks.failure);

  const { llm_judge, review } = run.config.gates;
  const roles = [
    ...(llm_judge.enabled || unproven ? ["judge" as const] : []),
    ...(review.enabled ? ["review" as const] : []),
  ];
  for (const role of roles) {
    const matter = {
      task,
      asked: work.asked,
      baseline: work.baseline,
      changes: survey.changes,
      results: checks.results,
      report,
      tab: attempt,
    };
    const opinion = await askOpinion(bench, role, matter);
    if (opinion === "cut_short") return CUT_SHORT;
    if (opinion === "passed") continue;
    return refuse(
      unproven && role === "judge"
        ? { output: opinion.output, reason: `nothing was changed, and ${opinion.reason}` }
        : opinion,
    );
  }
  attempt.verified = checks.results.some((result) => result.passed);
  if (!lane.worktree) await acceptGateResults(run, checks.results);
  return null;
}

/** No other task is open, counting those that only wait for this lane's merge as done. */
export function isLastOpen({ ledger, lane }: Site, keys: readonly string[]): boolean {
  const settled = new Set([...keys, ...(lane.worktree?.passed ?? []).map(({ key }) => key)]);
  return ledger.read().entries.every(({ task, record }) => task.status !== "open" || settled.has(record.key));
}
