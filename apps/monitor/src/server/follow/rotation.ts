import { posix } from "node:path";
import { hasCode } from "@ralph/core/system/errno";
import type { Cursor } from "./cursor.ts";
import type { Files, FolderEntry } from "./link.ts";
import { isLogName } from "./listing.ts";

type Sibling = FolderEntry & { path: string };

/** True where `other` could be what the log at `path` was renamed to: "a.jsonl.1", "a.old", "a-1.jsonl". */
export function isNamedAfter(path: string, other: string): boolean {
  const stem = path.replace(/\.jsonl$/, "");
  return other !== path && other.startsWith(stem) && /^[._-][^/]*$/.test(other.slice(stem.length));
}

/** The N of logrotate's "<name>.N", or the date of its "<name>-YYYYMMDD", such that older files sort first. */
function ageRank(path: string, other: string): number | null {
  const [, number, date] =
    (other.startsWith(path) && other.slice(path.length).match(/^(?:\.(\d{1,3})|-(\d{8,}))$/)) || [];
  return number ? -Number(number) : date ? Number(date) : null;
}

async function siblingsOf(files: Files, path: string): Promise<Sibling[]> {
  const folder = posix.dirname(path);
  return (await files.list(folder))
    .map((entry) => ({ ...entry, path: `${path.slice(0, path.lastIndexOf("/"))}/${entry.name}` }))
    .filter((entry) => !entry.isFolder && isNamedAfter(path, entry.path));
}

/** The rotated files of the log at `path`, oldest first. */
function rotatedAmong(siblings: readonly Sibling[], path: string): Sibling[] {
  return siblings
    .filter((sibling) => ageRank(path, sibling.path) !== null)
    .sort((a, b) => (ageRank(path, a.path) ?? 0) - (ageRank(path, b.path) ?? 0));
}

/** False where the file is gone or closed to us: rotated files are read where they can be, and never stop a feed. */
async function drainPath(files: Files, cursor: Cursor, sibling: Sibling, fromStart: boolean): Promise<boolean> {
  const file = await files.open(sibling.path).catch((error) => {
    if (!hasCode(error, "ENOENT", "EACCES")) throw error;
  });
  if (!file) return false;
  try {
    if (await cursor.drain(file, sibling)) return true;
    if (!fromStart) return false;
    cursor.restart("rotated");
    return await cursor.drain(file, sibling);
  } finally {
    file.close();
  }
}

/** Reads what was rotated away before the monitor first saw the log, so that its totals are whole. */
export async function readEarlierFiles(files: Files, cursor: Cursor, path: string, sinceMs: number): Promise<void> {
  for (const sibling of rotatedAmong(await siblingsOf(files, path), path)) {
    if (sibling.modifiedMs >= sinceMs) await drainPath(files, cursor, sibling, true);
  }
}

export interface RotationSearch {
  /** Where the file that the cursor was in has gone. */
  renamedTo: string | null;
  /** The log was rotated again after that, and those files have been read too. */
  readLater: boolean;
}

/** Finds the renamed file that the cursor was in, and reads from there to the end of the newest rotated file. */
export async function finishRotated(
  files: Files,
  cursor: Cursor,
  path: string,
  isFollowed: (path: string) => boolean,
): Promise<RotationSearch> {
  const siblings = await siblingsOf(files, path);
  const rotated = rotatedAmong(siblings, path);
  for (const sibling of siblings.toSorted((a, b) => b.modifiedMs - a.modifiedMs)) {
    if (sibling.size < cursor.offset || (isLogName(sibling.name) && isFollowed(sibling.path))) continue;
    if (!(await drainPath(files, cursor, sibling, false))) continue;
    let readLater = false;
    for (const later of rotated.includes(sibling) ? rotated.slice(rotated.indexOf(sibling) + 1) : []) {
      if (later.size > 0 && (await drainPath(files, cursor, later, true))) readLater = true;
    }
    return { renamedTo: sibling.path, readLater };
  }
  return { renamedTo: null, readLater: false };
}
