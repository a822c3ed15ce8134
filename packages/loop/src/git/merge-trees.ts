import { RalphError } from "@ralph/core/errors";
import { git, tryGit } from "@ralph/core/system/git";
import { editTree } from "@ralph/core/system/git-snapshot";

const USAGE_ERROR = 129;

/** The tree that merging two commits gives, or null where they conflict. It needs no worktree. */
export async function mergeTrees(dir: string, ours: string, theirs: string): Promise<string | null> {
  const { ok, code, stdout } = await tryGit(dir, ["merge-tree", "--write-tree", "--no-messages", ours, theirs]);
  if (ok) return stdout.trim();
  return code === USAGE_ERROR ? mergeWholeFiles(dir, ours, theirs) : null;
}

/** For git before 2.38. A file that both sides have changed counts as a conflict. */
async function mergeWholeFiles(dir: string, ours: string, theirs: string): Promise<string | null> {
  try {
    const base = await git(dir, ["merge-base", ours, theirs]);
    return await editTree(dir, ours, (call) => call(["read-tree", "-i", "-m", "--aggressive", base, ours, theirs]));
  } catch (error) {
    if (error instanceof RalphError) return null;
    throw error;
  }
}
