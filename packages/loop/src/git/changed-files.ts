import { readFileSync } from "node:fs";
import { join } from "node:path";
import type { Baseline } from "@ralph/core/state/lane";
import { formerSpellings, statsOf } from "@ralph/core/system/files";
import { gitFailure, tryGit } from "@ralph/core/system/git";
import type { Checkout } from "./checkout.ts";
import { isFileAt } from "./obstacles.ts";
import { pathsIn } from "./status.ts";

/** Files that differ from a baseline, as they are on disk now. */
export interface Edits {
  baseline: Omit<Baseline, "head" | "branch" | "nested">;
  paths: readonly string[];
}

export interface ChangedFile {
  path: string;
  state: "added" | "changed" | "deleted";
  /** Both are "" where there is no file. Null for one that is binary, a link or too large to read. */
  text: { before: string; after: string } | null;
}

const LARGEST_TEXT_BYTES = 2 * 2 ** 20;

const asText = (bytes: Buffer): string | null =>
  bytes.length > LARGEST_TEXT_BYTES || bytes.includes(0) ? null : bytes.toString();

/** Each file's content in a commit, in one call; none for a path that it lacks. */
async function readBlobs(dir: string, commit: string, paths: readonly string[]): Promise<Map<string, Buffer>> {
  const blobs = new Map<string, Buffer>();
  if (paths.length === 0) return blobs;
  const args = ["cat-file", "--batch=%(objectsize)"];
  const result = await tryGit(dir, args, { stdin: paths.map((path) => `${commit}:${path}\n`).join("") });
  if (!result.ok) throw gitFailure(dir, args, result);
  let at = 0;
  for (const path of paths) {
    const start = result.bytes.indexOf("\n", at) + 1;
    const size = Number(result.bytes.toString("utf8", at, start));
    if (!Number.isNaN(size)) blobs.set(path, result.bytes.subarray(start, start + size));
    at = Number.isNaN(size) ? start : start + size + 1;
  }
  return blobs;
}

/** Submodules are left out. */
export async function readChangedFiles({ dir, copies }: Checkout, { baseline, paths }: Edits): Promise<ChangedFile[]> {
  const files = paths.filter((path) => !statsOf(join(dir, path, ".git")));
  const isReadable = (path: string): boolean => {
    const stats = statsOf(join(dir, path));
    return !/[\r\n]/.test(path) && !stats?.isSymbolicLink() && (stats?.size ?? 0) <= LARGEST_TEXT_BYTES;
  };
  const readable = new Set(files.filter(isReadable));
  const blobs = await readBlobs(dir, baseline.content, [...readable]);
  const inBaseline = readable.size < files.length ? await pathsIn(dir, baseline.content) : new Set();
  const renamed = formerSpellings(dir, files);

  return files.map((path) => {
    const exists = isFileAt(dir, path) && !renamed.includes(path);
    const note = Object.hasOwn(baseline.untracked, path) ? baseline.untracked[path] : undefined;
    const existed = inBaseline.has(path) || note !== undefined;
    if (!readable.has(path)) return { path, state: !exists ? "deleted" : existed ? "changed" : "added", text: null };
    const old = blobs.get(path) ?? (note && copies.read(note));
    const [before, after] = [old ? asText(old) : "", exists ? asText(readFileSync(join(dir, path))) : ""];
    const text = before === null || after === null ? null : { before, after };
    return { path, state: !exists ? "deleted" : old ? "changed" : "added", text };
  });
}

/** A text's lines, without blank ones and trailing spaces. */
const linesIn = (text: string): string[] => text.split("\n").flatMap((line) => line.trimEnd() || []);

/** The lines of `text` that `other` lacks, or has fewer of. */
function linesOnlyIn(text: string, other: string): string[] {
  const left = new Map<string, number>();
  for (const line of linesIn(other)) left.set(line.trim(), (left.get(line.trim()) ?? 0) + 1);
  return linesIn(text).filter((line) => {
    const unmatched = left.get(line.trim()) ?? 0;
    left.set(line.trim(), unmatched - 1);
    return unmatched <= 0;
  });
}

export const addedLines = ({ text }: ChangedFile): string[] => (text ? linesOnlyIn(text.after, text.before) : []);

export const removedLines = ({ text }: ChangedFile): string[] => (text ? linesOnlyIn(text.before, text.after) : []);

/** An empty file that is new, a new mode, or a file that is gone, is a change all the same. */
export function isBlankEdit({ state, text }: ChangedFile): boolean {
  if (!text || state === "deleted" || text.before === text.after) return false;
  return linesIn(text.before).join("\n") === linesIn(text.after).join("\n");
}

export const isLockFile = (path: string): boolean =>
  /(?:\.lock(?:b|file)?|[-.]lock\.(?:json|ya?ml)|(?:^|\/)(?:go\.sum|npm-shrinkwrap\.json))$/.test(path);
