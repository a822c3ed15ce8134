// What git can tell of an iteration that a crash cut off.
import { join } from "node:path";
import type { Attempt, Work } from "@ralph/core/state/lane";
import { statsOf } from "@ralph/core/system/files";
import { git } from "@ralph/core/system/git";
import type { Checkout } from "../git/checkout.ts";
import { findCommit, takeInRewrites } from "../git/commit.ts";
import { isAncestor } from "../git/refs.ts";
import { readStatus, untrackedIn } from "../git/status.ts";
import { moveBaseline } from "./work.ts";
import type { FoundCommit, Workplace } from "./workplace.ts";

/** The user may have worked here since the crash. What is newer than the crash is theirs. */
function isNewer({ dir, own }: Checkout, { cutOffMs = Infinity }: Attempt, path: string): boolean {
  return Math.floor(statsOf(join(dir, path))?.ctimeMs ?? 0) > cutOffMs && !own.has(path);
}

export async function findSealedCommit(checkout: Checkout, work: Work, attempt: Attempt, seal: string): FoundCommit {
  const found = await findCommit(checkout.dir, work.baseline.head, seal);
  if (!found) return null;
  const message = await git(checkout.dir, ["log", "-1", "--no-show-signature", "--format=%B", found]);
  const { head, entries } = await readStatus(checkout.dir);
  const usersEdits = entries.some(({ kind, path }) => kind !== "untracked" && isNewer(checkout, attempt, path));
  const commit = head === found && !usersEdits ? (await takeInRewrites(checkout, work.baseline)).head : found;
  return { commit, verified: message.includes("\nRalph-Verified: true") };
}

export async function sortOutLeftovers(place: Workplace, work: Work, attempt: Attempt): Promise<void> {
  const { lane, checkout } = place;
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
  const agents = untrackedIn(status).filter((path) => !users.has(path));
  checkout.disownOtherFiles(baseline, lane.state.phase === "working" ? agents : work.lastChanges, status);
  const { survey } = await place.inspect(work, attempt);
  Object.assign(work, { lastHead: survey.head, lastChanges: survey.changes.filter((path) => !users.has(path)) });
}
