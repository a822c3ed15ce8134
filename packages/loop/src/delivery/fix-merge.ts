import { RalphError } from "@ralph/core/errors";
import { passedKeys } from "@ralph/core/state/lane";
import type { Failure } from "@ralph/core/state/schema";
import { git } from "@ralph/core/system/git";
import { joinNul, STAGE } from "@ralph/core/system/git-snapshot";
import { orRalphError } from "@ralph/core/system/problems";
import type { Task } from "@ralph/core/task-list/task";
import type { Account, Agents } from "../agent/agents.ts";
import type { ExecContext } from "../exec/executor.ts";
import { resetPaths } from "../git/history.ts";
import { commitOf, isAncestor } from "../git/refs.ts";
import { differingPaths, pathsOfKind, readStatus, untrackedIn } from "../git/status.ts";
import { relinkWorktree } from "../git/worktree.ts";
import { mergePrompt } from "../prompt/merge-prompt.ts";
import { questionIn } from "../prompt/signals.ts";
import { findEntries } from "../tasks/entries.ts";
import type { OpenWorktree } from "../workplace/worktree.ts";
import { type Sides, takeOwnFiles } from "./git-merge.ts";

/** Gives an agent one try at the merged worktree, and stages what it changed. Null where the run ends first. */
export async function fixMerge(
  place: OpenWorktree,
  agents: Agents,
  { target, tip, about, failure, account }: Sides & { failure: Failure; account: Account },
  context: ExecContext,
): Promise<{ report: string } | { setback: string } | null> {
  const { workspace, lane, checkout, ledger } = place;
  const { dir, worktree } = lane;
  const pool = orRalphError(() => agents.pool);
  if (pool instanceof RalphError) return { setback: pool.message };
  const litter = untrackedIn(await readStatus(dir));
  const tasks = findEntries(ledger, about?.keys ?? passedKeys(lane)).map(({ task }) => task);
  const others = await workOnTarget(place, { target, tip });
  const prompt = mergePrompt(place, {
    tasks,
    request: worktree.prompt,
    target: about?.target ?? worktree.target,
    failure,
    others,
  });
  const reply = await agents.ask({ role: "merge", prompt, account }, context);
  if (!reply) return null;

  relinkWorktree(workspace.root, dir);
  const question = questionIn(reply.finalText);
  if (question) return { setback: `the agent asks: ${question}` };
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

const MOST_OTHERS = 10;

/** What the target has gained meanwhile: tasks, or else commits' subjects. In a conflict, only those that are party to it. */
async function workOnTarget(
  { lane: { dir }, ledger }: OpenWorktree,
  { target, tip }: Sides,
): Promise<(Task | string)[]> {
  const conflicts = pathsOfKind(await readStatus(dir), "unmerged");
  // Given the paths, git would pass over the merge commits, which are the tasks'.
  const log = ["log", "-z", "--first-parent", "--name-only", "--no-show-signature", "--format=%x01%H%x00%s"];
  const commits = (await git(dir, [...log, "--diff-merges=first-parent", `${tip}..${target}`])).split("\x01").slice(1);
  return commits
    .map((entry) => entry.split(/\0\n?/))
    .filter(([, , ...paths]) => conflicts.length === 0 || paths.some((path) => conflicts.includes(path)))
    .slice(0, MOST_OTHERS)
    .flatMap(([commit = "", subject]): (Task | string)[] => {
      const tasks = ledger.read().entries.flatMap(({ task, record }) => (record.commit === commit ? task : []));
      return tasks.length > 0 ? tasks : [`Commit ${commit.slice(0, 7)}: ${subject}`];
    });
}
