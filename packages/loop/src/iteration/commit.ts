import { randomBytes } from "node:crypto";
import { RalphError } from "@ralph/core/errors";
import type { Entry } from "@ralph/core/state/entries";
import type { Attempt, Work } from "@ralph/core/state/lane";
import type { Proof } from "@ralph/core/state/proof";
import type { Failure } from "@ralph/core/state/schema";
import type { Delivery } from "../delivery/delivery.ts";
import type { CommandResult } from "../exec/shell-command.ts";
import { quoteTitles } from "../tasks/edits-in-words.ts";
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
  if (context.signal.aborted) return { outcome: "cut_short" };
  return made.isAboutMessage ? askForMessage(work, made.failure) : { outcome: "refused", failure: made.failure };
}

/** The work is sound, so this uses no attempt. An agent that words messages gets to try one more. */
function askForMessage(work: Work, { reason, output }: Failure): Ruling {
  if (work.subject && !work.isSubjectRefused) {
    work.isSubjectRefused = true;
    const request = "The work itself has passed: claim it again, with a COMMIT line that the hook accepts";
    return { outcome: "progress", failure: { reason: `${reason}. ${request}`, output } };
  }
  throw new RalphError(`The work on ${quoteTitles([work])} has passed its checks, but ${reason}`, {
    hint: 'Set commit_message_template under [git] to a form that the hook accepts, such as "PROJ-1: {title}". The next run commits the work with no new call.',
  });
}
