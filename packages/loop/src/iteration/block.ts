import { lanes, type Work } from "@ralph/core/state/journal";
import { markBlocked } from "@ralph/core/state/outcomes";
import type { Failure } from "@ralph/core/state/schema";
import { listSome } from "@ralph/core/system/text";
import { inform, warn } from "../events.ts";
import { commitOf, freeBranchName, safeName } from "../git/refs.ts";
import { setAside } from "../git/set-aside.ts";
import { readStatus } from "../git/status.ts";
import { findEntry, halt, progressIn, type Site, saveLane } from "../run/run.ts";
import { quoteTitles } from "../tasks/edits-in-words.ts";
import { appendProgress } from "./artifacts.ts";
import { catchUp } from "./work.ts";

/** The lane is free for another task. */
export function releaseTask(site: Site): void {
  const { run, lane } = site;
  lane.work = null;
  lane.holds = null;
  if (lane.worktree) saveLane(site);
  else lanes.remove(run.workspace, lane.id);
}

/** Moves a task's work to a branch of its own, and returns the tree to the last good state. */
export async function block(site: Site, work: Work, failure: Failure): Promise<void> {
  await planSettingAside(site, work, failure);
  await finishSettingAside(site, work);
  halt(site.run, site.run.limits.noteTaskEnd(failure.check));
  if (!site.run.config.loop.skip_blocked_tasks)
    halt(site.run, { reason: "blocked", message: "A task is blocked, and skip_blocked_tasks is off" });
}

/** The same for a task that stays as it is in the list, so that the lane can take another. */
export async function park(site: Site, work: Work): Promise<void> {
  await planSettingAside(site, work, null);
  await finishSettingAside(site, work);
}

async function planSettingAside(site: Site, work: Work, failure: Failure | null): Promise<void> {
  const { checkout, ledger } = site;
  await catchUp(site, work, await readStatus(checkout.dir));
  const id = findEntry(ledger.read().entries, work.key)?.task.id ?? work.key;
  work.blocking = { failure, branch: await freeBranchName(checkout.dir, `ralph/blocked/${safeName(id)}`) };
  saveLane(site);
}

export async function finishSettingAside(site: Site, work: Work): Promise<void> {
  const { run, checkout, ledger, emit } = site;
  if (!work.blocking) return;
  const { failure, branch: name } = work.blocking;
  const { files, notes } = await setAside(checkout, work.baseline, name, work.title);
  for (const note of notes) warn(emit, note);
  const branch = (await commitOf(checkout.dir, `refs/heads/${name}`)) && name;
  run.backups.tend();
  const entry = findEntry(ledger.read().entries, work.key);
  const reason = failure?.reason ?? (entry?.task.status === "blocked" ? "marked as blocked in the list" : null);
  if (entry && reason) {
    const task = { id: entry.task.id, title: entry.task.title };
    await ledger.update((draft) => markBlocked(draft, work.key, reason, branch));
    appendProgress(
      run,
      site.lane.iteration,
      task,
      `blocked${branch ? `, work on the branch ${branch}` : ""}; ${reason}`,
    );
    emit({ type: "task_blocked", task, reason, branch, files, progress: progressIn(ledger) });
  } else if (branch) {
    inform(emit, `Moved the unfinished work on ${quoteTitles([work])} (${listSome(files)}) to the branch ${branch}.`);
  }
  releaseTask(site);
}
