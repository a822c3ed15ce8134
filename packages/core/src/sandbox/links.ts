// Ralph runs outside, and follows links. One that a confined command has made could have it read a key
// into a prompt, or write to a file that the command itself cannot.
import { readlinkSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { namesIn, statsOf } from "../system/files.ts";
import { takeOut } from "./confine.ts";
import type { SandboxRecord } from "./record.ts";
import { holds, realPath } from "./rules.ts";

/** In `.ralph/`, the rest is read-only. */
const OPEN_FOLDERS = /^\.ralph(?:\/(?:agent|specs|templates)(?:\/.*)?)?$/;

function pathsBelow(root: string, folder: string): string[] {
  if (!OPEN_FOLDERS.test(folder) || !statsOf(join(root, folder))?.isDirectory()) return [];
  return namesIn(join(root, folder)).flatMap((name) => [join(folder, name), ...pathsBelow(root, join(folder, name))]);
}

const withFolders = (path: string): string[] => (path === "." ? [] : [...withFolders(dirname(path)), path]);

/** The links on the way to Ralph's own files that lead out of the checkout's files. */
export function linksOut(root: string, ownFiles: readonly string[]): { path: string; target: string }[] {
  const named = ownFiles.flatMap((file) => [...withFolders(file), ...filesIn(root, file)]);
  return [...new Set([".ralph", ...named, ...pathsBelow(root, ".ralph")])].flatMap((name) => {
    const path = join(root, name);
    if (!statsOf(path)?.isSymbolicLink()) return [];
    const target = realPath(path) ?? resolve(dirname(path), readlinkSync(path));
    const staysIn = realPath(path) !== null && holds(root, target) && !holds(join(root, ".git"), target);
    return staysIn ? [] : { path, target };
  });
}

/** A list, or the specs, may be a folder. */
const filesIn = (root: string, file: string): string[] =>
  statsOf(join(root, file))?.isDirectory() ? namesIn(join(root, file)).map((name) => join(file, name)) : [];

/** Takes out those that are not the user's own, and gives their paths. */
export function removeNewLinks(record: SandboxRecord, root: string): string[] {
  const { ownFiles, linkTargets } = record;
  const links = linkTargets ? linksOut(root, ownFiles).filter(({ target }) => !linkTargets.includes(target)) : [];
  const outermost = links.filter(({ path }) => !links.some((other) => other.path !== path && holds(other.path, path)));
  for (const { path } of outermost) takeOut(record, path);
  return outermost.map(({ path }) => path);
}
