// Before a worktree is reset or removed, whatever in it is nowhere else goes under a ref.

import { relative } from "node:path";
import { loopBranch } from "@ralph/core/loops/checkouts";
import type { TreeAndHead } from "@ralph/core/state/lane";
import { saveSubmodules } from "@ralph/core/system/submodules";
import { listSome } from "@ralph/core/system/text";
import { inform } from "../../events.ts";
import { commitOf, keepCommit, saveWork } from "../../git/refs.ts";
import { differingPaths, isLinkedWorktree, readStatus, type Status, untrackedIn } from "../../git/status.ts";
import { branchRef, worktreesInside } from "../../git/worktree.ts";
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
export async function findLeftovers(lane: WorktreeLane, safe: TreeAndHead, known?: Status): Promise<Leftovers> {
  const status = known ?? (await readStatus(lane.dir));
  // In a large repository, each look at the files is slow.
  const changed = ["HEAD", status.head].includes(safe.tree)
    ? status.entries.flatMap(({ path, kind }) => (kind === "untracked" ? [] : path))
    : await differingPaths(lane.dir, safe.tree);
  const tip = status.branch === loopBranch(lane.id) ? status.head : await commitOf(lane.dir, branchRef(lane));
  const isWork = (path: string): boolean => !isSetupFile(lane, path);
  return {
    changed: changed.filter(isWork),
    untracked: untrackedIn(status).filter(isWork),
    repositories: status.nested
      .filter(({ path, holds }) => holds === "repository" && !isLinkedWorktree(lane.dir, path))
      .map(({ path }) => path),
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

/** Saves what the worktree's submodules, and other worktrees inside it, hold and no branch does. */
export async function saveInnerWork({ workspace, lane, emit }: OpenWorktree): Promise<void> {
  for (const { path, ref } of await saveSubmodules(lane.dir, workspace, { uncommitted: true }))
    inform(emit, `Saved work from the worktree of ${lane.id} in the submodule ${path}, as ${ref}.`);
  for (const dir of worktreesInside(workspace.root, lane.dir)) {
    const { branch, entries } = await readStatus(dir);
    if (branch && entries.length === 0) continue;
    const ref = await saveWork(dir, undefined, lane.id);
    inform(emit, `Saved the worktree ${relative(lane.dir, dir)}, which ${lane.id} had left, as ${ref}.`);
  }
}
