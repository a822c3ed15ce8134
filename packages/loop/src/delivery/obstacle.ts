import { join } from "node:path";
import { statsOf } from "@ralph/core/system/files";
import { listSome, oneLine } from "@ralph/core/system/text";
import type { Workspace } from "@ralph/core/workspace";
import { foldersAbove } from "../git/obstacles.ts";
import { unfinishedOperation } from "../git/repair.ts";
import { isIgnored, type Status } from "../git/status.ts";
import { uncheckedWork } from "../workplace/worktree/good-tip.ts";

/** Why the checkout cannot take changes to `paths` now, if it cannot. Nothing of the user's is ever moved. */
export function findObstacle(workspace: Workspace, target: string, status: Status, paths: string[]): string | null {
  const { root } = workspace;
  const operation = unfinishedOperation(root);
  if (operation) return `the checkout has a git ${operation} in progress`;
  if (status.branch !== target) return `the checkout is on ${status.branch ?? "a detached HEAD"}, not on ${target}`;
  const work = uncheckedWork(workspace, status.head ?? "");
  if (work) return `the checkout holds unchecked work on "${oneLine(work.title, 60)}"`;
  const inTheWay = filesInTheWay(root, status, paths);
  if (inTheWay.length === 0) return null;
  return `uncommitted changes to ${listSome(inTheWay)} are in the way; commit or move them`;
}

/** A file is also in the way of a folder of its name. Git itself would overwrite an ignored one without a word. */
export function filesInTheWay(dir: string, { entries, ignored }: Status, paths: readonly string[]): string[] {
  const files = new Set(paths);
  const folders = new Set(paths.flatMap(foldersAbove));
  const collides = (path: string): boolean =>
    files.has(path) || folders.has(path) || foldersAbove(path).some((folder) => files.has(folder));
  const exists = (path: string): boolean => statsOf(join(dir, path)) !== null;
  const edited = [...entries.map(({ path }) => path), ...ignored.filter((path) => !path.endsWith("/"))];
  const inIgnoredFolders = paths.filter(
    (path) => (isIgnored(ignored, path) || ignored.includes(`${path}/`)) && exists(path),
  );
  return [...new Set([...edited.filter(collides), ...inIgnoredFolders])];
}
