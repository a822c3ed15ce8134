import type { Baseline } from "@ralph/core/state/journal";
import { git } from "@ralph/core/system/git";
import { commitWorkingTree } from "@ralph/core/system/git-snapshot";
import type { Checkout } from "./checkout.ts";
import { lastPushed, resetPaths } from "./history.ts";
import { commitOf, saveWork } from "./refs.ts";
import { differingPaths } from "./status.ts";

/**
 * Moves everything since the baseline, commits included, to `branch`, and gives the files. Safe to
 * repeat after a crash. The branch is made only if there is something to put on it.
 */
export async function setAside(
  checkout: Checkout,
  baseline: Baseline,
  branch: string,
  title: string,
): Promise<string[]> {
  const { dir } = checkout;
  const { head, changes } = await checkout.survey(baseline);
  if (changes.length === 0 && head === baseline.head) return [];
  if (await commitOf(dir, `refs/heads/${branch}`)) {
    await saveWork(dir, changes, "blocked");
  } else {
    const commit = await commitWorkingTree(dir, { message: `Unfinished: ${title}`, paths: changes });
    await git(dir, ["update-ref", `refs/heads/${branch}`, commit, ""]);
  }
  await returnTo(checkout, baseline, changes, title);
  return changes;
}

/** Undoes `changes` and the commits since the baseline. Ralph's own files stay as they are on disk. */
export async function returnTo(
  checkout: Checkout,
  baseline: Baseline,
  changes: string[],
  title: string,
): Promise<void> {
  const { dir } = checkout;
  const pushed = await lastPushed(dir, baseline.head);
  await git(dir, ["reset", "--quiet", "--mixed", pushed]);
  await checkout.restoreFiles(baseline, changes);
  checkout.restoreVanished(baseline);
  const toRevert = pushed === baseline.head ? [] : await differingPaths(dir, baseline.head, pushed);
  if (toRevert.length === 0) return;
  await resetPaths(dir, baseline.head, toRevert);
  const message = `Revert unfinished work: ${title}\n\nIts commits were already pushed, so they are undone rather than removed.\n`;
  await git(dir, ["commit", "--quiet", "--no-verify", "--file=-"], { stdin: message });
}
