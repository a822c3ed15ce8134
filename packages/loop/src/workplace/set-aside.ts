import type { Work } from "@ralph/core/state/lane";
import { markBlocked } from "@ralph/core/state/outcomes";
import type { Failure } from "@ralph/core/state/schema";
import { listSome } from "@ralph/core/system/text";
import { inform, warn } from "../events.ts";
import { moveToBranch } from "../git/move-to-branch.ts";
import { commitOf, freeBranchName, safeName } from "../git/refs.ts";
import { readStatus } from "../git/status.ts";
import { quoteTitles } from "../tasks/edits-in-words.ts";
import { findEntry } from "../tasks/entries.ts";
import { appendProgress, progressIn } from "../tasks/progress.ts";
import { catchUp } from "./work.ts";
import type { OpenLane } from "./workplace.ts";

/**
 * Moves a task's work to a branch of its own, and returns the tree to the last good state, so that the
 * lane can take another. With a `failure` the task is blocked; without, it stays as it is in the list.
 */
export async function setAside(place: OpenLane, work: Work, failure: Failure | null): Promise<void> {
  const { lane, checkout, ledger } = place;
  await catchUp(checkout, work, await readStatus(checkout.dir));
  const id = findEntry(ledger, work.key)?.task.id ?? work.key;
  lane.startBlocking(work, failure, await freeBranchName(checkout.dir, `ralph/blocked/${safeName(id)}`));
  await finishSettingAside(place);
}

/** May be repeated after a crash. */
export async function finishSettingAside(place: OpenLane): Promise<void> {
  const { lane, checkout, ledger, emit } = place;
  if (lane.state.phase !== "blocking") return;
  const { work, failure, branch: name } = lane.state;
  const { files, notes } = await moveToBranch(checkout, work.baseline, name, work.title);
  for (const note of notes) warn(emit, note);
  const branch = (await commitOf(checkout.dir, `refs/heads/${name}`)) && name;
  const entry = findEntry(ledger, work.key);
  const reason = failure?.reason ?? (entry?.task.status === "blocked" ? "marked as blocked in the list" : null);
  if (entry && reason) {
    const task = { id: entry.task.id, title: entry.task.title };
    await ledger.update((draft) => markBlocked(draft, work.key, reason, branch));
    const where = branch ? `, work on the branch ${branch}` : "";
    appendProgress(place, lane.record.iteration, task, `blocked${where}; ${reason}`);
    emit({ type: "task_blocked", task, reason, branch, files, progress: progressIn(ledger) });
  } else if (branch) {
    inform(emit, `Moved the unfinished work on ${quoteTitles([work])} (${listSome(files)}) to the branch ${branch}.`);
  }
  lane.finishTask();
}
