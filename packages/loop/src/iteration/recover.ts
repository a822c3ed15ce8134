import { lstatSync, statSync } from "node:fs";
import { join } from "node:path";
import type { Attempt, Work } from "@ralph/core/state/journal";
import { unlessMissing } from "@ralph/core/system/errno";
import { git } from "@ralph/core/system/git";
import { listSome } from "@ralph/core/system/text";
import { inform, warn } from "../events.ts";
import { logFileOf } from "../exec/recorder.ts";
import { untrackedIn } from "../git/checkout.ts";
import { findCommit, takeInRewrites } from "../git/commit.ts";
import { isAncestor } from "../git/refs.ts";
import { readStatus } from "../git/status.ts";
import { findEntry, type Site } from "../run/run.ts";
import { quoteTitles } from "../tasks/edits-in-words.ts";
import { finishSettingAside } from "./block.ts";
import { sealTrailer } from "./commit-claim.ts";
import { inspect } from "./inspect.ts";
import { settle } from "./settle.ts";
import type { Verdict } from "./verdict.ts";
import { moveBaseline } from "./work.ts";

/** Closes the iteration that a crash or an error left open in this lane, from the journal and from git. */
export async function recoverLane(site: Site): Promise<void> {
  const { run, lane, checkout, emit } = site;
  const { work } = lane;
  if (work?.blocking) return finishSettingAside(site, work);
  const attempt = work?.attempt;
  if (!work || !attempt) return;
  attempt.endedMs =
    unlessMissing(() => statSync(logFileOf(run.workspace.root, attempt.id)).mtimeMs) ?? attempt.startedMs;

  const commit = attempt.seal && (await findCommit(checkout.dir, work.baseline.head, sealTrailer(attempt)));
  if (commit) return finishCommit(site, work, attempt, commit);
  const booked = bookedSetback(site, work, attempt);
  if (!booked)
    inform(emit, `Iteration ${attempt.iteration}, on ${quoteTitles([work])}, was cut off. Its work is kept.`);
  await sortOutLeftovers(site, work, attempt);
  await settle(site, work, attempt, booked ?? { outcome: "cut_short", progressed: false });
}

/** A verdict that is in the state already stands. Checking the claim again would use a second attempt. */
function bookedSetback({ ledger }: Site, work: Work, attempt: Attempt): Verdict | null {
  const { state, entries } = ledger.read();
  const past = state.history.find((other) => other.attempt_id === attempt.id);
  const outcome = past?.outcome as Verdict["outcome"] | undefined;
  if (!outcome || outcome === "passed" || outcome === "done") return null;
  return { outcome, progressed: past?.progress_made === true, failure: findEntry(entries, work.key)?.record.failure };
}

async function finishCommit(site: Site, work: Work, attempt: Attempt, found: string): Promise<void> {
  const { lane, checkout } = site;
  const message = await git(checkout.dir, ["log", "-1", "--no-show-signature", "--format=%B", found]);
  attempt.verified = message.includes("\nRalph-Verified: true");
  let status = await readStatus(checkout.dir);
  let commit = found;
  const usersEdits = status.entries.some(({ kind, path }) => kind !== "untracked" && isNewer(site, attempt, path));
  if (status.head === found && !usersEdits) {
    status = await takeInRewrites(checkout, work.baseline);
    commit = status.head ?? found;
  }
  if (lane.worktree) lane.worktree.litter = untrackedIn(status);
  await settle(site, work, attempt, { outcome: lane.worktree ? "passed" : "done", progressed: true, commit });
}

/** The user may have worked here since the crash. What is newer than the crash is theirs. */
function isNewer({ checkout }: Site, { cutOffMs = Infinity }: Attempt, path: string): boolean {
  const changedMs = unlessMissing(() => lstatSync(join(checkout.dir, path)).ctimeMs) ?? 0;
  return Math.floor(changedMs) > cutOffMs && !checkout.own.has(path);
}

async function sortOutLeftovers(site: Site, work: Work, attempt: Attempt): Promise<void> {
  const { lane, checkout, emit } = site;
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
  const users = new Set(status.entries.map(({ path }) => path).filter((path) => isNewer(site, attempt, path)));
  for (const path of work.lastChanges) users.delete(path);
  // Gates ran only once the claim was on record, so whatever else is untracked then is their litter.
  const tasks = attempt.seal ? work.lastChanges : untrackedIn(status).filter((path) => !users.has(path));
  checkout.disownOtherFiles(baseline, tasks, status);
  // The agent may have deleted them, and this run has yet to learn which files are the user's.
  const restored = lane.worktree || attempt.seal ? [] : checkout.restoreVanished(baseline);
  if (restored.length > 0) warn(emit, `Restored ${listSome(restored)}: untracked before the crash, and gone after it.`);
  const { survey } = await inspect(site, work);
  Object.assign(work, { lastHead: survey.head, lastChanges: survey.changes.filter((path) => !users.has(path)) });
}
