// Git's index, as a tree and back again.
import { copyFileSync, mkdirSync, symlinkSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { unlessMissing } from "@ralph/core/system/errno";
import { git, splitNul, tryGit } from "@ralph/core/system/git";
import { joinNul } from "@ralph/core/system/git-snapshot";
import { withScratchFolder } from "@ralph/core/system/scratch";
import { PATHS_ON_STDIN } from "../../git/history.ts";
import { gitDirOf } from "../../git/repair.ts";
import { pathsIn } from "../../git/status.ts";

interface Staging {
  index: string;
  /** Path and git's mode of each file added with `--intent-to-add`, which no tree can express. */
  intended: [string, string][];
}

/** `unwatched` are the files marked assume-unchanged or skip-worktree, whose changes git does not report. */
export function captureStaging(root: string): Promise<Staging & { unwatched: string[] }> {
  return withScratchFolder(async (scratch) => {
    // On the real index, `write-tree` would take the lock under the feet of whoever works there.
    const env = { GIT_INDEX_FILE: join(scratch, "index") };
    unlessMissing(() => copyFileSync(join(gitDirOf(root), "index"), env.GIT_INDEX_FILE));
    const index = await git(root, ["write-tree"], { env });
    const inTree = await pathsIn(root, index);
    const entries = splitNul(await git(root, ["ls-files", "--stage", "-v", "-z"], { env })).map((line) => {
      const [tag, mode = ""] = line.split(" ");
      return { tag, mode, path: line.slice(line.indexOf("\t") + 1) };
    });
    return {
      index,
      intended: entries.filter(({ path }) => !inTree.has(path)).map(({ path, mode }) => [path, mode]),
      unwatched: entries.filter(({ tag }) => tag !== "H").map(({ path }) => path),
    };
  });
}

/** `rewritten` are the files that have just been changed on disk. */
export async function restoreStaging(root: string, { index, intended }: Staging, rewritten: string[]): Promise<void> {
  const present = await captureStaging(root);
  // `read-tree` keeps an entry whose content is right. But one may be only intended, or hold a size
  // from before its line ends were converted, by which git would call the file modified.
  const stale = joinNul(rewritten.filter((path) => !present.unwatched.includes(path))) + pathsOf(present.intended);
  await git(root, ["update-index", "--force-remove", "-z", "--stdin"], { stdin: stale });
  await git(root, ["read-tree", "--reset", index]);
  if (intended.length > 0) await intendToAdd(root, intended);
  // It fails for every file that has unstaged changes.
  await tryGit(root, ["update-index", "-q", "--refresh"]);
}

const pathsOf = (intended: Staging["intended"]): string => joinNul(intended.map(([path]) => path));

/** Git needs a file for this, and the real one may have been deleted or changed since, so it gets stand-ins. */
async function intendToAdd(root: string, intended: Staging["intended"]): Promise<void> {
  await withScratchFolder(async (scratch) => {
    for (const [path, mode] of intended) {
      const standIn = join(scratch, path);
      mkdirSync(dirname(standIn), { recursive: true });
      if (mode === "120000") symlinkSync(".", standIn);
      else writeFileSync(standIn, "", { mode: mode === "100755" ? 0o755 : 0o644 });
    }
    const env = { GIT_DIR: gitDirOf(root), GIT_WORK_TREE: scratch };
    await git(scratch, ["add", "--intent-to-add", "--force", ...PATHS_ON_STDIN], { env, stdin: pathsOf(intended) });
  });
}
