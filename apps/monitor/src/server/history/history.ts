import { termsNotNaming, termsOf } from "../../lib/query.ts";
import type { LogFeed } from "../feed/log-feed.ts";
import type { Loop } from "../feed/loop.ts";
import type { Draft } from "../feed/place.ts";
import type { Files } from "../follow/link.ts";
import { type Step, type Walk, walkLog } from "./log-walk.ts";

/** Logs that are opened before their turn. One by one, hundreds of logs on a distant VM would take a minute. */
const OPENED_EARLY = 3;

interface Source {
  loopId: string;
  log: LogFeed;
  /** No row of it comes earlier in the walk. */
  bound: number;
  steps: AsyncGenerator<Step>;
  asked?: Promise<IteratorResult<Step>>;
  step?: Step;
}

function ask(source: Source): Promise<IteratorResult<Step>> {
  source.asked ??= source.steps.next();
  // It fails in its turn, if that comes.
  source.asked.catch(() => {});
  return source.asked;
}

/** The rows of some loops in the order of time, read from their logs. "cut": one has lost its older lines. */
export async function* walkLoops(
  files: Files,
  { vmName, loops, search }: { vmName: string; loops: readonly Loop[]; search: string },
  walk: Walk,
): AsyncGenerator<{ loopId: string; draft: Draft } | "cut"> {
  const { direction, from } = walk;
  const sources: Source[] = loops.flatMap(({ loopId, logs, own: { facts } }) => {
    const terms = termsNotNaming(termsOf(search), { vmName, project: facts.project, branch: facts.branch });
    return logs.flatMap((log) => {
      const [first, last] = [log.earliestTimestamp, Math.max(log.latestTimestamp, log.clock.lastWrittenAt)];
      if (from && from.log !== log.key && direction > 0 && last < from.timestamp) return [];
      return { loopId, log, bound: direction > 0 ? first : last, steps: walkLog(files, log, terms, walk) };
    });
  });
  const timeOf = ({ step, bound }: Source): number => step?.timestamp ?? bound;
  // At the same time, one that has not been looked at yet may still come first.
  const inTurn = (a: Source, b: Source): number =>
    (timeOf(a) - timeOf(b)) * direction ||
    Number(Boolean(a.step)) - Number(Boolean(b.step)) ||
    (a.log.key < b.log.key ? -direction : direction);

  try {
    for (let [source] = sources.sort(inTurn); source; [source] = sources.sort(inTurn)) {
      const { step, loopId } = source;
      if (step?.draft) yield { loopId, draft: step.draft };
      if (step?.isCut) yield "cut";
      if (!step) for (const early of sources.filter((other) => !other.step).slice(0, 1 + OPENED_EARLY)) ask(early);
      const next = await ask(source);
      source.asked = undefined;
      if (next.done) sources.shift();
      else source.step = next.value;
    }
  } finally {
    for (const { steps } of sources) steps.return(undefined).catch(() => {});
  }
}
