import { RalphError } from "@ralph/core/errors";
import { loopBranch } from "@ralph/core/loops/checkouts";
import { git } from "@ralph/core/system/git";
import { editTree, stagePaths } from "@ralph/core/system/git-snapshot";
import { CommitStyle } from "../git/commit-style.ts";
import { signingFlags } from "../git/history.ts";
import { unfinishedOperation } from "../git/repair.ts";
import { readStatus, type StatusEntry } from "../git/status.ts";
import { setAside } from "../workplace/set-aside.ts";
import { saveLeftovers } from "../workplace/worktree/leftovers.ts";
import { isSetupFile } from "../workplace/worktree/prepare.ts";
import { withdrawCopies } from "../workplace/worktree/shared-files.ts";
import type { OpenWorktree } from "../workplace/worktree.ts";

/** Leaves the worktree clean, with all that is to be merged committed on its branch. Gives that commit. */
export async function settleBranch(place: OpenWorktree): Promise<string> {
  const { lane } = place;
  await withdrawCopies(place);
  // A half-done task must not ride along with finished ones. Alone, it is what the user asked to have merged.
  if (lane.work && lane.worktree.passed.length > 0) await setAside(place, lane.work, null);
  else if (lane.work) lane.finishTask();
  return commitLooseEnds(place);
}

/** Commits what a person or a stopped agent left in the worktree. */
async function commitLooseEnds(place: OpenWorktree): Promise<string> {
  const { lane, checkout } = place;
  const { head, branch, entries } = await readStatus(lane.dir);
  const operation = unfinishedOperation(lane.dir) ?? (entries.some(({ kind }) => kind === "unmerged") && "conflict");
  if (operation || !head || branch !== loopBranch(lane.id)) {
    const trouble = operation ? `has an unfinished git ${operation}` : `is not on the branch ${loopBranch(lane.id)}`;
    throw new RalphError(`its worktree ${lane.dir} ${trouble}`, { hint: "Put that right in the worktree." });
  }

  const litter = new Set(lane.worktree.litter);
  const isLoose = ({ path, kind }: StatusEntry): boolean =>
    !isSetupFile(lane, path) && !(kind === "untracked" && (litter.has(path) || checkout.own.has(path)));
  const loose = entries.filter(isLoose).map(({ path }) => path);
  const ownFiles = loose.filter(checkout.own.has);
  if (ownFiles.length > 0) await saveLeftovers(place, ownFiles);
  const paths = loose.filter((path) => !checkout.own.has(path));
  const tip = paths.length > 0 ? await commitAsUser(lane.dir, paths) : head;
  if (tip !== head || entries.some(({ kind }) => kind !== "untracked")) {
    await git(lane.dir, ["reset", "--quiet", "--hard", tip]);
  }
  return tip;
}

/** It becomes part of the project's history, so it is made like any other commit there. */
async function commitAsUser(dir: string, paths: readonly string[]): Promise<string> {
  const tree = await editTree(dir, "HEAD", (call) => stagePaths(call, paths));
  const { subjects } = await new CommitStyle(dir).propose({
    id: "",
    title: "Keep what was left uncommitted in the worktree",
  });
  return git(dir, ["commit-tree", tree, "-p", "HEAD", ...(await signingFlags(dir))], { stdin: subjects[0] });
}
