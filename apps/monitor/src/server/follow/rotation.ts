import { posix } from "node:path";
import { hasCode } from "@ralph/core/system/errno";
import type { Cursor } from "./cursor.ts";
import type { Files, FolderEntry, OpenFile } from "./link.ts";

type Sibling = FolderEntry & { path: string };

interface OpenSibling extends Sibling {
  file: OpenFile;
}

/** The files of one log, as they stood at one moment. An open file stays the same whatever it is renamed to. */
export interface LogFamily {
  /** Null in the middle of a rotation. */
  current: OpenFile | null;
  /** Oldest first. */
  rotated: OpenSibling[];
  /** Files with other names that it may have been moved to, newest first. */
  others: OpenSibling[];
}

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

/** The rotated files of the log at `path`, oldest first. */
export function rotatedAmong<File extends { path: string }>(siblings: readonly File[], path: string): File[] {
  return siblings
    .filter((sibling) => ageRank(path, sibling.path) !== null)
    .sort((a, b) => (ageRank(path, a.path) ?? 0) - (ageRank(path, b.path) ?? 0));
}

async function siblingsOf(files: Files, path: string): Promise<Sibling[]> {
  return (await files.list(posix.dirname(path)))
    .map((entry) => ({ ...entry, path: `${path.slice(0, path.lastIndexOf("/"))}/${entry.name}` }))
    .filter((entry) => !entry.isFolder && isNamedAfter(path, entry.path));
}

/** Null where the file is gone or closed to us: rotated files are read where they can be, and never stop a feed. */
export function openIfThere(files: Files, path: string): Promise<OpenFile | null> {
  return files.open(path).catch((error) => (hasCode(error, "ENOENT", "EACCES") ? null : Promise.reject(error)));
}

export function closeFamily({ current, rotated, others }: LogFamily, keep?: OpenFile): void {
  for (const file of [current, ...[...rotated, ...others].map(({ file }) => file)]) if (file !== keep) file?.close();
}

/** Opens a log's files. Where it is rotated meanwhile, the names have shifted, and they are opened again. */
export async function openFamily(files: Files, path: string, isWanted: (file: Sibling) => boolean): Promise<LogFamily> {
  const outline = (siblings: Sibling[]): string =>
    JSON.stringify(rotatedAmong(siblings, path).map(({ name, size }, index, all) => [name, all[index + 1] && size]));
  for (let before = await siblingsOf(files, path); ; ) {
    const family: LogFamily = { current: null, rotated: [], others: [] };
    try {
      const rotated = rotatedAmong(before, path);
      const others = before.filter((other) => !rotated.includes(other)).sort((a, b) => b.modifiedMs - a.modifiedMs);
      for (const sibling of [...rotated, ...others].filter(isWanted)) {
        const file = await openIfThere(files, sibling.path);
        if (file) (rotated.includes(sibling) ? family.rotated : family.others).push({ ...sibling, file });
      }
      family.current = await openIfThere(files, path);
      const after = await siblingsOf(files, path);
      if (outline(after) === outline(before)) return family;
      before = after;
    } catch (error) {
      closeFamily(family);
      throw error;
    }
    closeFamily(family);
  }
}

/** Reads each of these files from its start. */
export async function readEach(cursor: Cursor, siblings: readonly OpenSibling[]): Promise<void> {
  for (const sibling of siblings.filter(({ size }) => size > 0)) {
    await cursor.drain(sibling.file, sibling, true);
    await cursor.finish(sibling.file, sibling);
  }
}

/** Finds the file that the cursor is in, and reads from there to the end of the newest rotated file. Gives its path. */
export async function finishRotated(cursor: Cursor, { rotated, others }: LogFamily): Promise<string | null> {
  for (const sibling of [...rotated.toReversed(), ...others]) {
    if (!(await cursor.finish(sibling.file, sibling))) continue;
    if (rotated.includes(sibling)) await readEach(cursor, rotated.slice(rotated.indexOf(sibling) + 1));
    return sibling.path;
  }
  return null;
}
