import { existsSync, realpathSync, statSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import { readTextIfPresent } from "./system/files.ts";

/** Where a project's work happens, and where its shared state lives. */
export interface Workspace {
  /** The top of the checkout that holds the starting folder; outside git, that folder itself. */
  root: string;
  /** The main checkout, which owns loops, merge queue, events and memories. Differs from `root` in a linked worktree. */
  projectRoot: string;
  /** This checkout's git directory, or null outside git. */
  gitDir: string | null;
  /** `.ralph` folders between the starting folder and `root`. Ralph does not use them. */
  passedOver: string[];
}

/** Finds the project that `startDir` belongs to. It reads a few files and starts no process. */
export function resolveWorkspace(startDir: string): Workspace {
  const start = realpathSync(startDir);
  const passedOver: string[] = [];
  for (let dir = start; ; dir = dirname(dir)) {
    const gitDir = gitDirOf(dir);
    if (gitDir) return { root: dir, projectRoot: mainCheckout(gitDir) ?? dir, gitDir, passedOver };
    if (existsSync(join(dir, ".ralph"))) passedOver.push(join(dir, ".ralph"));
    if (dir === dirname(dir)) return { root: start, projectRoot: start, gitDir: null, passedOver: [] };
  }
}

/** `.git` is a folder in a main checkout, and a file naming one in a linked worktree or a submodule. */
function gitDirOf(dir: string): string | null {
  const entry = join(dir, ".git");
  const stats = statSync(entry, { throwIfNoEntry: false });
  if (!stats) return null;
  const target = stats.isFile() ? readTextIfPresent(entry)?.match(/^gitdir: (.+)/)?.[1] : ".git";
  if (!target || !existsSync(resolve(dir, target, "HEAD"))) return null;
  return realpathSync(resolve(dir, target));
}

/** Null unless `gitDir` is a linked worktree's, and its repository has a main checkout. */
function mainCheckout(gitDir: string): string | null {
  const common = readTextIfPresent(join(gitDir, "commondir"))?.trim();
  if (!common) return null;
  const commonDir = resolve(gitDir, common);
  const config = readTextIfPresent(join(commonDir, "config")) ?? "";
  if (/^\s*bare\s*=\s*true/im.test(config)) return null;
  // A submodule keeps its git directory in the superproject, and names its checkout here.
  const checkout = config.match(/^\s*worktree\s*=\s*"?(.+?)"?\s*$/im)?.[1];
  if (checkout) return resolve(commonDir, checkout);
  return basename(commonDir) === ".git" ? dirname(commonDir) : null;
}
