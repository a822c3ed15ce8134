import type { Attempt, Work } from "@ralph/core/state/lane";
import type { LedgerDraft } from "@ralph/core/state/ledger";
import { addCost, type Failure, type TaskRecord } from "@ralph/core/state/schema";
import { addUsage } from "../agent/budget.ts";
import { faultWithin } from "../prompt/sections.ts";
import { entryIn } from "../tasks/entries.ts";
import type { Verdict } from "./verdict.ts";

const HISTORY_LENGTH = 200;

/** Enters an iteration in the ledger, once however often it is called. */
export function book(
  draft: LedgerDraft,
  work: Pick<Work, "key" | "title">,
  attempt: Attempt,
  verdict: Verdict,
  endedMs: number,
): void {
  const { state } = draft;
  const entry = entryIn(draft.entries, work.key);
  if (state.history.some((past) => past.attempt_id === attempt.id)) return;

  draft.spent = addUsage(draft.spent, attempt);
  state.iteration = Math.max(state.iteration, attempt.iteration);
  state.task_id = entry?.task.id ?? null;
  state.task_title = entry?.task.title ?? work.title;
  state.history = state.history.slice(1 - HISTORY_LENGTH);
  state.history.push({
    iteration: attempt.iteration,
    timestamp: new Date(attempt.startedMs).toISOString(),
    task_id: state.task_id,
    progress_made: verdict.progressed || Boolean(verdict.committed),
    return_code: attempt.returnCode,
    outcome: verdict.outcome,
    attempt_id: attempt.id,
  });
  if (!entry) return;
  const { record } = entry;
  bookModel(record, attempt, verdict);
  record.cost_usd = addCost(record.cost_usd, attempt.costUsd);
  record.seconds = Math.round(record.seconds * 10 + (endedMs - attempt.startedMs) / 100) / 10;
  if (verdict.outcome !== "cut_short") record.iterations++;
  if (verdict.outcome !== "cut_short" && verdict.outcome !== "progress") record.attempts++;
  if (verdict.committed) record.failure = undefined;
  else if (verdict.failure) record.failure = nextFailure(record.failure, verdict);
}

/** Comes before the attempt is counted. A question is no try. */
function bookModel(record: TaskRecord, attempt: Attempt, { outcome, committed }: Verdict): void {
  const { agent, model = null, costUsd, tokens } = attempt;
  const { models = [] } = record;
  const earlier = models.find((use) => use.agent === agent && use.model === model);
  const use = earlier ?? { agent, model, iterations: 0, cost_usd: null, tokens: 0 };
  use.cost_usd = addCost(use.cost_usd, costUsd);
  use.tokens += tokens;
  if (outcome !== "cut_short") use.iterations++;
  const isTry = outcome !== "cut_short" && outcome !== "progress" && outcome !== "asked";
  const isFirst = record.attempts === 0 && !record.broke && models.every((other) => other.first_try === undefined);
  if (isTry && isFirst) use.first_try = Boolean(committed);
  record.models = [...models.filter((other) => other !== use), use];
}

const KEPT_OUTPUT_BYTES = 16_000;

/** An iteration that did nothing about a failed check must not hide that check from the next one. */
function nextFailure(earlier: Failure | undefined, { outcome, failure }: Verdict): Failure | undefined {
  if (!failure) return earlier;
  const stillStands = earlier?.output && !failure.output && outcome !== "refused";
  if (!stillStands) return { ...failure, output: faultWithin(failure.output, KEPT_OUTPUT_BYTES) };
  if (failure.isQuestion) return { ...failure, output: earlier.output };
  const [original = ""] = earlier.reason.split("; before that, ").slice(-1);
  return { ...earlier, isQuestion: undefined, reason: `${failure.reason}; before that, ${original}` };
}
