import { statSync } from "node:fs";
import { join } from "node:path";
import type { Attempt, LaneState, Work } from "@ralph/core/state/lane";
import type { Ledger } from "@ralph/core/state/ledger";
import { unlessMissing } from "@ralph/core/system/errno";
import { statsOf } from "@ralph/core/system/files";
import { git } from "@ralph/core/system/git";
import type { Delivery, TaskCommit } from "../delivery/delivery.ts";
import { inform } from "../events.ts";
import { logFileOf } from "../exec/recorder.ts";
import type { Checkout } from "../git/checkout.ts";
import { findCommit, takeInRewrites } from "../git/commit.ts";
import { isAncestor } from "../git/refs.ts";
import { readStatus, untrackedIn } from "../git/status.ts";
import { quoteTitles } from "../tasks/edits-in-words.ts";
import { findEntry } from "../tasks/entries.ts";
import { finishSettingAside } from "../workplace/set-aside.ts";
import { moveBaseline } from "../workplace/work.ts";
import type { Workplace } from "../workplace/workplace.ts";
import { sealTrailer } from "./commit.ts";
import { recordVerdict } from "./record.ts";
import type { Verdict } from "./verdict.ts";

/** Closes the iteration that a crash or an error left open in this lane, if any, from the journal and from git. */
export async function recoverIteration(place: Workplace, delivery: Delivery): Promise<Verdict | null> {
  const { workspace, lane, ledger, emit } = place;
  await finishSettingAside(place);
  const { state } = lane;
  if (!("attempt" in state)) return null;
  const { work, attempt } = state;
  const endedMs = unlessMissing(() => statSync(logFileOf(workspace.root, attempt.id)).mtimeMs) ?? attempt.startedMs;
  const record = (verdict: Verdict): Promise<Verdict> => recordVerdict({ place, ...state, endedMs }, verdict, delivery);

  if (state.phase === "committing") {
    const committed = await finishCommit(place, state);
    if (committed) return record({ outcome: delivery.outcome, progressed: true, committed });
  }
  const booked = bookedSetback(ledger, work, attempt);
  if (!booked)
    inform(emit, `Iteration ${attempt.iteration}, on ${quoteTitles([work])}, was cut off. Its work is kept.`);
  await sortOutLeftovers(place, work, attempt, state.phase !== "working");
  return record(booked ?? { outcome: "cut_short", progressed: false });
}

/** A verdict that is in the state already stands. Checking the claim again would use a second attempt. */
function bookedSetback(ledger: Ledger, work: Work, attempt: Attempt): Verdict | null {
  const past = ledger.read().state.history.find((other) => other.attempt_id === attempt.id);
  const outcome = past?.outcome as Verdict["outcome"] | undefined;
  if (!outcome || outcome === "passed" || outcome === "done") return null;
  return { outcome, progressed: past?.progress_made === true, failure: findEntry(ledger, work.key)?.record.failure };
}

/** Null where the commit was not made. */
async function finishCommit(
  { checkout, afterCommit }: Workplace,
  { work, attempt, seal, alsoDone }: Extract<LaneState, { phase: "committing" }>,
): Promise<TaskCommit | null> {
  const found = await findCommit(checkout.dir, work.baseline.head, sealTrailer(attempt, seal));
  if (!found) return null;
  const message = await git(checkout.dir, ["log", "-1", "--no-show-signature", "--format=%B", found]);
  let status = await readStatus(checkout.dir);
  const usersEdits = status.entries.some(({ kind, path }) => kind !== "untracked" && isNewer(checkout, attempt, path));
  const mayAmend = status.head === found && !usersEdits;
  if (mayAmend) status = await takeInRewrites(checkout, work.baseline);
  afterCommit(status);
  const verified = message.includes("\nRalph-Verified: true");
  return { commit: mayAmend ? status.head : found, verified, alsoDone, results: [] };
}

/** The user may have worked here since the crash. What is newer than the crash is theirs. */
function isNewer({ dir, own }: Checkout, { cutOffMs = Infinity }: Attempt, path: string): boolean {
  const changedMs = statsOf(join(dir, path))?.ctimeMs ?? 0;
  return Math.floor(changedMs) > cutOffMs && !own.has(path);
}

async function sortOutLeftovers(place: Workplace, work: Work, attempt: Attempt, agentHadEnded: boolean): Promise<void> {
  const { checkout } = place;
  const { dir } = checkout;
  const { baseline } = work;
  const status = await readStatus(dir);
  if (status.head && status.branch) {
    const committedMs = Number(await git(dir, ["log", "-1", "--no-show-signature", "--format=%ct"])) * 1000;
    const movedAway = status.branch !== baseline.branch && !(await isAncestor(dir, baseline.head, status.head));
    if (movedAway || (status.head !== work.lastHead && committedMs > (attempt.cutOffMs ?? Infinity))) {
      await moveBaseline(dir, work, status.head);
      work.committedEarlier &&= !movedAway;
    }
    baseline.branch = status.branch;
  }
  const users = new Set(status.entries.map(({ path }) => path).filter((path) => isNewer(checkout, attempt, path)));
  for (const path of work.lastChanges) users.delete(path);
  // Gates ran only once the agent's changes were on record, so whatever else is untracked then is their litter.
  const tasks = agentHadEnded ? work.lastChanges : untrackedIn(status).filter((path) => !users.has(path));
  checkout.disownOtherFiles(baseline, tasks, status);
  // The agent may have deleted them, and this run has yet to learn which files are the user's.
  if (!agentHadEnded) place.restoreAfterCrash(baseline);
  const { survey } = await place.inspect(work, attempt);
  Object.assign(work, { lastHead: survey.head, lastChanges: survey.changes.filter((path) => !users.has(path)) });
}
