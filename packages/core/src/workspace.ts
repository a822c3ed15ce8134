import { realpathSync } from "node:fs";
import { dirname } from "node:path";
import { commonGitDir, gitDirAt, isBare, mainCheckout } from "./system/git-dirs.ts";
import { rememberCheckout } from "./system/process-folder.ts";

/** Where a project's work happens, and where its shared state lives. */
export interface Workspace {
  /** The top of the checkout that holds the starting folder; outside git, that folder itself. */
  root: string;
  /** The main checkout, which owns loops, merge queue, events and memories. Differs from `root` in a linked worktree. */
  projectRoot: string;
  /** This checkout's git directory, or null outside git. */
  gitDir: string | null;
}

/** Finds the project that `startDir` belongs to. It reads a few files, and asks git only in a linked worktree. */
export function resolveWorkspace(startDir: string): Workspace {
  const workspace = findWorkspace(realpathSync(startDir));
  rememberCheckout(workspace);
  return workspace;
}

function findWorkspace(start: string): Workspace {
  for (let dir = start; ; dir = dirname(dir)) {
    const gitDir = gitDirAt(dir);
    if (gitDir) return { root: dir, projectRoot: projectRootOf(dir, gitDir), gitDir };
    if (dir === dirname(dir)) return { root: start, projectRoot: start, gitDir: null };
  }
}

function projectRootOf(root: string, gitDir: string): string {
  const commonDir = commonGitDir(gitDir);
  if (commonDir === gitDir) return root;
  const main = mainCheckout(commonDir);
  if (main) return main;
  // Git names no main checkout. A worktree inside another, as a loop's is, belongs to that one.
  const around = root === dirname(root) ? null : resolveWorkspace(dirname(root));
  if (!around?.gitDir || commonGitDir(around.gitDir) !== commonDir) return root;
  return around.gitDir === commonDir && isBare(commonDir) ? root : around.projectRoot;
}
