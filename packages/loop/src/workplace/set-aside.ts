import type { Entry } from "@ralph/core/state/entries";
import type { Work } from "@ralph/core/state/lane";
import { markBlocked } from "@ralph/core/state/outcomes";
import { appendProgress } from "@ralph/core/state/progress-log";
import type { Failure } from "@ralph/core/state/schema";
import { listSome } from "@ralph/core/system/text";
import { inform, warn } from "../events.ts";
import { moveToBranch } from "../git/move-to-branch.ts";
import { commitOf, freeBranchName, safeName } from "../git/refs.ts";
import { readStatus } from "../git/status.ts";
import { quoteTitles } from "../tasks/edits-in-words.ts";
import { entryIn, findEntry, refOf } from "../tasks/entries.ts";
import { progressIn } from "../tasks/progress.ts";
import { noteMovedFiles } from "./follow-tree.ts";
import { catchUp } from "./work.ts";
import type { OpenLane } from "./workplace.ts";

/** Returns the tree to the last good state. After a crash it goes on from the lane's record. */
export async function setAside(place: OpenLane, work: Work, failure: Failure | null): Promise<void> {
  const { lane, checkout, ledger, emit } = place;
  let name = lane.state.phase === "blocking" ? lane.state.branch : null;
  if (!name) {
    await catchUp(checkout, work, await readStatus(checkout.dir));
    const id = findEntry(ledger, work.key)?.task.id ?? work.key;
    name = await freeBranchName(checkout.dir, `ralph/blocked/${safeName(id)}`);
    noteMovedFiles(place.workspace, lane.id, work.lastChanges);
    lane.startBlocking(work, failure, name);
  }
  const { files, notes } = await moveToBranch(checkout, work.baseline, name, work.title);
  for (const note of notes) warn(emit, note);
  const branch = (await commitOf(checkout.dir, `refs/heads/${name}`)) && name;
  const entry = findEntry(ledger, work.key);
  const reason = failure?.reason ?? (entry?.task.status === "blocked" ? "marked as blocked in the list" : null);
  if (entry && reason) {
    await blockTask(place, entry, { reason, isQuestion: failure?.isQuestion }, { branch, files });
  } else if (branch) {
    await ledger.update(({ entries }) => {
      const stillOpen = entryIn(entries, work.key);
      // A tracker may hand a task back that it has withdrawn.
      if (stillOpen && (stillOpen.task.status === "open" || stillOpen.record.issue))
        stillOpen.record.resume_from = branch;
    });
    inform(emit, `Moved the unfinished work on ${quoteTitles([work])} (${listSome(files)}) to the branch ${branch}.`);
  }
  lane.finishTask();
}

/** For a task whose work, if it has any, is on `branch` and nowhere else. */
export async function blockTask(
  place: OpenLane,
  entry: Entry,
  { reason, isQuestion }: Pick<Failure, "reason" | "isQuestion">,
  { branch, files }: { branch: string | null; files: string[] },
): Promise<void> {
  const { ledger, emit } = place;
  const task = refOf(entry);
  await ledger.update((draft) => markBlocked(draft, entry.record.key, reason, branch));
  appendProgress(place, task, `blocked, so none of its work is in the tree; ${reason}`);
  emit({ type: "task_blocked", task, reason, isQuestion, branch, files, progress: progressIn(ledger) });
}
