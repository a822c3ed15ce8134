import { existsSync, readdirSync, rmSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import { loopBranch } from "@ralph/core/loops/checkouts";
import type { Lane } from "@ralph/core/state/journal";
import { writeAtomic } from "@ralph/core/system/atomic-write";
import { unlessMissing } from "@ralph/core/system/errno";
import { readTextIfPresent } from "@ralph/core/system/files";
import { git } from "@ralph/core/system/git";
import { withLock } from "@ralph/core/system/lock";
import { commitOf } from "../git/refs.ts";
import { commonDirOf } from "../git/repair.ts";

export const branchRef = (lane: Pick<Lane, "id">): string => `refs/heads/${loopBranch(lane.id)}`;

/** Git reads every worktree's files while it adds one, and fails on one that is half made. */
const oneAtATime = <T>(root: string, action: () => T | Promise<T>): Promise<T> =>
  withLock(join(commonDirOf(root), "ralph", "worktrees"), action, { waitMs: Infinity });

/** Also clears what a killed `git worktree add` left. `git worktree prune` would reach the user's worktrees too. */
function deleteWorktree(root: string, dir: string): void {
  const folder = join(commonDirOf(root), "worktrees");
  for (const name of unlessMissing(() => readdirSync(folder)) ?? []) {
    const link = readTextIfPresent(join(folder, name, "gitdir"))?.trim();
    const isOurs = link ? dirname(resolve(folder, name, link)) === dir : name.startsWith(basename(dir));
    if (isOurs) rmSync(join(folder, name), { recursive: true, force: true });
  }
  rmSync(dir, { recursive: true, force: true, maxRetries: 3 });
}

/** Checks out the lane's branch, which starts at `start` if it is new. Whatever is in the folder goes. */
export function addWorktree(root: string, lane: Lane, start: string): Promise<void> {
  return oneAtATime(root, async () => {
    deleteWorktree(root, lane.dir);
    const ignoreFile = join(dirname(lane.dir), ".gitignore");
    if (!existsSync(ignoreFile)) writeAtomic(ignoreFile, "*\n");
    const branch = loopBranch(lane.id);
    const from = (await commitOf(root, branchRef(lane)))
      ? [lane.dir, branch]
      : ["--no-track", "-b", branch, lane.dir, start];
    await git(root, ["worktree", "add", "--quiet", ...from]);
  });
}

/** The caller has made sure that the branch and the folder hold nothing that is not safe elsewhere. */
export function removeWorktree(root: string, lane: Lane): Promise<void> {
  return oneAtATime(root, async () => {
    deleteWorktree(root, lane.dir);
    await git(root, ["update-ref", "-d", branchRef(lane)]);
  });
}
