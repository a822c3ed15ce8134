import { existsSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { unlessMissing } from "../system/errno.ts";
import { branchAt, commonGitDir, worktreesOf } from "../system/git-dirs.ts";
import { resolveWorkspace } from "../workspace.ts";

export interface Worktree {
  path: string;
  /** Null where HEAD is detached. */
  branch: string | null;
  /** The loop that it was made for; null for the user's own worktrees. */
  loopId: string | null;
}

export const loopBranch = (loopId: string): string => `ralph/${loopId}`;

/** Git's own list of linked worktrees, read from its files: a process for each project would slow global views. */
export function listWorktrees(projectRoot: string): Worktree[] {
  const { gitDir } = resolveWorkspace(projectRoot);
  if (!gitDir) return [];
  const commonDir = commonGitDir(gitDir);
  return worktreesOf(commonDir).flatMap(({ root: path, gitDir: ownGitDir }) => {
    // The worktrees of a bare repository are projects of their own, each with those that lie in it.
    if (commonDir !== gitDir && !isInside(projectRoot, path)) return [];
    const branch = branchAt(ownGitDir);
    const folderId = dirname(path) === join(projectRoot, ".worktrees") ? basename(path) : null;
    const loopId = branch === null ? folderId : (branch.match(/^ralph\/(?!blocked\/)(.+)/)?.[1] ?? null);
    return [{ path, branch, loopId }];
  });
}

/**
 * The real path of `path` if it is a checkout of this project, else null. Paths in registries, markers
 * and the environment are data: they pass through here before anything is written or run on their word.
 */
export function checkoutOf(projectRoot: string, path: string): string | null {
  const workspace = unlessMissing(() => resolveWorkspace(join(path, ".")));
  if (workspace?.projectRoot !== projectRoot) return null;
  return existsSync(join(path, ".git")) || workspace.gitDir === null ? workspace.root : null;
}

/** Judged by the paths' text alone. */
export function isInside(folder: string, path: string): boolean {
  return path.startsWith(`${folder}/`);
}
