import type { Config } from "@ralph/core/config/schema";
import type { Attempt, Work } from "@ralph/core/state/journal";
import type { Failure, TaskRecord } from "@ralph/core/state/schema";
import { git } from "@ralph/core/system/git";
import { count } from "@ralph/core/system/text";
import { dropStrays } from "../git/commit.ts";
import { readStatus } from "../git/status.ts";
import { announceDone, findEntry, type Site, saveLane } from "../run/run.ts";
import { onErrand } from "../run/site.ts";
import { guardList } from "../tasks/list-guard.ts";
import { appendProgress, saveAttempt } from "./artifacts.ts";
import { block, releaseTask } from "./block.ts";
import { book } from "./book.ts";
import { proveOtherTicks } from "./other-ticks.ts";
import { hasPassed, type Verdict } from "./verdict.ts";

/** Acts on an iteration's verdict. Every step may be repeated, since a crash can fall between any two. */
export async function settle(site: Site, work: Work, attempt: Attempt, verdict: Verdict): Promise<void> {
  const { run, lane, ledger, emit } = site;
  const { outcome, failure, commit = null } = verdict;
  if (!lane.worktree && outcome !== "done") {
    const marks = await guardList(ledger, emit, { own: work.key, leave: [] });
    if (marks.others.length > 0) await onErrand(site, "ticks", (bench) => proveOtherTicks(bench, marks, false));
  }
  if (!hasPassed(verdict) && work.lastHead !== work.baseline.head) await tidyCommits(site, work);
  await ledger.update((draft) => book(draft, work, attempt, verdict));

  const { entries, spent } = ledger.read();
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
    totalCostUsd: spent.cost_usd,
  });

  if (hasPassed(verdict)) {
    lane.worktree?.passed.push({ key: work.key, title: work.title, verified });
    releaseTask(site);
    run.limits.noteTaskEnd();
    if (outcome === "passed") return;
    announceDone(site, task, verified, commit);
    for (const other of (attempt.alsoDone ?? []).flatMap((key) => findEntry(entries, key)?.task ?? []))
      announceDone(site, other, true, commit);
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

/** Why the task gets no further try, if it does not. */
function exhaustion({ attempts, iterations, failure }: TaskRecord, { loop }: Config): Failure | null {
  if (attempts >= loop.max_attempts_per_task)
    return failure ?? { reason: `not done in ${count(attempts, "attempt")}`, output: "" };
  return iterations >= loop.max_iterations_per_task
    ? { reason: `not done in ${count(iterations, "iteration")}`, output: "" }
    : null;
}
