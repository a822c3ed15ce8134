import { existsSync, lstatSync, readdirSync, realpathSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import { loopBranch } from "@ralph/core/loops/checkouts";
import type { Lane } from "@ralph/core/state/journal";
import { writeAtomic } from "@ralph/core/system/atomic-write";
import { unlessMissing } from "@ralph/core/system/errno";
import { readTextIfPresent } from "@ralph/core/system/files";
import { git } from "@ralph/core/system/git";
import { withLock } from "@ralph/core/system/lock";
import { commonDirOf } from "../git/repair.ts";
import { insideRoot } from "../guard/own-files.ts";

export const branchRef = (lane: Pick<Lane, "id">): string => `refs/heads/${loopBranch(lane.id)}`;

const namesIn = (folder: string): string[] => unlessMissing(() => readdirSync(folder)) ?? [];

/** Git reads every worktree's files while it adds one, and fails on one that is half made. */
function oneAtATime<T>(root: string, action: () => T | Promise<T>): Promise<T> {
  return withLock(join(commonDirOf(root), "ralph", "worktrees"), action, { waitMs: Infinity });
}

/** Git's own folders for the worktree at `dir`, with one that a killed `git worktree add` left half made. */
function gitDirsOf(root: string, dir: string): string[] {
  const folder = join(commonDirOf(root), "worktrees");
  return namesIn(folder)
    .map((name) => join(folder, name))
    .filter((gitDir) => {
      const link = readTextIfPresent(join(gitDir, "gitdir"))?.trim();
      return link ? dirname(resolve(gitDir, link)) === realPathOf(dir) : basename(gitDir).startsWith(basename(dir));
    });
}

/** Git writes down real paths, and `dir` need not exist any more. */
function realPathOf(dir: string): string {
  return unlessMissing(() => realpathSync(dir)) ?? join(realPathOf(dirname(dir)), basename(dir));
}

/** `git worktree prune` would reach the user's worktrees too. */
function deleteWorktree(root: string, dir: string): void {
  for (const folder of [...gitDirsOf(root, dir), dir]) rmSync(folder, { recursive: true, force: true, maxRetries: 3 });
}

/** Hides the worktrees from the checkout's `git status`, unless their folder holds other things as well. */
function ignoreFolder(root: string, folder: string): void {
  const holdsOnlyWorktrees = namesIn(folder).every((name) => existsSync(join(folder, name, ".git")));
  if (insideRoot(root, folder) && holdsOnlyWorktrees) writeAtomic(join(folder, ".gitignore"), "*\n");
}

/** Checks out the lane's branch, which is made at `start` if one is given. Whatever is in the folder goes. */
export function addWorktree(root: string, lane: Lane, start: string | null): Promise<void> {
  return oneAtATime(root, async () => {
    deleteWorktree(root, lane.dir);
    ignoreFolder(root, dirname(lane.dir));
    const branch = loopBranch(lane.id);
    const place = start ? ["--no-track", "-b", branch, lane.dir, start] : [lane.dir, branch];
    await git(root, ["worktree", "add", "--quiet", ...place]);
  });
}

/** The caller has made sure that the branch and the folder hold nothing that is not safe elsewhere. */
export function removeWorktree(root: string, lane: Lane): Promise<void> {
  return oneAtATime(root, async () => {
    deleteWorktree(root, lane.dir);
    await git(root, ["update-ref", "-d", branchRef(lane)]);
  });
}

/**
 * Ties the folder to git again, after an agent removed its `.git` or it was moved from `formerDir`. Without
 * that link, git commands in it would reach the checkout above. False where git has no such worktree.
 */
export function relinkWorktree(root: string, dir: string, formerDir = dir): boolean {
  const [gitDir] = gitDirsOf(root, formerDir);
  if (!gitDir || !existsSync(dir)) return false;
  const link = join(dir, ".git");
  const stats = unlessMissing(() => lstatSync(link));
  const linked = stats?.isFile() && readTextIfPresent(link)?.match(/^gitdir: (.+)/)?.[1];
  if (linked && resolve(dir, linked) === gitDir) return true;
  if (stats?.isDirectory()) renameSync(link, `${dir}.git-${Date.now()}`);
  rmSync(link, { force: true });
  writeFileSync(link, `gitdir: ${gitDir}\n`);
  writeAtomic(join(gitDir, "gitdir"), `${join(realPathOf(dir), ".git")}\n`);
  return true;
}
