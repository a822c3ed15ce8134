import { randomBytes } from "node:crypto";
import type { Entry } from "@ralph/core/state/entries";
import type { Attempt } from "@ralph/core/state/lane";
import type { Delivery } from "../delivery/delivery.ts";
import type { Approved } from "../workplace/workplace.ts";
import type { CheckedClaim } from "./check.ts";
import type { Iteration } from "./open.ts";
import type { Ruling } from "./verdict.ts";

/** No other commit has it, so that a crash right after the commit is told from one right before. */
export const sealTrailer = ({ id }: Attempt, seal: string): string => `Ralph-Attempt: ${id}-${seal}`;

const nameOf = ({ task, record }: Entry): Approved["tasks"][0] => ({ id: task.id, title: task.title, key: record.key });

/** Commits a claim that holds. A hook can still refuse it. */
export async function commitClaim(
  { place, work, attempt, context }: Iteration,
  { entries: [entry, ...others], survey, results, noteGateWrites }: CheckedClaim,
  { outcome }: Pick<Delivery, "outcome">,
): Promise<Ruling> {
  const seal = randomBytes(4).toString("hex");
  const alsoDone = others.map(({ record }) => record.key);
  const verified = results.some((result) => result.passed);
  place.lane.startCommit(work, attempt, seal, alsoDone);
  const tasks: Approved["tasks"] = [nameOf(entry), ...others.map(nameOf)];
  const claim = { work, attempt, survey, tasks, verified, seal: sealTrailer(attempt, seal) };
  const made = await place.commit(claim, context);
  if ("commit" in made) return { outcome, committed: { commit: made.commit, verified, alsoDone, results } };
  await noteGateWrites();
  return context.signal.aborted ? { outcome: "cut_short" } : { outcome: "refused", failure: made };
}
