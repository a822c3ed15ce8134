import { join } from "node:path";
import { type Entry, shortHash } from "@ralph/core/state/entries";
import { passedKeys } from "@ralph/core/state/lane";
import { statsOf } from "@ralph/core/system/files";
import {
  type Change,
  type CheckPipeline,
  type Evidence,
  type Interruption,
  MOVED,
  noEvidence,
} from "../checks/pipeline.ts";
import type { Survey } from "../git/checkout.ts";
import { holdsDependencies } from "../git/ignored-kinds.ts";
import type { TreeWatch } from "../git/tree-watch.ts";
import { hasOwnProof } from "../tasks/added-verify.ts";
import { areLastOpen, findEntry } from "../tasks/entries.ts";
import type { Iteration } from "./open.ts";
import { ownChangesIn, whyUncommittable } from "./substance.ts";

const FAILURES_KEPT = 50;

/** The claimed task. An agent's rewording cannot shed a Verify line within the iteration that makes the claim. */
export function claimedEntry({ place, entry: first, work }: Iteration): Entry {
  const { task, record } = findEntry(place.ledger, work.key) ?? first;
  const earlier = record.edited_at === first.record.edited_at ? first.task.verify : [];
  return { task: { ...task, verify: [...new Set([...earlier, ...task.verify])] }, record };
}

/** The same for the same files. An install changes none of git's, and yet may rightly turn a check green. */
function treeIdOf({ place: { checkout }, work }: Iteration, survey: Survey): string {
  const installed = survey.ignored.filter(holdsDependencies).map((path) => statsOf(join(checkout.dir, path))?.mtimeMs);
  return shortHash([work.baseline.content, checkout.fingerprint(survey), ...installed].join("\0"));
}

interface Round {
  survey: Survey;
  tree: TreeWatch;
  /** The agent's last message. Null where its work has passed every check, and only a hook has touched it since. */
  report: string | null;
}

/** Runs the checks once, on the files as they are. Gives the files that changed meanwhile, if any did. */
export async function checkClaim(
  iteration: Iteration,
  { survey, tree, report }: Round,
  checks: CheckPipeline,
): Promise<{ change: Change; evidence: Evidence } | { moved: string[] } | Exclude<Interruption, typeof MOVED>> {
  const { place, work, account, context } = iteration;
  const { lane, checkout, ledger, config } = place;
  const entry = claimedEntry(iteration);
  const treeId = treeIdOf(iteration, survey);
  const failedHere = (work.failedChecks ?? []).filter((failed) => failed.tree === treeId && config.proof.flaky);
  let moved: string[] = [];

  const { baseline } = work;
  const asked = Date.parse(entry.record.edited_at ?? "") > baseline.takenMs ? null : work.asked;
  const change: Change = {
    checkout,
    lane,
    base: baseline.content,
    paths: survey.changes,
    tasks: [entry.task],
    isLast: areLastOpen(ledger, [work.key, ...passedKeys(lane.record)]),
    excusedGates: await place.excusedGates(),
    byAgent: report === null ? null : { asked, report, account, edits: { baseline, paths: survey.changes } },
    claim: {
      record: entry.record,
      ownChanges: await ownChangesIn(place, work, survey),
      needsNoChange: hasOwnProof(entry) || entry.record.broke !== undefined,
      ignored: survey.ignored,
      gatesBefore: work.gatesBefore ?? [],
      failedBefore: failedHere.map(({ command }) => command),
      async hasMoved() {
        moved = await tree.moved();
        return moved.length > 0;
      },
    },
  };
  const obstacle = whyUncommittable(checkout, work, survey);
  const evidence = obstacle
    ? { ...noEvidence(), failure: { reason: obstacle, output: "" } }
    : await checks(change, context);
  if (evidence === MOVED) return { moved };
  if (typeof evidence === "string") return evidence;
  const failed = evidence.results.flatMap(({ passed, command }) => (passed ? [] : { command, tree: treeId }));
  if (failed.length > 0) work.failedChecks = [...(work.failedChecks ?? []), ...failed].slice(-FAILURES_KEPT);
  return { change, evidence };
}
