import { RalphError } from "@ralph/core/errors";
import { addCost, type Failure } from "@ralph/core/state/schema";
import { git } from "@ralph/core/system/git";
import { stagePaths } from "@ralph/core/system/git-snapshot";
import { consult } from "../agent/consult.ts";
import { type Tab, withTab } from "../agent/spending.ts";
import type { Bench } from "../exec/shell-command.ts";
import { untrackedIn } from "../git/checkout.ts";
import { resetPaths } from "../git/history.ts";
import { commitOf, isAncestor } from "../git/refs.ts";
import { differingPaths, readStatus } from "../git/status.ts";
import { relinkWorktree } from "../git/worktree.ts";
import { mergePrompt } from "../prompt/merge-prompt.ts";
import { findEntry, type Run } from "../run/run.ts";
import { envOf } from "../run/site.ts";
import { passedEntries, type WorktreeSite } from "../workplace/worktree/lane.ts";
import { takeOwnFiles } from "./git-merge.ts";

export type MergeBench = Bench & { site: WorktreeSite };

/** The two commits that are being merged. */
export interface Sides {
  target: string;
  tip: string;
}

/** Gives an agent one try at the merged worktree, and stages what it changed. Else gives why there was no try. */
export async function fix(bench: MergeBench, sides: Sides, failure: Failure): Promise<"tried" | { setback: string }> {
  const { site } = bench;
  const { run, lane, checkout } = site;
  const { dir } = lane;
  const missing = missingAgent(run);
  if (missing) return { setback: missing };
  const litter = untrackedIn(await readStatus(dir));
  if (!(await callFixer(bench, failure))) return { setback: run.ending?.message || "the run was stopped" };
  relinkWorktree(run.workspace.root, dir);
  if (!(await holdsBothSides(dir, sides))) return { setback: "the agent gave the merge up" };

  const isWork = (path: string): boolean => !checkout.own.has(path) && !litter.includes(path);
  const { entries } = await readStatus(dir);
  const changed = entries.filter(({ path, kind }) => kind !== "unmerged" && isWork(path)).map(({ path }) => path);
  await stagePaths((args, options) => git(dir, args, options), changed);
  await resetPaths(dir, sides.target, litter);
  await takeOwnFiles(site, sides.target, await differingPaths(dir, sides.target));
  return "tried";
}

/** Merging by command needs no agent until there is something to fix. */
function missingAgent(run: Run): string | null {
  try {
    void run.agents;
    return null;
  } catch (error) {
    if (error instanceof RalphError) return error.message;
    throw error;
  }
}

/** False where the run ended before an agent had its say. The cost goes to the lane's first task. */
async function callFixer({ site, recorder }: MergeBench, failure: Failure): Promise<boolean> {
  const { run, lane, ledger } = site;
  const entries = passedEntries(site);
  const tasks = entries.map(({ task }) => task);
  const tab: Tab = { costUsd: null, tokens: 0 };
  const prompt = mergePrompt(run, { tasks, request: lane.worktree.prompt, target: lane.worktree.target, failure });
  const env = envOf(site, tasks[0] ?? null, lane.iteration);
  const result = await consult(site, { role: "merge", prompt, env, recorder, tab });
  await ledger.update((draft) => {
    draft.spent = withTab(draft.spent, tab);
    const record = findEntry(draft.entries, entries[0]?.record.key)?.record;
    if (record) record.cost_usd = addCost(record.cost_usd, tab.costUsd);
  });
  return result !== null;
}

/** An agent that aborts the merge, or resets to one side, leaves a tree that must never land. */
async function holdsBothSides(dir: string, { target, tip }: Sides): Promise<boolean> {
  const hasTarget = (await commitOf(dir, "MERGE_HEAD")) === target || (await isAncestor(dir, target, "HEAD"));
  return hasTarget && isAncestor(dir, tip, "HEAD");
}
