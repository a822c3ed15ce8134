import { RalphError } from "@ralph/core/errors";
import { passedKeys } from "@ralph/core/state/lane";
import type { Failure } from "@ralph/core/state/schema";
import { git } from "@ralph/core/system/git";
import { joinNul, STAGE } from "@ralph/core/system/git-snapshot";
import { orRalphError } from "@ralph/core/system/problems";
import type { Account, Agents } from "../agent/agents.ts";
import type { ExecContext } from "../exec/executor.ts";
import { resetPaths } from "../git/history.ts";
import { commitOf, isAncestor } from "../git/refs.ts";
import { differingPaths, readStatus, untrackedIn } from "../git/status.ts";
import { relinkWorktree } from "../git/worktree.ts";
import { mergePrompt } from "../prompt/merge-prompt.ts";
import { findEntries } from "../tasks/entries.ts";
import type { OpenWorktree } from "../workplace/worktree.ts";
import { type Sides, takeOwnFiles } from "./git-merge.ts";

/** Gives an agent one try at the merged worktree, and stages what it changed. Null where the run ends first. */
export async function fixMerge(
  place: OpenWorktree,
  agents: Agents,
  { target, tip, failure, account }: Sides & { failure: Failure; account: Account },
  context: ExecContext,
): Promise<{ report: string } | { setback: string } | null> {
  const { workspace, lane, checkout, ledger } = place;
  const { dir, worktree } = lane;
  const pool = orRalphError(() => agents.pool);
  if (pool instanceof RalphError) return { setback: pool.message };
  const litter = untrackedIn(await readStatus(dir));
  const tasks = findEntries(ledger, passedKeys(lane)).map(({ task }) => task);
  const prompt = mergePrompt(place, { tasks, request: worktree.prompt, target: worktree.target, failure });
  const reply = await agents.ask({ role: "merge", prompt, account }, context);
  if (!reply) return null;

  relinkWorktree(workspace.root, dir);
  // An agent that aborts the merge, or resets to one side, leaves a tree that must never land.
  const hasTarget = (await commitOf(dir, "MERGE_HEAD")) === target || (await isAncestor(dir, target, "HEAD"));
  if (!hasTarget || !(await isAncestor(dir, tip, "HEAD"))) return { setback: "the agent gave the merge up" };

  const isWork = (path: string): boolean => !checkout.own.has(path) && !litter.includes(path);
  const { entries } = await readStatus(dir);
  const changed = entries.filter(({ path, kind }) => kind !== "unmerged" && isWork(path)).map(({ path }) => path);
  await git(dir, STAGE, { stdin: joinNul(changed) });
  await resetPaths(dir, target, litter);
  await takeOwnFiles(place, target, await differingPaths(dir, target));
  return { report: reply.finalText };
}
