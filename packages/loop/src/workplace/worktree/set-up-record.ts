// What a set-up has left in a worktree. The next task there gets only what is still exactly so.

import { createHash, type Hash } from "node:crypto";
import { rmSync } from "node:fs";
import { readdir } from "node:fs/promises";
import { join } from "node:path";
import { statsOf } from "@ralph/core/system/files";

export interface SetUpRecord {
  endedMs: number;
  /** The commit whose lock files it installed; null where some were not committed. */
  commit: string | null;
  /** A fingerprint of each file or folder that it made or changed. A folder's path has no "/" at its end. */
  prints: Map<string, string>;
}

/** Tools write these among the installed packages whenever they run. */
const CACHE = /^(?:__pycache__|\.cache|\.tmp|\.vite(?:-temp|st)?)$/;

export async function recordSetUp(dir: string, paths: readonly string[], commit: string | null): Promise<SetUpRecord> {
  const prints = new Map<string, string>();
  for (const path of paths) prints.set(path.replace(/\/$/, ""), await fingerprint(join(dir, path), Infinity));
  return { endedMs: Date.now() + 1, commit, prints };
}

/** The set-up's paths that nobody has changed since. On the way, it deletes what was cached in them later. */
export async function intactPaths(dir: string, { prints, endedMs }: SetUpRecord): Promise<string[]> {
  const intact: string[] = [];
  for (const [path, print] of prints) if ((await fingerprint(join(dir, path), endedMs)) === print) intact.push(path);
  return intact;
}

async function fingerprint(path: string, cachedUntilMs: number): Promise<string> {
  const hash = createHash("sha1");
  await walk(path.replace(/\/$/, ""), hash);
  return hash.digest("hex");

  /** In a cache there is no `into`. */
  async function walk(entry: string, into: Hash | null): Promise<void> {
    const stats = statsOf(entry);
    if (stats?.isDirectory()) {
      into?.update(`${entry}/\0`);
      // A folder that may not be read is no use to a task either.
      const names = await readdir(entry).catch(() => []);
      for (const name of names.sort()) await walk(join(entry, name), CACHE.test(name) ? null : into);
    } else if (stats && !into && stats.mtimeMs > cachedUntilMs) rmSync(entry, { force: true });
    // Not the time of the last change, which also moves when pnpm links the same file into another worktree.
    else if (stats) into?.update(`${entry}\0${stats.size} ${stats.mode} ${stats.mtimeMs}\0`);
  }
}
