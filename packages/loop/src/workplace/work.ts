import { type Entry, shortHash } from "@ralph/core/state/entries";
import type { Baseline, Work } from "@ralph/core/state/lane";
import { inform } from "../events.ts";
import type { Checkout, Survey } from "../git/checkout.ts";
import { differingPaths, type Status, untrackedIn } from "../git/status.ts";
import { wordingOf } from "../prompt/sections.ts";
import { quoteTitles } from "../tasks/edits-in-words.ts";
import type { OpenLane } from "./workplace.ts";

export function newWork({ task, record }: Entry, baseline: Baseline, lastChanges: string[] = []): Work {
  const { head: lastHead } = baseline;
  return { key: record.key, title: task.title, asked: null, baseline, lastHead, lastChanges, committedEarlier: false };
}

/** Starts work on a task in this lane, or takes up the work that is there. */
export async function openWork(
  { lane, checkout, emit }: OpenLane,
  entry: Entry,
): Promise<{ work: Work; before: Survey }> {
  const { task, record } = entry;
  const status = await checkout.status();
  if (lane.work) await catchUp(checkout, lane.work, status);
  const work = lane.work ?? newWork(entry, await checkout.takeBaseline(lane.id, status));
  // Nothing can differ from a baseline that was taken just now.
  const before = lane.work ? await checkout.survey(work.baseline, status) : { ...status, changes: [] };
  if (work.key !== record.key) {
    if (before.changes.length > 0)
      inform(emit, `The unfinished work on ${quoteTitles([work])} stays in the tree, as part of this task.`);
    const inherited = shortHash(checkout.fingerprint(before));
    Object.assign(work, { key: record.key, asked: null, committedEarlier: false, inherited });
  }
  work.title = task.title;
  work.asked ??= wordingOf(task);
  return { work, before };
}

/** Whatever has happened in the checkout since the task's last iteration is not the task's. */
export async function catchUp(checkout: Checkout, work: Work, status: Status): Promise<void> {
  const { baseline } = work;
  const { head, branch } = status;
  if (head && head !== work.lastHead) {
    await moveBaseline(checkout.dir, work, head);
    work.lastHead = head;
    const stillUntracked = new Set(untrackedIn(status));
    baseline.untracked = Object.fromEntries(
      Object.entries(baseline.untracked).filter(([path]) => stillUntracked.has(path)),
    );
  }
  if (branch) baseline.branch = branch;
  checkout.disownOtherFiles(baseline, work.lastChanges, status);
}

/** Puts the baseline on top of commits that the user has made, which may or may not hold the task's changes. */
export async function moveBaseline(dir: string, work: Work, head: string): Promise<void> {
  const committed = new Set(await differingPaths(dir, work.baseline.head, head));
  work.committedEarlier ||= work.lastChanges.some((path) => committed.has(path));
  Object.assign(work.baseline, { head, content: head });
}
