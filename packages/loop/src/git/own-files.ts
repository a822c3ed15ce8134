import { existsSync, realpathSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import type { Config } from "@ralph/core/config/schema";
import { isGuidanceArtifact } from "@ralph/core/guidance/own-files";
import type { Source } from "@ralph/core/state/lane";
import { unlessMissing } from "@ralph/core/system/errno";
import { isFolder } from "@ralph/core/system/files";
import { insideRoot } from "@ralph/core/system/paths";
import { isScratch } from "@ralph/core/system/scratch";

export const LOOP_WORKTREES = ".worktrees";

/** Ralph's files in a checkout, by path from its root. A change to one is neither progress nor a dirty tree. */
export interface OwnFiles {
  has(path: string): boolean;
  /** The task list and the progress log, which only the home checkout's commits change. */
  isBookkeeping(path: string): boolean;
  /** What agents write down for those after them. Committed with a task, where git tracks it. */
  isNotes(path: string): boolean;
  /** Whether the task list or the progress log is in this folder. */
  liesIn(folder: string): boolean;
}

/** Where a file's content really is, by its path from `root`: links followed. Null where that is outside. */
const realPlaceOf = (root: string, file: string): string | null =>
  insideRoot(root, unlessMissing(() => realpathSync.native(resolve(root, file))) ?? file);

/** The path by which the checkout's git could track a file's content. Null also in a repository inside it. */
export function trackablePath(root: string, file: string): string | null {
  const path = realPlaceOf(root, file);
  for (let folder = dirname(path ?? "."); folder !== "."; folder = dirname(folder)) {
    if (existsSync(join(root, folder, ".git"))) return null;
  }
  return path;
}

export function ownFilesOf(root: string, config: Config, source: Source, settings: readonly string[]): OwnFiles {
  const paths = (...files: (string | null)[]): string[] =>
    files
      .flatMap((file) => (file ? [insideRoot(root, file), realPlaceOf(root, file)] : []))
      .flatMap((path) => path || []);
  const under = (folders: string[], path: string): boolean => folders.some((folder) => path.startsWith(`${folder}/`));
  const { files } = config;
  const bookkeeping = new Set(paths(source.kind === "list" ? source.file : null, files.progress));
  const named = new Set([...bookkeeping, ...paths(source.file, files.feedback, ...settings)]);
  const listFolder = source.kind === "list" && isFolder(resolve(root, source.file)) ? paths(source.file) : [];
  const folders = [...paths(".ralph", LOOP_WORKTREES, config.parallel.worktree_root), ...listFolder];
  const notes = new Set(paths(files.agents, ".ralph/agent/memories.md"));
  const specs = paths(files.specs_dir);
  return {
    has: (path) => named.has(path) || under(folders, path) || isGuidanceArtifact(path) || isScratch(path),
    isBookkeeping: (path) => bookkeeping.has(path) || under(listFolder, path),
    isNotes: (path) => notes.has(path) || under(specs, path),
    liesIn: (folder) => [...bookkeeping].some((path) => under([folder], path)),
  };
}
