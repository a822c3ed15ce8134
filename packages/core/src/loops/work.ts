// Where a worktree loop's work is, by git's word and never by the registry's.
import { RalphError } from "../errors.ts";
import { git } from "../system/git.ts";
import { commitWorkingTree } from "../system/git-snapshot.ts";
import { branchTip, refTip } from "./branch.ts";
import { checkoutOf, listWorktrees, loopBranch } from "./checkouts.ts";
import type { ResolvedLoop } from "./resolve.ts";

export interface LoopWork {
  /** As git lists it; the folder may be gone. */
  listedWorktree: string | null;
  /** The worktree, where it is there and really is this project's. */
  worktree: string | null;
  /** The commit at `ralph/<id>`. */
  tip: string | null;
}

export const discardedRef = (loopId: string): string => `refs/ralph/discarded/${loopId}`;

export async function findWork({ project, id }: ResolvedLoop): Promise<LoopWork> {
  const listedWorktree = listWorktrees(project).find(({ loopId }) => loopId === id)?.path ?? null;
  return {
    listedWorktree,
    worktree: listedWorktree && checkoutOf(project, listedWorktree),
    tip: await branchTip(project, loopBranch(id)),
  };
}

/** A commit with all that is in the worktree: HEAD itself where nothing is uncommitted. */
export async function commitOfWorktree(worktree: string, message: string): Promise<string> {
  const commit = await commitWorkingTree(worktree, { message });
  const [head = commit, headTree, tree] = (
    await git(worktree, ["rev-parse", "HEAD", "HEAD^{tree}", `${commit}^{tree}`])
  ).split("\n");
  return tree === headTree ? head : commit;
}

/** The range for `git diff` that shows what the loop changed, its uncommitted work included. */
export async function diffRange(loop: ResolvedLoop): Promise<string> {
  if (loop.primary) throw noWorkOfItsOwn(loop);
  const { worktree, tip } = await findWork(loop);
  const merge = loop.status === "merged" && loop.mergeCommit?.match(/^[0-9a-f]{7,64}$/)?.[0];
  if (merge) return `${merge}^1..${merge}`;
  const end = worktree
    ? await commitOfWorktree(worktree, "Uncommitted work")
    : (tip ?? (await refTip(loop.project, discardedRef(loop.id))));
  if (!end) throw noWorkOfItsOwn(loop);
  return `HEAD...${end}`;
}

export function noWorkOfItsOwn({ id, primary, project }: ResolvedLoop): RalphError {
  return primary
    ? new RalphError(`Loop ${id} works in place: it has no worktree or branch of its own.`, {
        hint: `Its work is in ${project}; \`git log\` and \`git diff\` show it there.`,
      })
    : new RalphError(`Loop ${id} has no worktree, and there is no branch ${loopBranch(id)} in ${project}.`, {
        hint: "`ralph loops history` shows what became of it.",
      });
}
