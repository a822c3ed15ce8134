import { existsSync } from "node:fs";
import { appendMergeEvent } from "@ralph/core/merge-queue/queue";
import { lanes } from "@ralph/core/state/journal";
import { forgetLane } from "@ralph/core/state/worktree-lanes";
import { listSome } from "@ralph/core/system/text";
import { recordedState } from "../../delivery/queue-entry.ts";
import { warn } from "../../events.ts";
import { commitOf, isAncestor } from "../../git/refs.ts";
import { branchRef, removeWorktree } from "../../git/worktree.ts";
import { withdrawCopies } from "./file-copies.ts";
import { saveIgnoredWork } from "./ignored-work.ts";
import type { WorktreeSite } from "./lane.ts";
import { findLeftovers, saveLeftovers } from "./leftovers.ts";
import { isCheckedOut } from "./prepare.ts";

/** Removes the lane, its worktree and its branch, unless it has a task in hand or unmerged commits. */
export async function removeIfUnused(site: WorktreeSite): Promise<boolean> {
  const { run, lane } = site;
  const { root } = run.workspace;
  const { merge, passed, trial, target } = lane.worktree;
  if (lane.work || merge || passed.length > 0) return false;

  let safe = trial?.landed ? trial.checked : null;
  if (!safe) {
    const tip = await commitOf(root, branchRef(lane));
    if (tip && !(await isAncestor(root, tip, `refs/heads/${target}`))) return false;
    safe = { tree: "HEAD", head: tip ?? "" };
  }
  const reasonToStay = await saveWhatIsLeft(site, safe);
  if (reasonToStay) {
    warn(site.emit, `Kept the worktree ${lane.dir}: ${reasonToStay}.`);
  } else {
    // Noted first, so that a half-deleted worktree is never taken for somebody's work.
    lane.worktree.stage = "absent";
    lanes.put(run.workspace, lane);
    await removeWorktree(root, lane);
  }
  forgetLane(run.workspace, lane.id);
  return true;
}

/** Gives why the folder has to stay, if it does. */
async function saveWhatIsLeft(site: WorktreeSite, safe: { tree: string; head: string }): Promise<string | null> {
  const { lane } = site;
  if (!isCheckedOut(site)) {
    return lane.worktree.stage !== "absent" && existsSync(lane.dir) ? "git no longer knows it" : null;
  }
  await withdrawCopies(site);
  const { changed, untracked, ignored, repositories, hasCommits } = await findLeftovers(site, safe);
  if (repositories.length > 0) return `it holds a repository of its own (${listSome(repositories)})`;
  const paths = [...changed, ...untracked];
  if (paths.length > 0 || hasCommits) await saveLeftovers(site, paths);
  await saveIgnoredWork(site, ignored);
  return null;
}

/** Someone has deleted or renamed the lane's branch. Its tasks are open again, and its folder is theirs. */
export function forgetBranchlessLane({ run, lane, emit }: WorktreeSite): void {
  const { workspace } = run;
  const reason = `the branch ralph/${lane.id} is gone`;
  const state = recordedState(workspace, lane.id);
  if (state && state !== "merged" && state !== "discarded") {
    appendMergeEvent(workspace.projectRoot, lane.id, { type: "discarded", reason });
    warn(emit, `Took ${lane.id} off the merge queue: ${reason}.`);
  }
  forgetLane(workspace, lane.id);
}
