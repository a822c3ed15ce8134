// Git's one-line files are read directly, since every command needs them. Its config is left to git.
import { existsSync, realpathSync, statSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import { fileStamp, namesIn, readTextIfPresent } from "./files.ts";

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

/** The repository's linked worktrees. */
export function worktreesOf(commonDir: string): { root: string; gitDir: string }[] {
  return namesIn(join(commonDir, "worktrees")).flatMap((name) => {
    const gitDir = join(commonDir, "worktrees", name);
    const link = readTextIfPresent(join(gitDir, "gitdir"))?.trim();
    return link ? { root: dirname(resolve(gitDir, link)), gitDir } : [];
  });
}

/** What git prints, less the line end; empty where it has no answer. */
function askGit(gitDir: string, ...args: string[]): string {
  // Most commands never get here, and need not load the module.
  const { spawnSync } = process.getBuiltinModule("node:child_process");
  return spawnSync("git", ["--git-dir", gitDir, ...args], { encoding: "utf8" }).stdout?.replace(/\n$/, "") ?? "";
}

const answers = new Map<string, { stamp: string; value: string }>();

/** A run finds its worktrees' project hundreds of times, so git is asked again only once the config has changed. */
function askConfig(commonDir: string, ...args: string[]): string {
  const question = [commonDir, ...args].join("\0");
  const stamp = ["config", "config.worktree"].map((name) => fileStamp(join(commonDir, name))).join();
  const known = answers.get(question);
  const value = known?.stamp === stamp ? known.value : askGit(commonDir, "config", ...args);
  answers.set(question, { stamp, value });
  return value;
}

/**
 * True for a checkout that git takes for a bare repository. In a linked worktree, git hands its hooks GIT_DIR,
 * so that a `git init` in a hook's tests sets core.bare in the real repository.
 */
export function isMarkedBare(root: string): boolean {
  const gitDir = join(root, ".git");
  return existsSync(join(gitDir, "index")) && /^\s*bare = true/m.test(readTextIfPresent(join(gitDir, "config")) ?? "");
}

export const isBare = (commonDir: string): boolean =>
  askConfig(commonDir, "--bool", "core.bare") === "true" && !isMarkedBare(dirname(commonDir));

/** Null where the repository is bare, or was made with `--separate-git-dir`, which records no way back. */
export function mainCheckout(commonDir: string): string | null {
  if (isBare(commonDir)) return null;
  // A submodule keeps its git directory in the superproject, and names its checkout here.
  const checkout = askConfig(commonDir, "core.worktree");
  if (checkout) return resolve(commonDir, checkout);
  return basename(commonDir) === ".git" ? dirname(commonDir) : null;
}

/** The branch that is checked out; null where HEAD is detached. */
export function branchAt(gitDir: string): string | null {
  const branch = readTextIfPresent(join(gitDir, "HEAD"))?.match(/^ref: refs\/heads\/(.+)/)?.[1] ?? null;
  if (branch !== ".invalid") return branch;
  // A repository in the reftable format has this in the file, and the truth in tables that only git reads.
  return askGit(gitDir, "symbolic-ref", "--quiet", "HEAD").match(/^refs\/heads\/(.+)/)?.[1] ?? null;
}
