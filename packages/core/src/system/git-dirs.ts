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

/** Git moves `core.bare` and `core.worktree` to the second file once a worktree has settings of its own. */
function sharedConfig(commonDir: string): string {
  return ["config", "config.worktree"].map((name) => readTextIfPresent(join(commonDir, name)) ?? "").join("\n");
}

const BARE = /^\s*bare\s*=\s*(?:true|yes|on|1)\b/im;

export const isBare = (commonDir: string): boolean => BARE.test(sharedConfig(commonDir));

/** Null where the repository is bare, or was made with `--separate-git-dir`, which records no way back. */
export function mainCheckout(commonDir: string): string | null {
  const config = sharedConfig(commonDir);
  if (BARE.test(config)) return null;
  // A submodule keeps its git directory in the superproject, and names its checkout here.
  const checkout = config.match(/^\s*worktree\s*=\s*"?(.+?)"?\s*$/im)?.[1];
  if (checkout) return resolve(commonDir, checkout);
  return basename(commonDir) === ".git" ? dirname(commonDir) : null;
}

/** The branch that is checked out; null where HEAD is detached. */
export function branchAt(gitDir: string): string | null {
  const branch = readTextIfPresent(join(gitDir, "HEAD"))?.match(/^ref: refs\/heads\/(.+)/)?.[1] ?? null;
  if (branch !== ".invalid") return branch;
  // A repository in the reftable format has this in the file, and the truth in tables that only git reads.
  const { spawnSync } = process.getBuiltinModule("node:child_process");
  const { stdout } = spawnSync("git", ["--git-dir", gitDir, "symbolic-ref", "--quiet", "HEAD"], { encoding: "utf8" });
  return stdout?.match(/^refs\/heads\/(.+)/)?.[1] ?? null;
}
