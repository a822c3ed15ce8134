import { readdirSync } from "node:fs";
import { dirname, join } from "node:path";
import { statsOf } from "@ralph/core/system/files";

/** The first thing on the way to `path` that is no folder, else the folder at `path`. Links are not followed. */
function firstStop(dir: string, path: string): { path: string; isFolder: boolean } | null {
  let reached = "";
  for (const part of path.split("/")) {
    reached = join(reached, part);
    const stats = statsOf(join(dir, reached));
    if (!stats) return null;
    if (!stats.isDirectory()) return { path: reached, isFolder: false };
  }
  return { path, isFolder: true };
}

/** True for a file or link that is really at `path`, and not behind a link. */
export function isFileAt(dir: string, path: string): boolean {
  const stop = firstStop(dir, path);
  return stop?.path === path && !stop.isFolder;
}

/** The files that writing a file at `path` would destroy. */
export function obstaclesTo(dir: string, path: string): string[] {
  const stop = firstStop(dir, path);
  if (!stop?.isFolder) return stop ? [stop.path] : [];
  return readdirSync(join(dir, path)).flatMap((name) => obstaclesTo(dir, join(path, name)));
}

export function foldersAbove(path: string): string[] {
  const folder = dirname(path);
  return folder === "." ? [] : [folder, ...foldersAbove(folder)];
}
