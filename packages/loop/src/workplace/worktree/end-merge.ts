import { git } from "@ralph/core/system/git";
import { removeFile } from "../../git/checkout.ts";
import { unfinishedOperation } from "../../git/repair.ts";
import { differingPaths, readStatus, untrackedIn } from "../../git/status.ts";
import { branchRef } from "../../git/worktree.ts";
import { moveSubmodules, noteMovedFiles } from "../follow-tree.ts";
import type { OpenWorktree } from "../worktree.ts";
import { findLeftovers, saveLeftovers } from "./leftovers.ts";

/** Ends any merge in the worktree: it goes to the merge commit if that landed, and else back to its own tip. */
export async function endMerge(place: OpenWorktree): Promise<void> {
  const { lane } = place;
  const { dir, state } = lane;
  if (state.phase !== "merging" && state.phase !== "landed") return;
  const [known, goal] = state.phase === "landed" ? [state.checked, state.commit] : [state.automatic, state.tip];
  const { changed, untracked, hasCommits } = await findLeftovers(lane, known ?? { tree: goal, head: goal });
  const litter = new Set(lane.worktree.litter);
  const added = untracked.filter((path) => !litter.has(path));
  // Left lying about, an agent's new file would make the next merge's checks pass, and be in no commit.
  const byAgent = known ? [] : added.filter((path) => !place.checkout.own.has(path));
  if (changed.length > 0 || hasCommits || byAgent.length > 0)
    await saveLeftovers(place, [...changed, ...added], known ? undefined : "the unfinished merge");
  for (const path of byAgent) removeFile(dir, path);

  const operation = unfinishedOperation(dir);
  if (operation && operation !== "merge") await git(dir, [operation, "--quit"]);
  await git(dir, ["symbolic-ref", "HEAD", branchRef(lane)]);
  noteMovedFiles(place.workspace, lane.id, await differingPaths(dir, goal));
  await git(dir, ["reset", "--quiet", "--hard", goal]);
  await moveSubmodules(place);
  lane.endMerge(untrackedIn(await readStatus(dir)));
}
