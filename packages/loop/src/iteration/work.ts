import type { Entry } from "@ralph/core/state/entries";
import type { Work } from "@ralph/core/state/journal";
import { inform } from "../events.ts";
import type { Survey } from "../git/checkout.ts";
import type { Status } from "../git/status.ts";
import { quoteTitles } from "../guard/list-edits.ts";
import type { Site } from "../run/run.ts";

/** Starts work on a task in this lane, or takes up the work that is there. */
export async function openWork(site: Site, { task, record }: Entry): Promise<{ work: Work; before: Survey }> {
  const { lane, checkout } = site;
  const status = await checkout.status();
  if (lane.work) catchUp(site, lane.work, status);
  const work: Work = lane.work ?? {
    key: record.key,
    title: task.title,
    baseline: await checkout.takeBaseline(lane.id, status),
    lastHead: status.head ?? "",
    lastChanges: [],
    committedEarlier: false,
    claimed: false,
    attempt: null,
    blocking: null,
  };
  // Nothing can differ from a baseline that was taken just now.
  const before = lane.work ? await checkout.survey(work.baseline, status) : { ...status, changes: [] };
  if (work.key !== record.key) {
    if (before.changes.length > 0)
      inform(site.emit, `The unfinished work on ${quoteTitles([work])} stays in the tree, as part of this task.`);
    Object.assign(work, { key: record.key, claimed: false, committedEarlier: false });
  }
  work.title = task.title;
  lane.work = work;
  return { work, before };
}

/** Whatever has happened in the checkout since the task's last iteration is not the task's. */
export function catchUp({ checkout }: Site, work: Work, status: Status): void {
  const { baseline } = work;
  const { head, branch } = status;
  if (head && head !== work.lastHead) {
    work.committedEarlier ||= work.lastHead !== baseline.head || work.lastChanges.length > 0;
    Object.assign(baseline, { head, content: head });
    work.lastHead = head;
    const stillUntracked = new Set(
      status.entries.filter((entry) => entry.kind === "untracked").map((entry) => entry.path),
    );
    baseline.untracked = Object.fromEntries(
      Object.entries(baseline.untracked).filter(([path]) => stillUntracked.has(path)),
    );
  }
  if (branch) baseline.branch = branch;
  checkout.disownOtherFiles(baseline, work.lastChanges, status);
}
