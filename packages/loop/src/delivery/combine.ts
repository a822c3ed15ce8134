import { deniedPaths } from "@ralph/core/permissions/permissions";
import type { Trial } from "@ralph/core/state/journal";
import type { Failure } from "@ralph/core/state/schema";
import { git } from "@ralph/core/system/git";
import { stagePaths } from "@ralph/core/system/git-snapshot";
import { listSome } from "@ralph/core/system/text";
import { runChecks } from "../checks/gates.ts";
import { inform } from "../events.ts";
import type { CheckResult } from "../exec/shell-command.ts";
import { differingPaths } from "../git/status.ts";
import { isLastOpen } from "../iteration/claim.ts";
import { passedEntries, type WorktreeSite } from "../workplace/worktree/lane.ts";
import { setUp } from "../workplace/worktree/prepare.ts";
import { type Conflict, findUnresolved } from "./conflicts.ts";
import { findDroppedWork } from "./dropped-work.ts";
import { fix, type MergeBench, type Sides } from "./fix-merge.ts";
import { startMerge } from "./git-merge.ts";

type Passed = { kind: "passed"; tree: string; results: CheckResult[]; fixed: boolean };

type Combined = Passed | { kind: "failed"; reason: string } | { kind: "cut_short" };

interface Attempt extends Sides {
  trial: Trial;
  conflicts: Conflict[];
  needsSetup: boolean;
  fixed: boolean;
}

/** Merges `target` into the lane's worktree, has it fixed if need be, and gives the tree once the gates pass on it. */
export async function combine(bench: MergeBench, trial: Trial, target: string): Promise<Combined> {
  const { run } = bench.site;
  const { conflicts, changesManifest } = await startMerge(bench.site, target);
  const attempt: Attempt = { target, tip: trial.tip, trial, conflicts, needsSetup: changesManifest, fixed: false };
  const mostTries = run.config.parallel.max_mend_attempts;
  for (let tries = 0; ; tries++) {
    const verdict = await examine(bench, attempt);
    if ("kind" in verdict) return verdict;
    if (tries >= mostTries) return { kind: "failed", reason: verdict.reason };
    attempt.fixed = true;
    trial.checked = null;
    inform(bench.site.emit, `The agent is to fix this (try ${tries + 1} of ${mostTries}): ${verdict.reason}`);
    const outcome = await fix(bench, attempt, verdict);
    if (run.control.signal.aborted) return { kind: "cut_short" };
    if (outcome !== "tried") return { kind: "failed", reason: `${verdict.reason} (not fixed: ${outcome.setback})` };
  }
}

async function examine(bench: MergeBench, attempt: Attempt): Promise<Combined | Failure> {
  const { site } = bench;
  const { dir, worktree } = site.lane;
  const { conflicts, target, trial, fixed } = attempt;
  const unresolved = await findUnresolved(dir, conflicts);
  if (unresolved) return unresolved;
  const resolved = conflicts.map(({ path }) => path);
  if (resolved.length > 0) await stagePaths((args, options) => git(dir, args, options), resolved);
  const tree = await git(dir, ["write-tree"]);
  // What an agent has fixed cannot be made again, so it counts as safe only once it is about to land.
  if (!fixed) trial.checked = { tree, head: trial.tip };

  const refusal = (await findDenied(site, target, tree)) ?? (fixed ? await findDroppedWork(site, attempt, tree) : null);
  if (refusal) return refusal;
  if (attempt.needsSetup) await setUp(site);
  const verify = new Set(passedEntries(site).flatMap(({ task }) => task.verify));
  const checks = await runChecks(bench, [...verify], { last: worktree.passed.length === 0 || isLastOpen(site, []) });
  if (checks.cutShort) return { kind: "cut_short" };
  if (checks.failure) return { ...checks.failure, reason: `on the merged result, ${checks.failure.reason}` };
  if (fixed) trial.checked = { tree, head: await git(dir, ["rev-parse", "HEAD"]) };
  return { kind: "passed", tree, results: checks.results, fixed };
}

async function findDenied({ run, lane }: WorktreeSite, target: string, tree: string): Promise<Failure | null> {
  const { permissions } = run.settings;
  if (permissions?.mode !== "block") return null;
  const paths = deniedPaths(permissions, await differingPaths(lane.dir, target, tree)).map(({ path }) => path);
  if (paths.length === 0) return null;
  return { reason: `it changes what the permissions deny: ${listSome(paths)}`, output: paths.join("\n") };
}
