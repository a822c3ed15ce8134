import { NOTE_SUFFIX } from "@ralph/agents/project-note";
import { RalphError } from "@ralph/core/errors";
import { hasCode, messageOf } from "@ralph/core/system/errno";
import { DEFAULT_WATCH_DIR } from "../config/settings.ts";
import type { Files } from "./link.ts";
import { rotatedAmong } from "./rotation.ts";

export interface ListedFile {
  path: string;
  size: number;
  modifiedMs: number;
}

export interface ListedLog extends ListedFile {
  /** Its path below the watched folder. */
  name: string;
  /** The files beside it that it was rotated to, oldest first. */
  rotated: ListedFile[];
}

export interface Listing {
  logs: ListedLog[];
  /** What Ralph has stated of its projects. */
  notes: ListedFile[];
  /** Folders that exist and could not be listed. What was in them is not known to be gone. */
  unreadable: { folder: string; problem: RalphError }[];
  /** At least one of the watched folders exists. */
  exists: boolean;
}

const DEEPEST = 6;

const isLogName = (name: string): boolean => name.endsWith(".jsonl");

/** Every log in and below `folders`. */
export async function listLogs(files: Files, folders: readonly string[]): Promise<Listing> {
  const listing: Listing = { logs: [], notes: [], unreadable: [], exists: false };

  async function visit(folder: string, prefix: string, depth: number): Promise<void> {
    const entries = await files.list(folder).catch((error) => {
      if (!hasCode(error, "ENOENT")) listing.unreadable.push({ folder, problem: explainUnreadable(folder, error) });
    });
    if (!entries) return;
    listing.exists = true;
    const rest = entries
      .filter(({ name, isFolder }) => !isFolder && !isLogName(name))
      .map(({ name, size, modifiedMs }) => ({ path: `${folder}/${name}`, size, modifiedMs }));
    listing.notes.push(...rest.filter(({ path }) => path.endsWith(NOTE_SUFFIX)));
    const everRotated = new Set(rest.map(({ path }) => path.replace(/[.-]\d+$/, "")));
    const below: Promise<void>[] = [];
    for (const { name, isFolder, size, modifiedMs } of entries) {
      const path = `${folder}/${name}`;
      if (isFolder && depth < DEEPEST) below.push(visit(path, `${prefix}${name}/`, depth + 1));
      else if (!isFolder && isLogName(name)) {
        const rotated = everRotated.has(path) ? rotatedAmong(rest, path) : [];
        listing.logs.push({ path, name: prefix + name, size, modifiedMs, rotated });
      }
    }
    await Promise.all(below);
  }

  await Promise.all(folders.map((folder, index) => visit(folder, index === 0 ? "" : `${folder}/`, 0)));
  // /tmp/ralph being another user's is the very reason for a second folder.
  if (folders.length > 1 && listing.exists)
    listing.unreadable = listing.unreadable.filter((u) => u.folder !== folders[0]);
  return listing;
}

export function explainUnreadable(path: string, cause: unknown): RalphError {
  const say = (reason: string, hint: string): RalphError =>
    new RalphError(`${path} cannot be read: ${reason}.`, { hint, cause });
  if (hasCode(cause, "EACCES", "EPERM")) {
    const hint = "Logs are private to the user who runs the loop: follow them as that user.";
    const elsewhere = ` A second user's loops write to ${path}-<uid>: set "watchDir" to that.`;
    return say("permission denied", path === DEFAULT_WATCH_DIR ? hint + elsewhere : hint);
  }
  if (hasCode(cause, "ENOTDIR")) return say("it is not a folder", '"watchDir" names the folder that holds the logs.');
  if (path.includes("\ufffd")) return say("its name is not UTF-8", "Rename it.");
  return say(messageOf(cause), "Check the disk that it is on.");
}
