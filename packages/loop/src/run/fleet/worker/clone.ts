import { cpSync, existsSync, mkdirSync, rmSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { shortHash } from "@ralph/core/state/entries";
import { lanes } from "@ralph/core/state/journal";
import { git } from "@ralph/core/system/git";
import { makeWritable } from "@ralph/core/system/remove-folder";
import type { Workspace } from "@ralph/core/workspace";
import { safeName } from "../../../git/refs.ts";
import { writeFiles } from "../parcels.ts";
import type { Brief } from "../protocol.ts";

/** The host and the path, whichever way git reaches them. */
function placeOf(url: string): string {
  const bare = url.replace(/^file:\/\//, "").replace(/^(?:\w+:\/\/)?(?:[^/]*@)?([^/:]+)(?::\d+(?=\/))?[:/]\/?/, "$1/");
  return bare.replace(/(?:\/?\.git)?\/*$/, "").toLowerCase();
}

export const isSameRepository = (a: string, b: string): boolean => placeOf(a) === placeOf(b);

/** Where a slot keeps its clone, under the project's own name. */
export function cloneFolder(slotFolder: string, url: string): string {
  return join(slotFolder, shortHash(url).slice(0, 8), safeName(basename(placeOf(url))));
}

/** Starts from an empty repository, unless the clone was released. A killed worker's is made anew: its work was pushed. */
export async function takeClone(root: string, url: string): Promise<void> {
  if (existsSync(cleanMark(root))) return rmSync(cleanMark(root));
  makeWritable(root, { recursive: true });
  rmSync(root, { recursive: true, force: true });
  mkdirSync(root, { recursive: true });
  await git(root, ["init", "--quiet", "--template="]);
  // Submodules may be named by a path from it.
  await git(root, ["config", "--end-of-options", "remote.origin.url", url]);
}

/** The next run may use the clone as it is, unless a task was left in it. */
export function releaseClone(workspace: Workspace): void {
  if (lanes.all(workspace).length === 0) writeFileSync(cleanMark(workspace.root), "");
}

const cleanMark = (root: string): string => join(root, ".git", "ralph-clean");

/** Makes the clone what the run's checkout was when it wrote the brief. */
export async function checkOutBrief(root: string, { branch, base, files }: Brief): Promise<void> {
  await git(root, ["-c", "core.hooksPath=/dev/null", "checkout", "--quiet", "--force", "-B", branch, base], {
    needsKeys: true,
  });
  if (existsSync(join(root, ".gitmodules")))
    await git(root, ["submodule", "--quiet", "update", "--init", "--recursive"], { needsKeys: true });
  writeFiles(root, files);
}

/** For a new run: drops what the last one left, and brings in the files that the machine's owner keeps for the project. */
export async function resetClone(root: string, { committer }: Brief, localFiles: string): Promise<void> {
  await git(root, ["clean", "--quiet", "-ffdx", "--exclude=/.ralph/logs"]);
  for (const [key, value] of Object.entries(committer))
    await git(root, ["config", "--end-of-options", `user.${key}`, value]);
  if (existsSync(localFiles)) cpSync(localFiles, root, { recursive: true });
}
