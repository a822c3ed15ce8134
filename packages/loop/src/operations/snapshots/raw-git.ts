import { join } from "node:path";
import { writeAtomic } from "@ralph/core/system/atomic-write";
import { git } from "@ralph/core/system/git";
import type { GitCall } from "@ralph/core/system/git-snapshot";
import { withScratchFolder } from "@ralph/core/system/scratch";
import { commonDirOf } from "../../git/repair.ts";

/** Git on the files of `folder`, with an index of its own. */
export type RawGit = (folder: string) => GitCall;

/**
 * Git that stores and writes files byte for byte, in the objects of the repository at `root`. Only a git
 * directory's own attributes can overrule a project's line-end rules and filters, so it gets a scratch one.
 */
export function withRawGit<T>(root: string, action: (rawGit: RawGit) => Promise<T>): Promise<T> {
  return withScratchFolder(async (scratch) => {
    const format = await git(root, ["rev-parse", "--show-object-format"]);
    await git(scratch, ["init", "--quiet", "--bare", "--template=", `--object-format=${format}`]);
    const attributes = "* -text -filter -ident -working-tree-encoding\n";
    writeAtomic(join(scratch, "info", "attributes"), attributes, { durable: false });
    const place = { GIT_DIR: scratch, GIT_OBJECT_DIRECTORY: join(commonDirOf(root), "objects") };
    let indexes = 0;
    return action((folder) => {
      const env = { ...place, GIT_WORK_TREE: folder, GIT_INDEX_FILE: join(scratch, `index-${++indexes}`) };
      return (args, options) => git(folder, args, { ...options, env });
    });
  });
}
