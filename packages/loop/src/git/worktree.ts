import { existsSync, realpathSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import { loopBranch } from "@ralph/core/loops/checkouts";
import { writeAtomic } from "@ralph/core/system/atomic-write";
import { unlessMissing } from "@ralph/core/system/errno";
import { namesIn, readTextIfPresent, statsOf } from "@ralph/core/system/files";
import { git } from "@ralph/core/system/git";
import { gitDirAt } from "@ralph/core/system/git-dirs";
import { withLockInTurn } from "@ralph/core/system/lock-in-turn";
import { insideRoot } from "@ralph/core/system/paths";
import { removeFolder } from "@ralph/core/system/remove-folder";
import { sweepScratch } from "@ralph/core/system/scratch";
import { commonDirOf } from "./repair.ts";

type Lane = { id: string; dir: string };

export const branchRef = (lane: Pick<Lane, "id">): string => `refs/heads/${loopBranch(lane.id)}`;

/** Git reads every worktree's files while it adds one, and fails on one that is half made. */
function oneAtATime(root: string, action: () => Promise<void>): Promise<void> {
  return withLockInTurn(join(commonDirOf(root), "ralph", "worktrees"), action);
}

/** Git's own folder for each worktree, and the folder that it serves: null where it is half made or half removed. */
function gitDirsOf(root: string): { gitDir: string; serves: string | null }[] {
  const folder = join(commonDirOf(root), "worktrees");
  return namesIn(folder).map((name) => {
    const gitDir = join(folder, name);
    const link = readTextIfPresent(join(gitDir, "gitdir"))?.trim();
    return { gitDir, serves: link ? dirname(resolve(gitDir, link)) : null };
  });
}

/** Git writes down real paths, and `dir` need not exist any more. */
function realPathOf(dir: string): string {
  return unlessMissing(() => realpathSync(dir)) ?? join(realPathOf(dirname(dir)), basename(dir));
}

/** What cannot be deleted, such as a container's output, is moved out of the way. Gives where to. */
async function deleteFolder(folder: string): Promise<string | null> {
  if (await removeFolder(folder)) return null;
  const aside = `${folder}.left-${Date.now()}`;
  renameSync(folder, aside);
  return aside;
}

const isWithin = (realDir: string, serves: string): boolean => `${serves}/`.startsWith(`${realDir}/`);

/** The repository's other worktrees that lie in this one, such as a sub-agent leaves. */
export function worktreesInside(root: string, dir: string): string[] {
  const realDir = realPathOf(dir);
  return gitDirsOf(root).flatMap(({ serves }) =>
    serves && serves !== realDir && isWithin(realDir, serves) && gitDirAt(serves) ? serves : [],
  );
}

/** Makes git forget the worktree at `dir`, and any inside it. `git worktree prune` would reach the user's worktrees too. */
async function unregister(root: string, dir: string): Promise<void> {
  const realDir = realPathOf(dir);
  for (const { gitDir, serves } of gitDirsOf(root)) {
    if (serves ? isWithin(realDir, serves) : basename(gitDir).startsWith(basename(dir))) await removeFolder(gitDir);
  }
}

/** Hides the worktrees from the checkout's `git status`, unless their folder holds other things as well. */
function ignoreFolder(root: string, folder: string): void {
  if (existsSync(join(folder, ".gitignore"))) return;
  sweepScratch(folder);
  const holdsOnlyWorktrees = namesIn(folder).every((name) => existsSync(join(folder, name, ".git")));
  if (insideRoot(root, folder) && holdsOnlyWorktrees) writeAtomic(join(folder, ".gitignore"), "*\n");
}

/** Checks out the lane's branch, which is made at `start` if one is given. Whatever is in the folder goes. */
export function addWorktree(root: string, lane: Lane, start: string | null): Promise<void> {
  return oneAtATime(root, async () => {
    await unregister(root, lane.dir);
    await deleteFolder(lane.dir);
    ignoreFolder(root, dirname(lane.dir));
    const branch = loopBranch(lane.id);
    const place = start ? ["--no-track", "-b", branch, lane.dir, start] : [lane.dir, branch];
    await git(root, ["worktree", "add", "--quiet", ...place]);
  });
}

/** The caller has made sure that the branch and the folder hold nothing that is not safe elsewhere. Gives what is left of the folder. */
export function removeWorktree(root: string, lane: Lane): Promise<string | null> {
  return deleteWorktree(root, lane.dir, () => git(root, ["update-ref", "-d", branchRef(lane)]));
}

/** The same for the folder alone. `then` runs before another worktree is added or removed. */
export async function deleteWorktree(root: string, dir: string, then?: () => Promise<unknown>): Promise<string | null> {
  const left = await deleteFolder(dir);
  await oneAtATime(root, async () => {
    await unregister(root, dir);
    await then?.();
  });
  return left;
}

/**
 * Ties the folder to git again, after an agent removed its `.git` or it was moved from `formerDir`. Without
 * that link, git commands in it would reach the checkout above. False where git has no such worktree.
 */
export function relinkWorktree(root: string, dir: string, formerDir = dir): boolean {
  const realDir = realPathOf(formerDir);
  const gitDir = gitDirsOf(root).find(({ serves }) => serves === realDir)?.gitDir;
  if (!gitDir || !existsSync(dir)) return false;
  const link = join(dir, ".git");
  const stats = statsOf(link);
  const linked = stats?.isFile() && readTextIfPresent(link)?.match(/^gitdir: (.+)/)?.[1];
  if (linked && resolve(dir, linked) === gitDir) return true;
  if (stats?.isDirectory()) renameSync(link, `${dir}.git-${Date.now()}`);
  rmSync(link, { force: true });
  writeFileSync(link, `gitdir: ${gitDir}\n`);
  writeAtomic(join(gitDir, "gitdir"), `${join(realPathOf(dir), ".git")}\n`);
  return true;
}
