import { lstatSync } from "node:fs";
import { join } from "node:path";
import { appendMergeEvent } from "@ralph/core/merge-queue/queue";
import { IN_PLACE, isOwned, lanes } from "@ralph/core/state/journal";
import { markDone, tick } from "@ralph/core/state/outcomes";
import { unlessMissing } from "@ralph/core/system/errno";
import { git, splitNul, tryGit } from "@ralph/core/system/git";
import { commitWorkingTree, editTree } from "@ralph/core/system/git-snapshot";
import { listSome, oneLine } from "@ralph/core/system/text";
import type { CheckResult } from "../checks/command.ts";
import { acceptGateResults } from "../checks/gates.ts";
import { Checkout, untrackedIn } from "../git/checkout.ts";
import { resetPaths } from "../git/history.ts";
import { isAncestor, keepCommit } from "../git/refs.ts";
import { unfinishedOperation } from "../git/repair.ts";
import { differingPaths, isIgnored, readStatus } from "../git/status.ts";
import { readIfPresent } from "../guard/list-guard.ts";
import { insideRoot } from "../guard/own-files.ts";
import { appendProgress } from "../iteration/artifacts.ts";
import { findEntry, progressIn } from "../run/run.ts";
import { branchRef } from "./git-worktree.ts";
import { dropLane } from "./lifecycle.ts";
import { type MergeSite, saveMerge } from "./merge-state.ts";

/** Why the checkout cannot take the changes of `range` now, if it cannot. Nothing of the user's is ever moved. */
export async function findObstacle(
  { run, lane, checkout }: MergeSite,
  target: string,
  range: string,
): Promise<string | null> {
  const { root } = run.workspace;
  const [status, paths] = await Promise.all([readStatus(root), differingPaths(root, range)]);
  if (status.branch !== lane.worktree.target)
    return `the checkout is on ${status.branch ?? "a detached HEAD"}, not on ${lane.worktree.target}`;
  const operation = unfinishedOperation(root);
  if (operation) return `the checkout has a git ${operation} in progress`;
  const inPlace = lanes.get(run.workspace, IN_PLACE)?.work;
  if (
    inPlace &&
    (inPlace.attempt || inPlace.blocking || (inPlace.lastHead === target && target !== inPlace.baseline.head))
  ) {
    return `the checkout holds unchecked work on "${oneLine(inPlace.title, 60)}"`;
  }
  const edited = new Set(status.entries.map(({ path }) => path));
  const exists = (path: string): boolean => unlessMissing(() => lstatSync(join(root, path))) !== null;
  const inTheWay = paths
    .filter((path) => !checkout.own.has(path) || checkout.own.isNotes(path))
    .filter((path) => edited.has(path) || (isIgnored(status.ignored, path) && exists(path)));
  return inTheWay.length > 0
    ? `uncommitted changes to ${listSome(inTheWay)} are in the way; commit or move them`
    : null;
}

interface Merged {
  tree: string;
  results: CheckResult[];
  target: string;
  tip: string;
}

/** Advances the checkout and its branch to a merge whose gates have passed. */
export async function land(
  site: MergeSite,
  { tree, results, target, tip }: Merged,
): Promise<"landed" | "moved" | { obstacle: string }> {
  const { run, lane } = site;
  const { root } = run.workspace;
  const ref = `refs/heads/${lane.worktree.target}`;
  if ((await git(root, ["rev-parse", ref])) !== target) return "moved";
  const obstacle = await findObstacle(site, target, `${target}..${tree}`);
  if (obstacle) return { obstacle };

  if (results.some((result) => result.passed)) for (const task of lane.worktree.passed) task.verified = true;
  const commit = await mergeCommit(site, tree, [target, tip]);
  lane.worktree.landing = { from: target, to: commit, paths: await differingPaths(root, target, tree) };
  saveMerge(run.workspace, lane);
  // Git takes a file that was only touched for an edited one, until it has looked again.
  await tryGit(root, ["update-index", "-q", "--refresh"]);
  const files = await tryGit(root, ["read-tree", "-m", "-u", target, tree]);
  const moved =
    files.ok && !(await tryGit(root, ["update-ref", "-m", `ralph: merge ${lane.id}`, ref, commit, target])).ok;
  if (!files.ok || moved) {
    await resumeLanding(site);
    return moved ? "moved" : { obstacle: oneLine(files.stderr, 300) };
  }
  await acceptGateResults(run, results);
  await finishLanding(site, commit);
  return "landed";
}

function bookkeeping({ run, ledger }: MergeSite): string[] {
  return [ledger.read().list?.file, run.config.files.progress].flatMap(
    (file) => (file && insideRoot(run.workspace.root, file)) || [],
  );
}

