import type { Config } from "@ralph/core/config/schema";
import type { Attempt, Work } from "@ralph/core/state/journal";
import type { LedgerDraft } from "@ralph/core/state/ledger";
import { markDone } from "@ralph/core/state/outcomes";
import { addCost, type Failure, type TaskRecord } from "@ralph/core/state/schema";
import { git } from "@ralph/core/system/git";
import { count } from "@ralph/core/system/text";
import { withTab } from "../agent/spending.ts";
import { dropStrays } from "../git/commit.ts";
import { readStatus } from "../git/status.ts";
import { guardList } from "../guard/list-guard.ts";
import { proveOtherTicks } from "../guard/other-ticks.ts";
import { findEntry, progressIn, type Site, saveLane } from "../run/run.ts";
import { onErrand } from "../run/site.ts";
import { appendProgress, saveAttempt } from "./artifacts.ts";
import { block, releaseTask } from "./block.ts";
import { hasPassed, usesAttempt, type Verdict } from "./verdict.ts";

const HISTORY_LENGTH = 200;

/** Books an iteration's result. Every step may be repeated, since a crash can fall between any two. */
export async function settle(site: Site, work: Work, attempt: Attempt, verdict: Verdict): Promise<void> {
  const { run, lane, ledger, emit } = site;
  const { outcome, failure, commit = null } = verdict;
  if (!lane.worktree && outcome !== "done") {
    const marks = await guardList(ledger, emit, { own: work.key, leave: [] });
    if (marks.others.length > 0) await onErrand(site, "ticks", (bench) => proveOtherTicks(bench, marks, false));
  }
  if (!hasPassed(verdict) && work.lastHead !== work.baseline.head) await tidyCommits(site, work);
  await ledger.update((draft) => book(draft, work, attempt, verdict));

  const { entries, state } = ledger.read();
  const entry = findEntry(entries, work.key);
  const task = { id: entry?.task.id ?? "removed", title: entry?.task.title ?? work.title };
  const reason = failure?.reason ?? verdict.note ?? null;
  saveAttempt(run.workspace.root, { ...task, key: work.key }, attempt, verdict);
  if (!hasPassed(verdict) && outcome !== "cut_short") {
    appendProgress(run, attempt.iteration, task, `${outcome.replace("_", " ")}${reason ? `; ${reason}` : ""}`);
  }
  const { iteration, costUsd, verified = false } = attempt;
  const durationMs = Date.now() - attempt.startedMs;
  emit({
    type: "iteration_finished",
    iteration,
    task,
    outcome,
    reason,
    durationMs,
    costUsd,
    totalCostUsd: state.spent.cost_usd,
  });

  if (hasPassed(verdict)) {
    lane.worktree?.passed.push({ key: work.key, title: work.title, verified });
    releaseTask(site);
    run.limits.noteTaskEnd();
    if (outcome === "passed") return;
    emit({ type: "task_done", task, verified, commit, progress: progressIn(ledger) });
    for (const other of (attempt.alsoDone ?? []).flatMap((key) => findEntry(entries, key)?.task ?? [])) {
      emit({
        type: "task_done",
        task: { id: other.id, title: other.title },
        verified: true,
        commit,
        progress: progressIn(ledger),
      });
    }
    return;
  }
  work.attempt = null;
  work.claimed &&= outcome === "cut_short";
  const exhausted =
    entry?.task.status === "open" &&
    lane.source.kind === "list" &&
    outcome !== "cut_short" &&
    exhaustion(entry.record, run.config);
  if (exhausted) await block(site, work, exhausted);
  else saveLane(site);
}

/** The agent's commits stay for now, but not with the user's files in them, nor with a tick that was refused. */
async function tidyCommits({ lane, checkout }: Site, work: Work): Promise<void> {
  const { dir, own } = checkout;
  const differs = new Set((await readStatus(dir)).entries.map(({ path }) => path));
  const isWanted = (path: string): boolean => own.isNotes(path) || (own.isBookkeeping(path) && !differs.has(path));
  await dropStrays(checkout, work.baseline, (path) => !lane.worktree && isWanted(path));
  work.lastHead = await git(dir, ["rev-parse", "HEAD"]);
}

function book(draft: LedgerDraft, work: Work, attempt: Attempt, verdict: Verdict): void {
  const { state } = draft;
  const entry = findEntry(draft.entries, work.key);
  if (verdict.outcome === "done") {
    const commit = verdict.commit ?? null;
    markDone(draft, work.key, { verified: attempt.verified ?? false, commit });
    for (const key of attempt.alsoDone ?? []) markDone(draft, key, { verified: true, commit });
  }
  if (state.history.some((past) => past.attempt_id === attempt.id)) return;

  state.spent = withTab(state.spent, attempt);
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

const KEPT_OUTPUT_LENGTH = 16_000;

/** An iteration that did nothing about a failed check must not hide that check from the next one. */
function nextFailure(earlier: Failure | undefined, { outcome, failure }: Verdict): Failure | undefined {
  if (!failure) return earlier;
  const stillStands = earlier?.output && !failure.output && outcome !== "refused";
  if (!stillStands) return { ...failure, output: failure.output.slice(-KEPT_OUTPUT_LENGTH) };
  const [original = ""] = earlier.reason.split("; before that, ").slice(-1);
  return { ...earlier, reason: `${failure.reason}; before that, ${original}` };
}

/** Why the task gets no further try, if it does not. */
function exhaustion({ attempts, iterations, failure }: TaskRecord, { loop }: Config): Failure | null {
  if (attempts >= loop.max_attempts_per_task)
    return failure ?? { reason: `not done in ${count(attempts, "attempt")}`, output: "" };
  return iterations >= loop.max_iterations_per_task
    ? { reason: `not done in ${count(iterations, "iteration")}`, output: "" }
    : null;
}
