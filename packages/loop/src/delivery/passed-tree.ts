// A lane remembers the last tree on which its checks passed, so that the queue need not run them on it again.

import { RalphError } from "@ralph/core/errors";
import type { CommandResult } from "../exec/shell-command.ts";
import { differingPaths } from "../git/status.ts";
import type { OpenWorktree } from "../workplace/worktree.ts";

/** `tree` may also be a commit. */
export function notePassed({ lane, config }: OpenWorktree, tree: string, results: readonly CommandResult[]): void {
  // Without this setting, nothing ties a result to the files that are committed.
  if (!config.proof.same_tree) return;
  const commands = results.flatMap(({ kind, command, passed, tests }) =>
    passed && kind !== "setup" ? { kind, command, tests } : [],
  );
  lane.note({ lastPass: { tree, commands } });
}

/** The results of these commands on `tree`, where all of them have passed on it. */
export async function recallPassed(
  { workspace, lane, checkout: { own } }: OpenWorktree,
  tree: string,
  commands: readonly string[],
): Promise<CommandResult[] | null> {
  if (commands.length === 0) return [];
  const { lastPass } = lane.worktree;
  const known = lastPass?.commands.filter(({ command }) => commands.includes(command)) ?? [];
  if (!lastPass || !commands.every((wanted) => known.some(({ command }) => command === wanted))) return null;
  const differing = await differingPaths(workspace.root, lastPass.tree, tree).catch((error: unknown) => {
    // Git may have collected a tree that no commit holds.
    if (error instanceof RalphError) return null;
    throw error;
  });
  // Every merge commit takes these from the checkout, after its checks.
  if (!differing?.every((path) => own.isBookkeeping(path) || own.isNotes(path))) return null;
  const outcome = { binding: true, passed: true, cutShort: false, unstartable: false, output: "" };
  return known.map((result) => ({ ...result, ...outcome }));
}
