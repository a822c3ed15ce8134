// Temporary files are named after the process that makes them, so that a later run can tell a crash's leftovers.

import { lstatSync, mkdirSync, readdirSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { hasCode } from "./errno.ts";
import { namesIn } from "./files.ts";
import { ownerOf } from "./owner-file.ts";
import { knownProcessFolders } from "./process-folder.ts";
import { isAlive } from "./process-identity.ts";
import { HAS_PROC, pidNamespaceOf } from "./process-table.ts";
import { makeWritable, removeFolder } from "./remove-folder.ts";

/** The pid, then its namespace, which release 0.1.0 left out. Git adds ".lock" to the name of a scratch index. */
const SCRATCH_NAME = /\.ralph-(\d+)-(?:ns(\d+)x)?[a-z0-9]+\.tmp(?:\.lock)?$/;
/** For the file of a process that left no other trace. No write takes this long. */
const ABANDONED_MS = 86_400_000;

let namespace: string | undefined;

function ownNamespace(): string {
  namespace ??= (HAS_PROC && pidNamespaceOf("self")) || "0";
  return namespace;
}

/** A new name beside `path`, for something that is about to be renamed or removed. */
export const scratchPath = (path: string): string =>
  `${path}.ralph-${process.pid}-ns${ownNamespace()}x${Math.floor(Math.random() * 2 ** 48).toString(36)}.tmp`;

const openFolders = new Set<string>();

export const openScratchFolders = (): string[] => [...openFolders];

/** Gives `action` a private temporary folder, which is removed afterwards. */
export async function withScratchFolder<T>(action: (folder: string) => Promise<T>): Promise<T> {
  const folder = scratchPath(join(tmpdir(), "folder"));
  mkdirSync(folder, { mode: 0o700 });
  openFolders.add(folder);
  try {
    return await action(folder);
  } finally {
    openFolders.delete(folder);
    await removeFolder(folder);
  }
}

export const isScratch = (path: string): boolean => SCRATCH_NAME.test(path);

function hasEnded(pid: number): boolean {
  try {
    return !process.kill(pid, 0);
  } catch (error) {
    return hasCode(error, "ESRCH");
  }
}

function isAbandoned(path: string, pid: number, namespace = ownNamespace()): boolean {
  const changedMs = (): number => lstatSync(path, { throwIfNoEntry: false })?.ctimeMs ?? Date.now();
  if (namespace === ownNamespace()) {
    // A container that is started again often gets the same namespace number and the same pid.
    return pid === process.pid ? changedMs() < performance.timeOrigin : hasEnded(pid);
  }
  const runs = knownProcessFolders()
    .flatMap(namesIn)
    .map(ownerOf)
    .filter((owner) => owner.pid === pid && owner.namespace === namespace);
  return runs.length > 0 ? !runs.some(isAlive) : changedMs() < Date.now() - ABANDONED_MS;
}

/** Removes the scratch files of processes that have ended. What cannot be read or removed is left. */
export function sweepScratch(folder: string, { recursive = false } = {}): void {
  try {
    for (const name of readdirSync(folder, { recursive, encoding: "utf8" })) {
      const [, pid, namespace] = SCRATCH_NAME.exec(name) ?? [];
      const path = join(folder, name);
      if (!pid || !isAbandoned(path, Number(pid), namespace)) continue;
      makeWritable(path, { recursive: true });
      rmSync(path, { recursive: true, force: true });
    }
  } catch (error) {
    if (!hasCode(error, "ENOENT", "ENOTDIR", "EACCES", "EPERM")) throw error;
  }
}
