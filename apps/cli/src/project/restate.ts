import { resolveWorkspace } from "@ralph/core/workspace";
import { restateProject } from "@ralph/loop";
import type { Context } from "../context.ts";

/** Tells the monitor how the projects stand that a command has worked on. */
export function restateVisited({ visited, home, env }: Context): void {
  const all = new Map(visited);
  // A command in a loop's worktree acts on the main checkout's loops.
  for (const { projectRoot } of visited.values())
    if (!all.has(projectRoot)) all.set(projectRoot, resolveWorkspace(projectRoot));
  for (const workspace of all.values()) restateProject({ workspace, home, env });
}
