import { existsSync, readdirSync, readlinkSync, rmSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { RalphError } from "@ralph/core/errors";
import { hasCode, unlessMissing } from "@ralph/core/system/errno";
import { fileStamp } from "@ralph/core/system/files";
import { HAS_PROC, type ProcessRow } from "@ralph/core/system/process-identity";
import { listProcesses } from "@ralph/core/system/process-tree";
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

function worksIn({ pid }: ProcessRow, dir: string): boolean {
  if (!HAS_PROC) return true;
  try {
    return `${readlinkSync(`/proc/${pid}/cwd`)}/`.startsWith(`${dir}/`);
  } catch (error) {
    if (hasCode(error, "ENOENT", "ESRCH", "EACCES")) return false;
    throw error;
  }
}

const gitProcessesIn = (dir: string): ProcessRow[] =>
  listProcesses().filter((row) => row.name === "git" && worksIn(row, dir));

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
  const deadline = performance.now() + WAIT_MS;
  const stamps = new Map(lockFiles(dir, ownOnly).map((path) => [path, fileStamp(path)]));
  for (let first = true; ; first = false) {
    const left = [...stamps].filter(([path, stamp]) => stamp && fileStamp(path) === stamp).map(([path]) => path);
    if (left.length === 0) return [];
    const [holder] = [...gitProcessesIn(projectRoot), ...gitProcessesIn(dir)];
    if (!holder) {
      const stale = left.filter((path) => fileStamp(path) === stamps.get(path));
      for (const path of stale) rmSync(path, { force: true });
      return stale;
    }
    if (performance.now() > deadline) {
      throw new RalphError(`${left[0]} exists, and git is running here as process ${holder.pid}.`, {
        hint: "Let that git command finish, then run again. If it has nothing to do with the lock, delete the file.",
      });
    }
    if (first) onWait?.(left[0] ?? "", holder.pid);
    await sleep(50);
  }
}
