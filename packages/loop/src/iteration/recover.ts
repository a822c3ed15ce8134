import { lstatSync, statSync } from "node:fs";
import { uptime } from "node:os";
import { join } from "node:path";
import type { Attempt, Work } from "@ralph/core/state/journal";
import { unlessMissing } from "@ralph/core/system/errno";
import { git } from "@ralph/core/system/git";
import { inform } from "../events.ts";
import { untrackedIn } from "../git/checkout.ts";
import { findCommit } from "../git/commit.ts";
import { isAncestor } from "../git/refs.ts";
import { readStatus } from "../git/status.ts";
import { quoteTitles } from "../guard/list-edits.ts";
import type { Site } from "../run/run.ts";
import { finishSettingAside } from "./block.ts";
import { sealTrailer } from "./claim.ts";
import { inspect } from "./inspect.ts";
import { logFileOf } from "./recorder.ts";
import { settle } from "./settle.ts";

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
  if (commit) {
    attempt.verified = (await git(checkout.dir, ["log", "-1", "--format=%B", commit])).includes(
      "\nRalph-Verified: true",
    );
    if (lane.worktree) lane.worktree.litter = untrackedIn(await readStatus(checkout.dir));
    return settle(site, work, attempt, { outcome: lane.worktree ? "passed" : "done", progressed: true, commit });
  }
  inform(emit, `Iteration ${attempt.iteration}, on ${quoteTitles([work])}, was cut off. Its work is kept.`);
  await sortOutLeftovers(site, work, attempt);
  await settle(site, work, attempt, { outcome: "cut_short", progressed: false });
}

/** The user may have worked here since the crash. What is newer than the crash is theirs. */
async function sortOutLeftovers(site: Site, work: Work, attempt: Attempt): Promise<void> {
  const { run, checkout } = site;
  const { dir } = checkout;
  const { baseline } = work;
  const bootMs = Date.now() - uptime() * 1000;
  const crashMs = run.crashedAtMs ?? (attempt.startedMs < bootMs ? bootMs : Infinity);
  const status = await readStatus(dir);
  if (status.head && status.branch) {
    const committedMs = Number(await git(dir, ["log", "-1", "--no-show-signature", "--format=%ct"])) * 1000;
    const movedAway = status.branch !== baseline.branch && !(await isAncestor(dir, baseline.head, status.head));
    if (movedAway || (status.head !== work.lastHead && committedMs > crashMs)) {
      Object.assign(baseline, { head: status.head, content: status.head });
      work.committedEarlier = !movedAway;
    }
    baseline.branch = status.branch;
  }
  const isOlder = (path: string): boolean => (unlessMissing(() => lstatSync(join(dir, path)).ctimeMs) ?? 0) <= crashMs;
  // Gates ran only once the claim was on record, so whatever else is untracked then is their litter.
  checkout.disownOtherFiles(baseline, attempt.seal ? work.lastChanges : untrackedIn(status).filter(isOlder), status);
  const { survey } = await inspect(site, work);
  Object.assign(work, { lastHead: survey.head, lastChanges: survey.changes });
}
