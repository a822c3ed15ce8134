// A list may be a folder with a file for each task. It is handled as one text: each file's name, then its content.

import { join } from "node:path";
import { writeAtomic } from "../system/atomic-write.ts";
import { bytesOf, isFolder, namesIn } from "../system/files.ts";

const SEPARATOR = "\x1e";
const HAS_FRONT_MATTER = /^\ufeff?---[ \t]*\r?\n/;

export const isFolderText = (text: string): boolean => text.startsWith(SEPARATOR);

export const joinFiles = (files: readonly (readonly [name: string, content: string])[]): string =>
  files.map(([name, content]) => `${SEPARATOR}${name}\n${content}`).join("");

export function splitFiles(text: string): [name: string, content: string][] {
  return text
    .split(SEPARATOR)
    .slice(1)
    .map((part) => [part.slice(0, part.indexOf("\n")), part.slice(part.indexOf("\n") + 1)]);
}

const inNumberOrder = (names: string[]): string[] => {
  const keyOf = (name: string): string =>
    name
      .toLowerCase()
      .replace(/ - .*/, " ")
      .replace(/\d+/g, (digits) => digits.padStart(12, "0"));
  return names
    .map((name) => `${keyOf(name)}\0${name}`)
    .sort()
    .map((keyed) => keyed.slice(keyed.indexOf("\0") + 1));
};

/** The text of the list at `path`, or null where there is none. `read` gives that of one file. */
export function readListText(
  path: string,
  read: (file: string) => string | null = (file) => bytesOf(file)?.toString() ?? null,
): string | null {
  if (!isFolder(path)) return read(path);
  const names = inNumberOrder(namesIn(path).filter((name) => /^[^\n]*\.md$/i.test(name)));
  const files = names.map((name) => [name, read(join(path, name)) ?? ""] as const);
  return joinFiles(files.filter(([, content]) => HAS_FRONT_MATTER.test(content) && !content.includes(SEPARATOR)));
}

/** Each file of a list, by its path, with what it holds. */
export const filesOfList = (path: string, text: string): [path: string, content: string][] =>
  isFolderText(text) ? splitFiles(text).map(([name, content]) => [join(path, name), content]) : [[path, text]];

/** In a folder, it writes only the files that differ, and removes none. */
export function writeListText(path: string, text: string): void {
  for (const [file, content] of filesOfList(path, text))
    if (bytesOf(file)?.toString() !== content) writeAtomic(file, content);
}
