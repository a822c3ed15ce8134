import {
  closeSync,
  fstatSync,
  lstatSync,
  openSync,
  readdirSync,
  readFileSync,
  readSync,
  type Stats,
  statSync,
} from "node:fs";
import { basename, dirname, join } from "node:path";
import { unlessMissing } from "./errno.ts";

/** The file as UTF-8 without its BOM, or null where it does not exist. */
export function readTextIfPresent(path: string): string | null {
  return unlessMissing(() => new TextDecoder().decode(readFileSync(path)));
}

export const bytesOf = (path: string): Buffer | null => unlessMissing(() => readFileSync(path));

/** Of the entry itself, also where it is a link. Null where it does not exist. */
export const statsOf = (path: string): Stats | null => unlessMissing(() => lstatSync(path));

/** These two follow links. */
export const isFile = (path: string): boolean => unlessMissing(() => statSync(path).isFile()) ?? false;
export const isFolder = (path: string): boolean => unlessMissing(() => statSync(path).isDirectory()) ?? false;

/** The names in a folder; none where it does not exist. */
export const namesIn = (folder: string): string[] => unlessMissing(() => readdirSync(folder)) ?? [];

/** The same, with all that is below it, by path from the folder. */
export const pathsUnder = (folder: string): string[] =>
  unlessMissing(() => readdirSync(folder, { recursive: true, encoding: "utf8" })) ?? [];

/** Up to `length` bytes from `start`; a negative `start` counts from the end. */
export function readBytes(path: string, start: number, length: number): Buffer {
  const descriptor = openSync(path, "r");
  try {
    const { size } = fstatSync(descriptor);
    const from = start < 0 ? Math.max(0, size + start) : start;
    const buffer = Buffer.allocUnsafe(Math.max(0, Math.min(length, size - from)));
    return buffer.subarray(0, readSync(descriptor, buffer, 0, buffer.length, from));
  } finally {
    closeSync(descriptor);
  }
}

/** A value that differs once the file was written or replaced; null where it does not exist. */
export function fileStamp(path: string): string | null {
  const stats = unlessMissing(() => statSync(path, { bigint: true, throwIfNoEntry: false }));
  return stats ? `${stats.ino}:${stats.size}:${stats.ctimeNs}` : null;
}

/** Where a file that cannot be understood is set aside. */
export const corruptCopyPath = (path: string): string => `${path}.corrupt-${Date.now()}`;

/**
 * On a disk that ignores letter case, as a Mac's does, a file that was renamed in case alone still answers to its old
 * name. Gives those of `paths` that are such old names.
 */
export function formerSpellings(dir: string, paths: readonly string[]): string[] {
  const spellings = new Map<string, Set<string>>();
  for (const path of paths)
    spellings.set(path.toLowerCase(), (spellings.get(path.toLowerCase()) ?? new Set<string>()).add(path));
  const isSpeltSo = (path: string): boolean =>
    path === "." || (namesIn(join(dir, dirname(path))).includes(basename(path)) && isSpeltSo(dirname(path)));
  return [...spellings.values()].flatMap((twins) =>
    twins.size > 1 ? [...twins].filter((path) => !isSpeltSo(path)) : [],
  );
}
