import { existsSync, realpathSync } from "node:fs";
import { dirname, join } from "node:path";
import { gitDirAt, mainCheckout } from "./system/git-dirs.ts";

/** Where a project's work happens, and where its shared state lives. */
export interface Workspace {
  /** The top of the checkout that holds the starting folder; outside git, that folder itself. */
  root: string;
  /** The main checkout, which owns loops, merge queue, events and memories. Differs from `root` in a linked worktree. */
  projectRoot: string;
  /** This checkout's git directory, or null outside git. */
  gitDir: string | null;
  /** `.ralph` folders between the starting folder and `root`. Ralph does not use them. */
  passedOver: string[];
}

/** Finds the project that `startDir` belongs to. It reads a few files and starts no process. */
export function resolveWorkspace(startDir: string): Workspace {
  const start = realpathSync(startDir);
  const passedOver: string[] = [];
  for (let dir = start; ; dir = dirname(dir)) {
    const gitDir = gitDirAt(dir);
    if (gitDir) return { root: dir, projectRoot: mainCheckout(gitDir) ?? dir, gitDir, passedOver };
    if (existsSync(join(dir, ".ralph"))) passedOver.push(join(dir, ".ralph"));
    if (dir === dirname(dir)) return { root: start, projectRoot: start, gitDir: null, passedOver: [] };
  }
}
