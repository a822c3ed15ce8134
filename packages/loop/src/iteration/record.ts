import type { Config } from "@ralph/core/config/schema";
import type { Attempt, Work } from "@ralph/core/state/lane";
import { appendProgress } from "@ralph/core/state/progress-log";
import type { Failure, TaskRecord } from "@ralph/core/state/schema";
import { count } from "@ralph/core/system/text";
import type { Delivery } from "../delivery/delivery.ts";
import { findEntry } from "../tasks/entries.ts";
import type { OpenLane } from "../workplace/workplace.ts";
import { saveAttempt } from "./attempt-files.ts";
import { book } from "./book.ts";
import type { Iteration } from "./open.ts";
import type { Verdict } from "./verdict.ts";

/** Acts on an iteration's verdict. Every step may be repeated, since a crash can fall between any two. */
export async function recordVerdict(
  { place, work, attempt, endedMs = Date.now() }: Pick<Iteration, "place" | "work" | "attempt"> & { endedMs?: number },
  verdict: Verdict,
  delivery: Pick<Delivery, "accept">,
): Promise<Verdict> {
  const { committed } = verdict;
  if (!committed) await place.withdrawClaim(work);
  const blockedBy = await bookVerdict({ place, work, attempt, endedMs }, verdict);
  if (committed) await delivery.accept(work, committed);
  else if (blockedBy) await place.setAside(work, blockedBy);
  else place.lane.endAttempt(work, verdict.outcome === "cut_short");
  return { ...verdict, blockedBy };
}

interface Booking {
  place: OpenLane;
  work: Pick<Work, "key" | "title" | "handoff">;
  attempt: Attempt;
  endedMs: number;
}

/** Writes the verdict down, and tells it. Gives why the task is to be blocked, if it is. */
export async function bookVerdict(
  { place, work, attempt, endedMs }: Booking,
  verdict: Verdict,
): Promise<Failure | undefined> {
  const { workspace, config, ledger, emit } = place;
  const { outcome, failure, committed } = verdict;
  await ledger.update((draft) => book(draft, work, attempt, verdict, endedMs));

  const entry = findEntry(ledger, work.key);
  const task = { id: entry?.task.id ?? "removed", title: entry?.task.title ?? work.title };
  const reason = failure?.reason ?? verdict.note ?? null;
  const { iteration, costUsd } = attempt;
  const cutShort = outcome === "cut_short";
  saveAttempt(workspace.root, { ...task, key: work.key }, attempt, verdict);
  if (!committed && !cutShort && work.handoff)
    appendProgress(place, task, outcome === "refused" ? "claimed, and not accepted" : "not finished", work.handoff);
  const [durationMs, totalCostUsd] = [Date.now() - attempt.startedMs, ledger.read().spent.cost_usd];
  emit({ type: "iteration_finished", iteration, task, outcome, reason, durationMs, costUsd, totalCostUsd });

  if (committed || cutShort || entry?.task.status !== "open" || ledger.source.kind !== "list") return undefined;
  return outcome === "asked" ? failure : exhaustion(entry.record, config);
}

/** Why the task gets no further try, if it does not. */
function exhaustion({ attempts, iterations, failure }: TaskRecord, { loop }: Config): Failure | undefined {
  if (attempts >= loop.max_attempts_per_task)
    return failure ?? { reason: `not done in ${count(attempts, "attempt")}`, output: "" };
  if (iterations >= loop.max_iterations_per_task)
    return { reason: `not done in ${count(iterations, "iteration")}`, output: "" };
}