/** The merge commit also holds the ticks and the progress log, where git tracks those. */
async function mergeCommit(site: MergeSite, tree: string, parents: string[]): Promise<string> {
  const { run, lane, ledger } = site;
  const { root } = run.workspace;
  const { list, entries } = ledger.read();
  const tasks = lane.worktree.passed.flatMap(({ key }) => findEntry(entries, key)?.task ?? []);
  for (const task of tasks) appendProgress(run, lane.iteration, task, `done, merged from ralph/${lane.id}`);

  const paths = bookkeeping(site);
  const tracked =
    paths.length > 0
      ? splitNul(await git(root, ["ls-tree", "-z", tree, "--", ...paths])).filter((row) => row.startsWith("100"))
      : [];
  const withTicks =
    tracked.length === 0
      ? tree
      : await editTree(root, tree, async (call) => {
          const rows = await Promise.all(
            tracked.map(async (row) => {
              const path = row.slice(row.indexOf("\t") + 1);
              const stdin =
                path === list?.file
                  ? tasks.map(({ id }) => id).reduce(tick, list).text
                  : (readIfPresent(join(root, path)) ?? "");
              return `${row.slice(0, 6)} ${await git(root, ["hash-object", "-w", "--stdin", `--path=${path}`], { stdin })}\t${path}\0`;
            }),
          );
          await call(["update-index", "-z", "--index-info"], { stdin: rows.join("") });
        });
  const subject = oneLine(lane.worktree.passed.map(({ title }) => title).join("; ") || `ralph/${lane.id}`, 100);
  // Unlike `git commit`, this command does not read the setting by itself.
  const sign = (await tryGit(root, ["config", "--bool", "commit.gpgSign"])).stdout.trim() === "true" ? ["-S"] : [];
  const parentFlags = [...new Set(parents)].flatMap((parent) => ["-p", parent]);
  return git(root, ["commit-tree", ...sign, withTicks, ...parentFlags], {
    stdin: `Merge: ${subject}\n\nRalph-Merge: ${lane.id}\n`,
  });
}

async function finishLanding(site: MergeSite, commit: string): Promise<void> {
  const { run, lane, ledger, emit } = site;
  const { workspace } = run;
  const { passed } = lane.worktree;
  await ledger.update((draft) => {
    for (const { key, verified } of passed) markDone(draft, key, { verified, commit });
  });
  await resetPaths(workspace.root, "HEAD", bookkeeping(site));
  appendMergeEvent(workspace.projectRoot, lane.id, { type: "merged", commit });
  emit({ type: "merge", id: lane.id, state: "merged", detail: commit.slice(0, 7) });
  for (const { key, verified } of passed) {
    const task = findEntry(ledger.read().entries, key)?.task;
    if (task)
      emit({
        type: "task_done",
        task: { id: task.id, title: task.title },
        verified,
        commit,
        progress: progressIn(ledger),
      });
  }

  lane.owner = lanes.get(workspace, lane.id)?.owner ?? null;
  if (!lane.worktree.servesLoop || !isOwned(lane)) return dropLane(run, lane);
  await git(lane.dir, ["symbolic-ref", "HEAD", branchRef(lane)]);
  await git(lane.dir, ["reset", "--quiet", "--hard", commit]);
  const litter = untrackedIn(await readStatus(lane.dir));
  Object.assign(lane.worktree, { passed: [], merge: null, mergeDetail: null, trying: null, landing: null, litter });
  saveMerge(workspace, lane);
}

/** Finishes a landing that was cut off after the branch had moved (true), or takes back one that had not. */
export async function resumeLanding(site: MergeSite): Promise<boolean> {
  const { run, lane } = site;
  const { root } = run.workspace;
  const { landing, target } = lane.worktree;
  if (!landing) return false;
  if (await isAncestor(root, landing.to, `refs/heads/${target}`)) {
    await finishLanding(site, landing.to);
    return true;
  }
  // These files had no edits when the landing began. One that is neither version now has been edited since.
  const onDisk = await commitWorkingTree(root, {
    message: "Saved by Ralph: a landing that was cut off",
    paths: landing.paths,
  });
  const [notOld, notNew] = [
    await differingPaths(root, "HEAD", onDisk),
    new Set(await differingPaths(root, landing.to, onDisk)),
  ];
  const isEmpty = (path: string): boolean => !unlessMissing(() => lstatSync(join(root, path)))?.size;
  const halfWritten = notOld.filter((path) => !notNew.has(path) || isEmpty(path));
  if (halfWritten.length > 0) await keepCommit(root, onDisk, "landing");
  const baseline = { head: "HEAD", content: "HEAD", branch: target, untracked: {}, ignored: [], takenMs: 0 };
  await new Checkout(root, site.checkout.own, run.copies).restoreFiles(baseline, halfWritten);
  await resetPaths(root, "HEAD", halfWritten);
  lane.worktree.landing = null;
  saveMerge(run.workspace, lane);
  return false;
}
