import { readdirSync } from "node:fs";
import { join, resolve } from "node:path";
import { RalphError } from "../errors.ts";
import { messageOf } from "../system/errno.ts";
import { git, splitNul } from "../system/git.ts";
import { commonGitDir } from "../system/git-dirs.ts";
import { resolveWorkspace, type Workspace } from "../workspace.ts";
import type { ScanResult } from "./finding.ts";

export type Warn = (text: string) => void;
type Layout = Pick<ScanResult, "worktree_type" | "main_repo_root">;

/** Without git nothing says what is ignored, so the folders that tools fill are passed over. */
const INSTALLED = /^(?:\.git|\.hg|\.svn|node_modules|\.?venv|__pycache__|\.tox|\.\w+_cache|\.cache|site-packages)$/;

export async function readLayout({ root, projectRoot, gitDir }: Workspace): Promise<Layout> {
  if (!gitDir) return { worktree_type: "not_git", main_repo_root: root };
  if ((await git(root, ["rev-parse", "--is-bare-repository"])) === "true") {
    throw new RalphError(`${root} is a bare repository, which has no files to scan.`, {
      hint: "Scan one of its worktrees: `git worktree list` names them.",
    });
  }
  const commonDir = commonGitDir(gitDir);
  // A submodule's git directory lies elsewhere too, but only a linked worktree has two of them.
  if (commonDir === gitDir) return { worktree_type: "main", main_repo_root: root };
  return { worktree_type: "linked", main_repo_root: projectRoot === root ? commonDir : projectRoot };
}

/** Everything that git does not ignore. A submodule or nested repository is one entry. */
export async function listFiles({ root, gitDir }: Workspace, warn: Warn): Promise<string[]> {
  if (!gitDir) return [...walk(root, "", warn)];
  return splitNul(await git(root, ["ls-files", "-z", "--cached", "--others", "--exclude-standard"]));
}

/** The files of the repository at `folder`. None for a worktree, which only repeats another checkout. */
export async function listNested(root: string, folder: string, warn: Warn): Promise<string[]> {
  const nested = resolveWorkspace(join(root, folder));
  if (nested.root !== resolve(root, folder) || nested.projectRoot !== nested.root) return [];
  try {
    return [...new Set(await listFiles(nested, warn))].map((file) => join(folder, file));
  } catch (error) {
    warn(`${folder} was not read: ${messageOf(error)}`);
    return [];
  }
}

function* walk(root: string, folder: string, warn: Warn): Generator<string> {
  try {
    for (const entry of readdirSync(join(root, folder), { withFileTypes: true })) {
      if (INSTALLED.test(entry.name)) continue;
      if (entry.isDirectory()) yield* walk(root, `${folder}${entry.name}/`, warn);
      else if (entry.isFile() || entry.isSymbolicLink()) yield folder + entry.name;
    }
  } catch (error) {
    warn(`${folder || root} was not read: ${messageOf(error)}`);
  }
}
