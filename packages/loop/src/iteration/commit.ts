import { randomBytes } from "node:crypto";
import type { Entry } from "@ralph/core/state/entries";
import type { Attempt } from "@ralph/core/state/lane";
import type { Proof } from "@ralph/core/state/proof";
import type { Delivery } from "../delivery/delivery.ts";
import type { CommandResult } from "../exec/shell-command.ts";
import type { Approved } from "../workplace/workplace.ts";
import type { Iteration } from "./open.ts";
import type { Ruling } from "./verdict.ts";

interface CheckedClaim extends Pick<Approved, "survey" | "tree"> {
  /** The claimed task, then the others whose ticks stand. */
  entries: readonly [Entry, ...Entry[]];
  proof: Proof;
  results: CommandResult[];
}

/** No other commit has it, so that a crash right after the commit is told from one right before. */
export const sealTrailer = ({ id }: Attempt, seal: string): string => `Ralph-Attempt: ${id}-${seal}`;

const nameOf = ({ task, record }: Entry): Approved["tasks"][0] => ({ id: task.id, title: task.title, key: record.key });

/** Commits a claim that holds. A hook can still refuse it, or change its files. */
export async function commitClaim(
  { place, work, attempt, context }: Iteration,
  { entries: [entry, ...others], survey, tree, proof, results }: CheckedClaim,
  { outcome }: Pick<Delivery, "outcome">,
): Promise<Ruling | { moved: string[] }> {
  const seal = randomBytes(4).toString("hex");
  const alsoDone = others.map(({ record }) => record.key);
  place.lane.startCommit(work, attempt, { seal, alsoDone, proof });
  const tasks: Approved["tasks"] = [nameOf(entry), ...others.map(nameOf)];
  const claim = { work, attempt, survey, tree, tasks, proof, seal: sealTrailer(attempt, seal) };
  const made = await place.commit(claim, context);
  if ("commit" in made) return { outcome, committed: { commit: made.commit, proof, alsoDone, results } };
  if ("moved" in made) return made;
  return context.signal.aborted ? { outcome: "cut_short" } : { outcome: "refused", failure: made };
}
