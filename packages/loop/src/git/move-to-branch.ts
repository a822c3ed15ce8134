import type { Baseline } from "@ralph/core/state/lane";
import { git } from "@ralph/core/system/git";
import { commitWorkingTree } from "@ralph/core/system/git-snapshot";
import { listSome } from "@ralph/core/system/text";
import type { Checkout } from "./checkout.ts";
import {
  AS_RALPH,
  fetchedCommits,
  lastFixed,
  pathsTouchedBy,
  peoplesCommits,
  resetPaths,
  signOutside,
} from "./history.ts";
import { setAsideNested } from "./nested.ts";
import { commitOf, saveWork } from "./refs.ts";
import { differingPaths } from "./status.ts";

/**
 * Moves everything since the baseline, commits included, to `branch`, and gives the files and notes for the user. Safe to
 * repeat after a crash. The branch is made only if there is something to put on it.
 */
export async function moveToBranch(
  checkout: Checkout,
  baseline: Baseline,
  branch: string,
  title: string,
): Promise<{ files: string[]; notes: string[] }> {
  const { dir } = checkout;
  const survey = await checkout.survey(baseline);
  const { head, changes } = survey;
  if (changes.length === 0 && head === baseline.head)
    return { files: [], notes: await setAsideNested(checkout, baseline, survey) };
  if (await commitOf(dir, `refs/heads/${branch}`)) {
    await saveWork(dir, changes, "blocked");
  } else {
    const commit = await commitWorkingTree(dir, { message: `Unfinished: ${title}`, paths: changes });
    await git(dir, ["update-ref", `refs/heads/${branch}`, commit, ""]);
  }
  const notes = await setAsideNested(checkout, baseline, survey);
  const shared = await returnTo(checkout, baseline, changes, title);
  if (shared.length > 0)
    notes.push(`Other people's commits changed ${listSome(shared)} meanwhile, so that stays as they left it.`);
  return { files: changes, notes };
}

/**
 * Undoes `changes` and the commits since the baseline. Ralph's own files stay as they are on disk.
 * Gives the files that other people's commits changed, which are not undone.
 */
async function returnTo(checkout: Checkout, baseline: Baseline, changes: string[], title: string): Promise<string[]> {
  const { dir } = checkout;
  const fixed = await lastFixed(dir, baseline);
  const others = [...(await fetchedCommits(dir, baseline.head)), ...(await peoplesCommits(dir, baseline))];
  const theirs = new Set(
    others.length > 0 ? await pathsTouchedBy(dir, ["--no-walk", "--diff-merges=first-parent", ...others]) : [],
  );
  const shared = changes.filter((path) => theirs.has(path));
  const isOurs = (path: string): boolean => !theirs.has(path);
  await git(dir, ["reset", "--quiet", "--mixed", fixed]);
  await checkout.restoreFiles(baseline, changes.filter(isOurs));
  await checkout.restoreFiles({ ...baseline, content: fixed }, shared);
  checkout.restoreVanished(baseline);
  const toRevert = fixed === baseline.head ? [] : (await differingPaths(dir, baseline.head, fixed)).filter(isOurs);
  if (toRevert.length === 0) return shared;
  await resetPaths(dir, baseline.head, toRevert);
  const message = `Revert unfinished work: ${title}\n\nIts commits were already pushed or built on, so they are undone rather than removed.\n`;
  await git(dir, ["commit", "--quiet", "--no-verify", "--file=-"], { stdin: message, env: AS_RALPH });
  await signOutside(dir, baseline);
  return shared;
}
