import type { Attempt, Work } from "@ralph/core/state/journal";
import type { LedgerDraft } from "@ralph/core/state/ledger";
import { markDone } from "@ralph/core/state/outcomes";
import { addCost, type Failure } from "@ralph/core/state/schema";
import { withTab } from "../agent/spending.ts";
import { faultWithin } from "../prompt/sections.ts";
import { findEntry } from "../run/run.ts";
import { hasPassed, usesAttempt, type Verdict } from "./verdict.ts";

const HISTORY_LENGTH = 200;

/** Enters an iteration in the ledger, once however often it is called. */
export function book(draft: LedgerDraft, work: Work, attempt: Attempt, verdict: Verdict): void {
  const { state } = draft;
  const entry = findEntry(draft.entries, work.key);
  if (verdict.outcome === "done") {
    const commit = verdict.commit ?? null;
    markDone(draft, work.key, { verified: attempt.verified ?? false, commit });
    for (const key of attempt.alsoDone ?? []) markDone(draft, key, { verified: true, commit });
  }
  if (state.history.some((past) => past.attempt_id === attempt.id)) return;

  draft.spent = withTab(draft.spent, attempt);
  state.iteration = Math.max(state.iteration, attempt.iteration);
  state.task_id = entry?.task.id ?? null;
  state.task_title = entry?.task.title ?? work.title;
  state.history = state.history.slice(1 - HISTORY_LENGTH);
  state.history.push({
    iteration: attempt.iteration,
    timestamp: new Date(attempt.startedMs).toISOString(),
    task_id: state.task_id,
    progress_made: verdict.progressed || hasPassed(verdict),
    return_code: attempt.returnCode,
    outcome: verdict.outcome,
    attempt_id: attempt.id,
  });
  if (!entry) return;
  const { record } = entry;
  record.cost_usd = addCost(record.cost_usd, attempt.costUsd);
  record.seconds = Math.round(record.seconds * 10 + ((attempt.endedMs ?? Date.now()) - attempt.startedMs) / 100) / 10;
  if (verdict.outcome !== "cut_short") record.iterations++;
  if (usesAttempt(verdict)) record.attempts++;
  if (hasPassed(verdict)) record.failure = undefined;
  else if (verdict.failure) record.failure = nextFailure(record.failure, verdict);
}

const KEPT_OUTPUT_BYTES = 16_000;

/** An iteration that did nothing about a failed check must not hide that check from the next one. */
function nextFailure(earlier: Failure | undefined, { outcome, failure }: Verdict): Failure | undefined {
  if (!failure) return earlier;
  const stillStands = earlier?.output && !failure.output && outcome !== "refused";
  if (!stillStands) return { ...failure, output: faultWithin(failure.output, KEPT_OUTPUT_BYTES) };
  const [original = ""] = earlier.reason.split("; before that, ").slice(-1);
  return { ...earlier, reason: `${failure.reason}; before that, ${original}` };
}
