// Who may hold one of git's lock files, which do not name their holder.
import { spawnSync } from "node:child_process";
import { statSync } from "node:fs";
import { resolveWorkspace } from "../workspace.ts";
import { hasCode } from "./errno.ts";
import { namesIn } from "./files.ts";
import { ownerOf } from "./owner-file.ts";
import { processFolder } from "./process-folder.ts";
import { isAlive, isSameProcess, ownIdentity, type ProcessIdentity } from "./process-identity.ts";
import { HAS_PROC, type ProcessRow } from "./process-table.ts";
import { findProcess, listProcesses } from "./process-tree.ts";

const LSOF_TIMEOUT_MS = 10_000;

function inodeOf(path: string): string {
  const { dev, ino } = statSync(path, { bigint: true });
  return `${dev}:${ino}`;
}

/** By inode, since a container may have the folder at another path. */
function isWithin(folder: string, dir: string): boolean {
  try {
    const wanted = inodeOf(dir);
    for (let path = folder, below = ""; ; path += "/..") {
      const inode = inodeOf(path);
      if (inode === wanted || inode === below) return inode === wanted;
      below = inode;
    }
  } catch (error) {
    if (hasCode(error, "ENOENT", "ESRCH", "EACCES", "EPERM", "ESTALE")) return false;
    throw error;
  }
}

/** Where there is no `/proc`: the current folder of each process that still lives. Null where lsof cannot tell. */
function foldersByLsof(rows: readonly ProcessRow[]): Map<number, string> | null {
  const args = ["-a", "-d", "cwd", "-p", rows.map(({ pid }) => pid).join(","), "-w", "-Fpn"];
  const env = { PATH: "/usr/sbin:/usr/bin:/bin", LC_ALL: "C" };
  const { error, stdout } = spawnSync("lsof", args, { env, encoding: "latin1", timeout: LSOF_TIMEOUT_MS });
  if (error) return null;
  const unescaped = (path: string): string =>
    path.replace(/\\(?:x(\w\w)|\\)/g, (_, hex?: string) =>
      hex ? String.fromCharCode(Number.parseInt(hex, 16)) : "\\",
    );
  const entries = [...stdout.matchAll(/^p(\d+)\n(?:f.*\n)?n(.*)$/gm)];
  return new Map(entries.map(([, pid, path = ""]) => [Number(pid), Buffer.from(unescaped(path), "latin1").toString()]));
}

export function gitProcessesIn(dir: string): ProcessRow[] {
  const gits = listProcesses().filter((row) => row.name === "git");
  if (HAS_PROC || gits.length === 0) return gits.filter(({ pid }) => isWithin(`/proc/${pid}/cwd`, dir));
  const folders = foldersByLsof(gits);
  return folders ? gits.filter(({ pid }) => folders.has(pid) && isWithin(folders.get(pid) as string, dir)) : gits;
}

/** A run in this repository that cannot be seen from here, and so neither can its git commands. */
export function findHiddenRun(dir: string): ProcessIdentity | undefined {
  return namesIn(processFolder(resolveWorkspace(dir)))
    .map(ownerOf)
    .find((owner) => !isSameProcess(owner, ownIdentity()) && isAlive(owner) && !findProcess(owner));
}
