// Temporary files are named after the process that makes them, so that a later run can tell a crash's leftovers.
import { readdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { hasCode } from "./errno.ts";

/** Git adds ".lock" to the name of a scratch index. */
const SCRATCH_NAME = /\.ralph-(\d+)-[a-z0-9]+\.tmp(?:\.lock)?$/;

/** A new name beside `path`, for something that is about to be renamed or removed. */
export const scratchPath = (path: string): string =>
  `${path}.ralph-${process.pid}-${Math.floor(Math.random() * 2 ** 48).toString(36)}.tmp`;

export const isScratch = (path: string): boolean => SCRATCH_NAME.test(path);

function hasEnded(pid: number): boolean {
  try {
    return !process.kill(pid, 0);
  } catch (error) {
    return hasCode(error, "ESRCH");
  }
}

/** Removes the scratch files of processes that have ended. What cannot be read or removed is left. */
export function sweepScratch(folder: string, { recursive = false } = {}): void {
  try {
    for (const name of readdirSync(folder, { recursive, encoding: "utf8" })) {
      const pid = SCRATCH_NAME.exec(name)?.[1];
      if (pid && hasEnded(Number(pid))) rmSync(join(folder, name), { recursive: true, force: true });
    }
  } catch (error) {
    if (!hasCode(error, "ENOENT", "ENOTDIR", "EACCES", "EPERM")) throw error;
  }
}
