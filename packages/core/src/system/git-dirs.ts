// Read from git's own files, because a process would take longer than most commands do.
import { existsSync, realpathSync, statSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import { readTextIfPresent } from "./files.ts";

/** `.git` is a folder in a main checkout, and a file naming one in a linked worktree or a submodule. */
export function gitDirAt(dir: string): string | null {
  const entry = join(dir, ".git");
  const stats = statSync(entry, { throwIfNoEntry: false });
  if (!stats) return null;
  const target = stats.isFile() ? readTextIfPresent(entry)?.match(/^gitdir: (.+)/)?.[1] : ".git";
  if (!target || !existsSync(resolve(dir, target, "HEAD"))) return null;
  return realpathSync(resolve(dir, target));
}

/** The git directory that all of a repository's worktrees share. */
export function commonGitDir(gitDir: string): string {
  return resolve(gitDir, readTextIfPresent(join(gitDir, "commondir"))?.trim() ?? ".");
}

/** Null unless `gitDir` is a linked worktree's, and its repository has a main checkout. */
export function mainCheckout(gitDir: string): string | null {
  const commonDir = commonGitDir(gitDir);
  if (commonDir === gitDir) return null;
  const config = readTextIfPresent(join(commonDir, "config")) ?? "";
  if (/^\s*bare\s*=\s*true/im.test(config)) return null;
  // A submodule keeps its git directory in the superproject, and names its checkout here.
  const checkout = config.match(/^\s*worktree\s*=\s*"?(.+?)"?\s*$/im)?.[1];
  if (checkout) return resolve(commonDir, checkout);
  return basename(commonDir) === ".git" ? dirname(commonDir) : null;
}
