// Before a worktree is reset or removed, whatever in it is nowhere else goes under a ref.

import { loopBranch } from "@ralph/core/loops/checkouts";
import type { TreeAndHead } from "@ralph/core/state/lane";
import { listSome } from "@ralph/core/system/text";
import { inform } from "../../events.ts";
import { commitOf, keepCommit, saveWork } from "../../git/refs.ts";
import { differingPaths, readStatus, untrackedIn } from "../../git/status.ts";
import { branchRef } from "../../git/worktree.ts";
import type { WorktreeLane } from "../../journal/worktree-lane.ts";
import type { OpenWorktree } from "../worktree.ts";
import { isSetupFile } from "./prepare.ts";

interface Leftovers {
  changed: string[];
  untracked: string[];
  /** Repositories inside the worktree. A commit cannot hold their files. */
  repositories: string[];
  ignored: string[];
  /** HEAD or the branch has moved. */
  hasCommits: boolean;
}

/** How the worktree differs from `safe`, a state that is kept elsewhere or can be made again. */
export async function findLeftovers(lane: WorktreeLane, safe: TreeAndHead): Promise<Leftovers> {
  const [changed, status] = await Promise.all([differingPaths(lane.dir, safe.tree), readStatus(lane.dir)]);
  const tip = status.branch === loopBranch(lane.id) ? status.head : await commitOf(lane.dir, branchRef(lane));
  const isWork = (path: string): boolean => !isSetupFile(lane, path);
  return {
    changed: changed.filter(isWork),
    untracked: untrackedIn(status).filter(isWork),
    repositories: status.nested.filter(({ holds }) => holds === "repository").map(({ path }) => path),
    ignored: status.ignored,
    hasCommits: [status.head, tip].some((commit) => commit !== null && commit !== safe.head),
  };
}

/** Saves these files with the worktree's commits, and says where. */
export async function saveLeftovers(
  { lane, emit }: OpenWorktree,
  paths: string[],
  what = listSome(paths),
): Promise<void> {
  const refs = [await saveWork(lane.dir, paths, lane.id)];
  const [head, tip] = await Promise.all([commitOf(lane.dir, "HEAD"), commitOf(lane.dir, branchRef(lane))]);
  if (tip && tip !== head) refs.push(await keepCommit(lane.dir, tip, lane.id));
  inform(emit, `Saved ${what || "the commits"} from the worktree of ${lane.id} as ${refs.join(" and ")}.`);
}
