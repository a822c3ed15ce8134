import type { Flag, Proof } from "@ralph/core/state/proof";
import { listSome } from "@ralph/core/system/text";
import { levelOf, proofFrom } from "../checks/level.ts";
import { CUT_SHORT, type Evidence } from "../checks/pipeline.ts";
import { inform } from "../events.ts";
import type { Survey } from "../git/checkout.ts";
import { watchGateWrites } from "../git/gate-writes.ts";
import { TreeWatch } from "../git/tree-watch.ts";
import { entryIn } from "../tasks/entries.ts";
import { checkClaim, claimedEntry } from "./check.ts";
import { commitClaim } from "./commit.ts";
import type { Findings } from "./inspect.ts";
import type { Iteration, IterationTools } from "./open.ts";
import { proveOtherTicks, settleOtherTicks } from "./other-ticks.ts";
import type { Ruling } from "./verdict.ts";

const MOST_ROUNDS = 4;

const refuse = (reason: string): Ruling => ({ outcome: "refused", failure: { reason, output: "" } });

/** Checks a claim and commits it. Where its files change on the way, it starts again on them as they are then. */
export async function settleClaim(
  iteration: Iteration,
  findings: Findings,
  { checks, delivery }: Pick<IterationTools, "checks" | "delivery">,
): Promise<Ruling> {
  const { place, work, attempt, context } = iteration;
  const { lane, checkout, emit } = place;
  let { survey } = findings;
  /** What all the checks found, before a commit hook reformatted the files. */
  let passed: Proof | null = null;
  let movedBefore: string[] = [];
  const unsteady: Flag[] = [];

  for (let round = 1; ; round++) {
    lane.startChecks(work, attempt);
    const noteGateWrites = watchGateWrites(place, survey);
    const outcome = await tryOnce(new TreeWatch(checkout, survey));
    if ("committed" in outcome) return outcome;
    await noteGateWrites();
    const ruling = "moved" in outcome ? await lookAgain(outcome.moved, round) : outcome;
    if (!ruling) continue;
    await settleOtherTicks(place, context, findings.marks, survey, work);
    return ruling;
  }

  async function tryOnce(tree: TreeWatch): Promise<Ruling | { moved: string[] }> {
    const checked = await checkClaim(iteration, { survey, tree, report: passed ? null : findings.report }, checks);
    if (checked === CUT_SHORT) return { outcome: "cut_short" };
    if ("moved" in checked) return checked;
    const { change, evidence } = checked;
    if (evidence.failure) return { outcome: "refused", failure: evidence.failure };

    await noteSuperseded(iteration, evidence);
    const { level, flags, witnesses }: Proof = passed
      ? { ...passed, level: levelOf(change, { ...evidence, flags: passed.flags, isProved: passed.level === "proved" }) }
      : proofFrom(change, evidence);
    passed = { level, flags, witnesses };
    // Another task's check may be the very one that was tampered with.
    const others = await proveOtherTicks(place, context, findings.marks, flags.length === 0);
    const proof = { level, flags: [...flags, ...unsteady], witnesses };
    const claim = {
      entries: [claimedEntry(iteration), ...others] as const,
      survey,
      tree,
      proof,
      results: evidence.results,
    };
    return commitClaim(iteration, claim, delivery);
  }

  /** Null where the claim is to be checked again. */
  async function lookAgain(moved: string[], round: number): Promise<Ruling | null> {
    const what = listSome(moved) || "The files";
    if (round === MOST_ROUNDS) return refuse(`${what} kept changing while the checks ran`);
    inform(emit, `${what} changed while the claim was checked, so it is checked again.`);
    for (const file of moved.filter((path) => movedBefore.includes(path))) {
      checkout.rewrittenByChecks.add(file);
      unsteady.push({ kind: "unsteady_file", file, detail: "it changes each time that the checks run" });
    }
    movedBefore = moved.filter((path) => path !== "HEAD");
    // What the checks have left lying about is no part of the work.
    checkout.disownOtherFiles(work.baseline, survey.changes, await checkout.status({ fresh: true }));
    const { survey: now, undone } = await place.inspect(work, attempt);
    if (!holdsAll(now, survey)) passed = null;
    survey = now;
    Object.assign(work, { lastHead: now.head, lastChanges: now.changes });
    return undone ? refuse(undone) : null;
  }
}

const holdsAll = (now: Survey, before: Survey): boolean => before.changes.every((path) => now.changes.includes(path));

/** The final check passes over what the judge has ruled superseded. */
async function noteSuperseded({ place, work }: Iteration, { doubts }: Evidence): Promise<void> {
  const commands = doubts.flatMap(({ supersedes }) => supersedes ?? []);
  if (commands.length === 0) return;
  await place.ledger.update(({ entries }) => {
    const record = entryIn(entries, work.key)?.record;
    if (record) record.supersedes = [...new Set([...(record.supersedes ?? []), ...commands])];
  });
}
