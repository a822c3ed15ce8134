import { existsSync, readdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { RalphError } from "@ralph/core/errors";
import { unlessMissing } from "@ralph/core/system/errno";
import { fileStamp } from "@ralph/core/system/files";
import { findHiddenRun, gitProcessesIn } from "@ralph/core/system/git-processes";
import { nameProcess } from "@ralph/core/system/process-identity";
import { isOnHost } from "@ralph/core/system/process-table";
import { commonDirOf, gitDirOf } from "./repair.ts";

const WAIT_MS = 20_000;
/** Short, because editors keep some git commands running for hours. */
const SETTLE_MS = 2000;

function lockFiles(dir: string, ownOnly: boolean): string[] {
  const gitDir = gitDirOf(dir);
  const commonDir = commonDirOf(dir);
  const locksIn = (folder: string, recursive: boolean): string[] =>
    (unlessMissing(() => readdirSync(folder, { recursive, encoding: "utf8" })) ?? [])
      // `git gc` and `git maintenance` look after their own, and may run for a long time.
      .filter((name) => name.endsWith(".lock") && !name.startsWith("gc."))
      .map((name) => join(folder, name));
  if (ownOnly) return locksIn(gitDir, false);
  return [
    ...new Set([...locksIn(gitDir, false), ...locksIn(commonDir, false), ...locksIn(join(commonDir, "refs"), true)]),
  ];
}

export const hasIndexLock = (dir: string): boolean => existsSync(join(gitDirOf(dir), "index.lock"));

/** Lets git commands that outlived a crashed run finish, so that they change nothing behind the next one's back. */
export async function letGitFinish(dir: string): Promise<void> {
  const deadline = performance.now() + SETTLE_MS;
  while (gitProcessesIn(dir).length > 0 && performance.now() < deadline) await sleep(25);
}

/** Removes lock files that a killed git left. One that a living git may hold is waited for, never taken. */
export async function clearStaleLocks(
  dir: string,
  projectRoot: string,
  { ownOnly = false, onWait }: { ownOnly?: boolean; onWait?(lock: string, pid: number): void } = {},
): Promise<string[]> {
  const started = performance.now();
  const stamps = new Map(lockFiles(dir, ownOnly).map((path) => [path, fileStamp(path)]));
  for (let first = true; ; first = false) {
    const left = [...stamps].filter(([path, stamp]) => stamp && fileStamp(path) === stamp).map(([path]) => path);
    if (left.length === 0) return [];
    const [git] = [...gitProcessesIn(projectRoot), ...gitProcessesIn(dir)];
    const holder = git ?? findHiddenRun(projectRoot);
    // From a container the user's own git cannot be seen, so it is given time to finish.
    if (!holder && (isOnHost() || performance.now() > started + SETTLE_MS)) {
      const stale = left.filter((path) => fileStamp(path) === stamps.get(path));
      for (const path of stale) rmSync(path, { force: true });
      return stale;
    }
    if (holder && performance.now() > started + WAIT_MS) {
      const who = git ? "is running here as" : "may be running here for";
      throw new RalphError(`${left[0]} exists, and git ${who} ${nameProcess(holder)}.`, {
        hint: "Let that git command finish, then run again. If it has nothing to do with the lock, delete the file.",
      });
    }
    if (first && git) onWait?.(left[0] ?? "", git.pid);
    await sleep(50);
  }
}
