import { RalphError } from "@ralph/core/errors";
import type { Entry } from "@ralph/core/state/entries";
import { git, splitNul, tryGit } from "@ralph/core/system/git";
import { editTree, type GitCall, joinNul } from "@ralph/core/system/git-snapshot";
import { withScratchFolder } from "@ralph/core/system/scratch";
import { listSome, shellQuote } from "@ralph/core/system/text";
import type { Checkout } from "../../git/checkout.ts";
import { PATHS_ON_STDIN } from "../../git/history.ts";
import { commitOf } from "../../git/refs.ts";
import { differingPaths } from "../../git/status.ts";

/** The branch with a task's set-aside work: the one on record, else the newest that bears its title. */
export async function findSavedBranch(dir: string, { task, record }: Entry): Promise<string | null> {
  const recorded = record.blocked?.branch;
  if (recorded && (await commitOf(dir, `refs/heads/${recorded}`))) return recorded;
  const newestFirst = ["for-each-ref", "--sort=-version:refname", "--sort=-committerdate", "refs/heads/ralph/blocked/"];
  const { stdout } = await tryGit(dir, [...newestFirst, "--format=%(refname:lstrip=2)%00%(subject)"]);
  const branches = stdout.split("\n").map((line) => line.split("\0"));
  return branches.find(([, subject]) => subject === `Unfinished: ${task.title}`)?.[0] ?? null;
}

/** The tree that the commit `onto` becomes with the branch's work in it. No file changes. Throws on a conflict. */
export async function mergeSavedWork({ dir, own }: Checkout, branch: string, onto: string): Promise<string> {
  const tip = `refs/heads/${branch}`;
  const base = await startOfWork(dir, tip);
  // The agent's own commits may hold its tick, or edits to Ralph's settings.
  const ownPaths = (await differingPaths(dir, base, tip)).filter(own.has);
  const work = await editTree(dir, tip, async (call) => {
    if (ownPaths.length > 0) await call(["reset", "-q", base, ...PATHS_ON_STDIN], { stdin: joinNul(ownPaths) });
  });
  const merge = (call: GitCall, scratch: string): Promise<unknown> =>
    call([`--work-tree=${scratch}`, "merge-recursive", base, "--", onto, work]).catch(async (error) => {
      const stages = splitNul(await call(["ls-files", "--unmerged", "-z"]));
      const conflicts = [...new Set(stages.map((line) => line.slice(line.indexOf("\t") + 1)))];
      if (conflicts.length === 0) throw error;
      throw new RalphError(`The work on ${branch} conflicts with later changes to ${listSome(conflicts, 20)}.`, {
        hint: `Nothing was changed. Leave out --restore to start the task afresh, or merge by hand: git merge ${shellQuote(branch)}`,
      });
    });
  return withScratchFolder((scratch) => editTree(dir, onto, (call) => merge(call, scratch)));
}

/** Where the branch left HEAD. Pushed commits were reverted, not removed, so there the revert shows the start. */
async function startOfWork(dir: string, tip: string): Promise<string> {
  const fork = await git(dir, ["merge-base", "HEAD", tip]);
  const reverts = await git(dir, ["rev-list", "--parents", "--grep=^Revert unfinished work: ", `${fork}..HEAD`]);
  const revert = reverts.split("\n").find((line) => line.endsWith(` ${fork}`));
  return revert?.split(" ")[0] ?? fork;
}
