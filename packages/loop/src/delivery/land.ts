import { lstatSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { appendMergeEvent } from "@ralph/core/merge-queue/queue";
import { isOwned, type PassedTask } from "@ralph/core/state/journal";
import { markDone } from "@ralph/core/state/outcomes";
import { unlessMissing } from "@ralph/core/system/errno";
import { type GitResult, tryGit } from "@ralph/core/system/git";
import { commitWorkingTree } from "@ralph/core/system/git-snapshot";
import { oneLine } from "@ralph/core/system/text";
import { acceptGateResults } from "../checks/gates.ts";
import type { CheckResult } from "../exec/shell-command.ts";
import { Checkout } from "../git/checkout.ts";
import { resetPaths } from "../git/history.ts";
import { isAncestor, keepCommit } from "../git/refs.ts";
import { clearStaleLocks, letGitFinish } from "../git/stale-locks.ts";
import { differingPaths, readStatus } from "../git/status.ts";
import { announceDone, findEntry } from "../run/run.ts";
import { saveKeepingOwner, type WorktreeSite } from "../workplace/worktree/lane.ts";
import { removeIfUnused } from "../workplace/worktree/remove.ts";
import { bookkeepingPaths, makeMergeCommit } from "./merge-commit.ts";
import { findObstacle } from "./obstacle.ts";
import { recordedState } from "./queue-entry.ts";

interface CheckedMerge {
  /** The commits that were merged. */
  target: string;
  tip: string;
  tree: string;
  results: CheckResult[];
}

/**
 * Moves files, branch and index in one git process, which goes on to the end even if Ralph is killed.
 * `git merge --ff-only` would refuse over an edited task list. Git takes a file that was only touched for
 * an edited one until it has looked again, hence the refresh.
 */
const ADVANCE = `!advance() {
  ref=$1 from=$2 tree=$3 to=$4 why=$5; shift 5
  git update-index -q --refresh
  git read-tree -m -u "$from" "$tree" && git update-ref -m "$why" "$ref" "$to" "$from" &&
    { [ $# = 0 ] || git --literal-pathspecs reset -q "$to" -- "$@"; }
}; advance`;

/** An editor's git holds the index for a moment now and then. */
const LOCKED_INDEX_TRIES = 10;

/** Advances the checkout and its branch to a merge whose gates have passed, unless the branch has moved since. */
export async function land(
  site: WorktreeSite,
  { target, tip, tree, results }: CheckedMerge,
): Promise<"landed" | "moved" | { obstacle: string }> {
  const { run, lane } = site;
  const { root } = run.workspace;
  const { worktree } = lane;
  const [status, paths] = await Promise.all([readStatus(root), differingPaths(root, target, tree)]);
  if (status.branch === worktree.target && status.head !== target) return "moved";
  const obstacle = findObstacle(site, status, paths);
  if (obstacle) return { obstacle };

  if (results.some((result) => result.passed)) for (const task of worktree.passed) task.verified = true;
  const bookkeeping = bookkeepingPaths(site, status);
  const mergedByHand = paths.length === 0 && worktree.passed.length === 0 && (await isAncestor(root, tip, target));
  const commit = mergedByHand ? target : await makeMergeCommit(site, { tree, parents: [target, tip], bookkeeping });
  worktree.landing = { commit, paths };
  saveKeepingOwner(run.workspace, lane);

  const args = [`refs/heads/${worktree.target}`, target, tree, commit, `ralph: merge ${lane.id}`];
  const advanced = await advance(root, [...args, ...(mergedByHand ? [] : bookkeeping)]);
  if (advanced.ok) await finishLanding(site, commit);
  else if (!(await resumeLanding(site)))
    return { obstacle: `git could not update the checkout: ${oneLine(advanced.stderr, 300)}` };
  await acceptGateResults(run, results);
  return "landed";
}

async function advance(root: string, args: readonly string[]): Promise<GitResult> {
  for (let tries = 1; ; tries++) {
    const result = await tryGit(root, ["-c", `alias.ralph-advance=${ADVANCE}`, "ralph-advance", ...args]);
    if (!result.stderr.includes("index.lock") || result.ok || tries === LOCKED_INDEX_TRIES) return result;
    await sleep(100);
  }
}

/** Books a merge that the branch now has. Every step may be repeated after a crash. */
async function finishLanding(site: WorktreeSite, commit: string): Promise<void> {
  const { run, lane, ledger } = site;
  const { workspace } = run;
  const { worktree } = lane;
  const { passed } = worktree;
  await ledger.update((draft) => {
    for (const { key, verified } of passed) markDone(draft, key, { verified, commit });
  });
  if (recordedState(workspace, lane.id) !== "merged") {
    appendMergeEvent(workspace.projectRoot, lane.id, { type: "merged", commit });
  }
  if (worktree.trial) worktree.trial.landed = commit;
  Object.assign(worktree, { passed: [], merge: null, mergeDetail: null, landing: null });
  saveKeepingOwner(workspace, lane);
  tellMerged(site, commit, passed);
  // An owner goes on in its worktree or removes it, and the next merge need not wait for that.
  if (!isOwned(lane)) await removeIfUnused(site);
}

export function tellMerged({ lane, ledger, emit }: WorktreeSite, commit: string, passed: readonly PassedTask[]): void {
  emit({ type: "merge", id: lane.id, state: "merged", detail: commit.slice(0, 7) });
  const { entries } = ledger.read();
  for (const { task, record } of passed.flatMap(({ key }) => findEntry(entries, key) ?? [])) {
    announceDone({ emit, ledger }, task, record.verified ?? false, commit);
  }
}

/** Finishes a landing that was cut off after the branch had moved (true), or takes back one that had not. */
export async function resumeLanding(site: WorktreeSite): Promise<boolean> {
  const { run, lane } = site;
  const { root, projectRoot } = run.workspace;
  const { landing, target } = lane.worktree;
  if (!landing) return false;
  await letGitFinish(root);
  await clearStaleLocks(root, projectRoot);
  if (await isAncestor(root, landing.commit, `refs/heads/${target}`)) {
    await resetPaths(root, "HEAD", bookkeepingPaths(site, await readStatus(root)));
    await finishLanding(site, landing.commit);
    return true;
  }
  await takeBack(site, landing.commit, landing.paths);
  lane.worktree.landing = null;
  saveKeepingOwner(run.workspace, lane);
  return false;
}

/** `paths` had no edits when the landing began. One that is neither version now, nor empty, has been edited since. */
async function takeBack(
  { run, lane, checkout }: WorktreeSite,
  commit: string,
  paths: readonly string[],
): Promise<void> {
  const { root } = run.workspace;
  const onDisk = await commitWorkingTree(root, { message: "Saved by Ralph: a landing that was cut off", paths });
  const [changed, unlikeMerge] = await Promise.all([
    differingPaths(root, "HEAD", onDisk),
    differingPaths(root, commit, onDisk).then((found) => new Set(found)),
  ]);
  const isEmpty = (path: string): boolean => !unlessMissing(() => lstatSync(join(root, path)))?.size;
  const written = changed.filter((path) => !unlikeMerge.has(path) || isEmpty(path));
  if (written.length > 0) await keepCommit(root, onDisk, "landing");
  const head = {
    head: "HEAD",
    content: "HEAD",
    branch: lane.worktree.target,
    untracked: {},
    ignored: [],
    nested: [],
    takenMs: 0,
  };
  await new Checkout(root, checkout.own, run.copies).restoreFiles(head, written);
  await resetPaths(root, "HEAD", written);
}
