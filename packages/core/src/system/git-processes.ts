// Who may hold one of git's lock files, which do not name their holder.
import { statSync } from "node:fs";
import { resolveWorkspace } from "../workspace.ts";
import { hasCode } from "./errno.ts";
import { namesIn } from "./files.ts";
import { ownerOf } from "./owner-file.ts";
import { processFolder } from "./process-folder.ts";
import { isAlive, isSameProcess, ownIdentity, type ProcessIdentity } from "./process-identity.ts";
import { HAS_PROC, type ProcessRow } from "./process-table.ts";
import { findProcess, listProcesses } from "./process-tree.ts";

function inodeOf(path: string): string {
  const { dev, ino } = statSync(path, { bigint: true });
  return `${dev}:${ino}`;
}

/** By inode, since a container may have the folder at another path. */
function worksIn({ pid }: ProcessRow, dir: string): boolean {
  if (!HAS_PROC) return true;
  try {
    const wanted = inodeOf(dir);
    for (let path = `/proc/${pid}/cwd`, below = ""; ; path += "/..") {
      const inode = inodeOf(path);
      if (inode === wanted || inode === below) return inode === wanted;
      below = inode;
    }
  } catch (error) {
    if (hasCode(error, "ENOENT", "ESRCH", "EACCES", "EPERM", "ESTALE")) return false;
    throw error;
  }
}

export const gitProcessesIn = (dir: string): ProcessRow[] =>
  listProcesses().filter((row) => row.name === "git" && worksIn(row, dir));

/** A run in this repository that cannot be seen from here, and so neither can its git commands. */
export function findHiddenRun(dir: string): ProcessIdentity | undefined {
  return namesIn(processFolder(resolveWorkspace(dir)))
    .map(ownerOf)
    .find((owner) => !isSameProcess(owner, ownIdentity()) && isAlive(owner) && !findProcess(owner));
}
