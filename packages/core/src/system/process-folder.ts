// The folder in which each process that runs a loop in a project keeps an owner file.
import { join } from "node:path";
import { commonGitDir } from "./git-dirs.ts";

export interface Checkout {
  root: string;
  gitDir: string | null;
}

/** All of a repository's checkouts share it, and neither `git clean` nor `rm -rf .ralph` reaches it. */
export function processFolder({ root, gitDir }: Checkout): string {
  return join(gitDir ? join(commonGitDir(gitDir), "ralph") : join(root, ".ralph", "live"), "processes");
}

const seen = new Map<string, Checkout>();

/**
 * A record cannot say where its owner's file is, because a container may have the project at another path.
 * So the file is looked for in the projects that this process has opened, from one of which the record came.
 */
export const rememberCheckout = (checkout: Checkout): void => void seen.set(checkout.root, checkout);

export const knownCheckouts = (): Checkout[] => [...seen.values()];

export const knownProcessFolders = (): string[] => [...new Set(knownCheckouts().map(processFolder))];
