import { git } from "@ralph/core/system/git";
import { untrackedIn } from "../git/checkout.ts";
import { unfinishedOperation } from "../git/repair.ts";
import { readStatus } from "../git/status.ts";
import { branchRef } from "../git/worktree.ts";
import { saveKeepingOwner, type WorktreeSite } from "../workplace/worktree/lane.ts";
import { findLeftovers, saveLeftovers } from "../workplace/worktree/leftovers.ts";

/** Ends a trial merge: the worktree goes to the merge commit if that landed, and else back to its own tip. */
export async function endTrial(site: WorktreeSite): Promise<void> {
  const { run, lane } = site;
  const { dir, worktree } = lane;
  const { trial } = worktree;
  if (!trial) return;
  const safe = trial.checked ?? { tree: trial.tip, head: trial.tip };
  const { changed, untracked, hasCommits } = await findLeftovers(site, safe);
  if (changed.length > 0 || hasCommits) {
    const litter = new Set(worktree.litter);
    const paths = [...changed, ...untracked.filter((path) => !litter.has(path))];
    await saveLeftovers(site, paths, trial.checked ? undefined : "the unfinished merge");
  }

  const operation = unfinishedOperation(dir);
  if (operation && operation !== "merge") await git(dir, [operation, "--quit"]);
  await git(dir, ["symbolic-ref", "HEAD", branchRef(lane)]);
  await git(dir, ["reset", "--quiet", "--hard", trial.landed ?? trial.tip]);
  worktree.litter = untrackedIn(await readStatus(dir));
  worktree.trial = null;
  saveKeepingOwner(run.workspace, lane);
}
