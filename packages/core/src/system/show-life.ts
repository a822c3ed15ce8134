// Keeps a project's process folder: this process's owner file, and the removal of those that others have left.
import { existsSync, mkdirSync, renameSync, rmSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { namesIn } from "./files.ts";
import { createOwnerFile, newOwnerName, reusePipe } from "./owner-file.ts";
import { type Checkout, processFolder } from "./process-folder.ts";
import { type Life, lifeOfOwner, ownIdentity } from "./process-identity.ts";
import { scratchPath } from "./scratch.ts";

/** By folder. */
const ownFiles = new Map<string, string>();

/** Lets other pid namespaces tell that this process lives, until it ends. A second call puts a deleted file back. */
export function showLife(checkout: Checkout): void {
  const folder = processFolder(checkout);
  if (existsSync(ownFiles.get(folder) ?? "")) return;
  if (ownFiles.size === 0) process.once("exit", removeOwnFiles);
  mkdirSync(folder, { recursive: true });
  const path = join(folder, newOwnerName(ownIdentity(), folder));
  // Made outside the folder, where a pipe that is not held yet would be removed as a dead process's.
  const staging = scratchPath(folder);
  createOwnerFile(staging, { newPipe: true });
  renameSync(staging, path);
  reusePipe(path);
  ownFiles.set(folder, path);
}

function removeOwnFiles(): void {
  for (const path of ownFiles.values()) {
    try {
      rmSync(path, { force: true });
    } catch {
      // The pipe closes all the same, and the exit code must stay the run's.
    }
  }
}

const pathsIn = (folder: string): string[] => namesIn(folder).map((name) => join(folder, name));

function removeOwners(folder: string, life: Life): void {
  for (const path of pathsIn(folder)) if (lifeOfOwner(path) === life) rmSync(path, { force: true });
}

export const removeDeadProcesses = (checkout: Checkout): void => removeOwners(processFolder(checkout), "dead");

/** On the user's word that they have ended: every process whose life cannot be told is dead from here on, and its locks free. */
export function forgetUnknownProcesses(checkout: Checkout): void {
  const folder = processFolder(checkout);
  // Without the folder, nothing can be told of anyone.
  if (existsSync(join(checkout.root, ".ralph"))) mkdirSync(folder, { recursive: true });
  const store = dirname(folder);
  const worktreeStores = pathsIn(join(dirname(store), "worktrees")).map((gitDir) => join(gitDir, basename(store)));
  const locks = [store, ...worktreeStores, join(checkout.root, ".ralph")]
    .flatMap(pathsIn)
    .filter((path) => path.endsWith(".lockdir"));
  for (const owners of [...locks, folder]) removeOwners(owners, "unknown");
}
