import { rmSync } from "node:fs";
import { join } from "node:path";
import { RalphError } from "@ralph/core/errors";
import { statsOf } from "@ralph/core/system/files";
import { type GitResult, git, tryGit } from "@ralph/core/system/git";
import { joinNul, RALPH_IDENTITY } from "@ralph/core/system/git-snapshot";
import { listSome, oneLine } from "@ralph/core/system/text";
import { inform } from "../events.ts";
import { type Conflict, conflictsIn } from "../git/conflicts.ts";
import { resetPaths } from "../git/history.ts";
import { differingPaths, readStatus } from "../git/status.ts";
import { branchRef } from "../git/worktree.ts";
import { moveSubmodules, noteMovedFiles } from "../workplace/follow-tree.ts";
import { saveLeftovers } from "../workplace/worktree/leftovers.ts";
import type { OpenWorktree } from "../workplace/worktree.ts";
import { filesInTheWay } from "./obstacle.ts";

/** The two commits that are being merged. */
export interface Sides {
  target: string;
  tip: string;
  /** The tasks that `tip` is for, and the name of `target`, where they are not the lane's own. */
  about?: { keys: string[]; target: string };
}

/** Every option is set, so that the user's config cannot change what is merged. */
const MERGE = [
  "-c",
  "rerere.enabled=false",
  "merge",
  "--quiet",
  "--no-ff",
  "--no-commit",
  "--no-autostash",
  "--no-verify-signatures",
];

/** Merges `target` into the worktree, and leaves that uncommitted. Gives the conflicts. */
export async function startMerge(place: OpenWorktree, target: string): Promise<Conflict[]> {
  const { dir } = place.lane;
  const merge = (): Promise<GitResult> => tryGit(dir, [...MERGE, target]);
  let result = await merge();
  // Git gives 1 for a conflict, and more where it has not begun.
  if (!result.ok && result.code !== 1 && (await clearLitter(place, target))) result = await merge();
  const [status, differing] = await Promise.all([readStatus(dir), differingPaths(dir, target)]);
  const conflicts = conflictsIn(dir, status);
  if (!result.ok && conflicts.length === 0) {
    throw new RalphError(`git could not merge it: ${oneLine(result.stderr || result.stdout, 300)}`, {
      hint: "Merge it by hand in its worktree.",
    });
  }
  const conflicting = conflicts.map(({ path }) => path);
  await takeOwnFiles(place, target, differing, conflicting);
  noteMovedFiles(
    place.workspace,
    place.lane.id,
    status.entries.flatMap(({ path, staged }) => (staged ? path : [])),
  );
  await moveSubmodules(place);
  return conflicts.filter(({ path }) => !place.checkout.own.has(path));
}

/**
 * Commits `tree` on the worktree's branch, and gives that commit. A judge or a reviewer is shown a checkout
 * with nothing half done, since that is what it is put back to afterwards.
 */
export async function concludeMerge(lane: OpenWorktree["lane"], tree: string, target: string): Promise<string> {
  const args = ["commit-tree", tree, "-p", "HEAD", "-p", target, "-m", "Merge, as an agent left it"];
  const commit = await git(lane.dir, args, { env: RALPH_IDENTITY });
  await git(lane.dir, ["update-ref", branchRef(lane), commit]);
  await git(lane.dir, ["symbolic-ref", "HEAD", branchRef(lane)]);
  await git(lane.dir, ["merge", "--quit"]);
  return commit;
}

/** Saves and removes untracked files that the target has too, such as a lock file. False where there are none. */
async function clearLitter(place: OpenWorktree, target: string): Promise<boolean> {
  const { dir } = place.lane;
  const [status, incoming] = await Promise.all([readStatus(dir), differingPaths(dir, `HEAD...${target}`)]);
  const entries = status.entries.filter(({ kind }) => kind === "untracked");
  const paths = filesInTheWay(dir, { ...status, entries, ignored: [] }, incoming);
  if (paths.length === 0) return false;
  await saveLeftovers(place, paths);
  for (const path of paths) rmSync(join(dir, path));
  return true;
}

/**
 * Ralph's own files come from the target as they are. Notes that someone committed on the branch merge like
 * any file, unless they conflict, or are one of the links that ralph-orchestrator puts in their place.
 */
export async function takeOwnFiles(
  { lane, checkout, emit }: OpenWorktree,
  target: string,
  differing: readonly string[],
  conflicting: readonly string[] = [],
): Promise<void> {
  const { own } = checkout;
  const isLink = (path: string): boolean => statsOf(join(lane.dir, path))?.isSymbolicLink() ?? false;
  const mergesCleanly = (path: string): boolean => own.isNotes(path) && !conflicting.includes(path) && !isLink(path);
  const paths = [...new Set([...conflicting, ...differing])].filter((path) => own.has(path) && !mergesCleanly(path));
  if (paths.length === 0) return;
  await resetPaths(lane.dir, target, paths);
  for (const path of paths) rmSync(join(lane.dir, path), { force: true });
  await tryGit(lane.dir, ["checkout-index", "--quiet", "--force", "-z", "--stdin"], { stdin: joinNul(paths) });
  inform(emit, `The merge leaves out the branch's changes to Ralph's own files: ${listSome(paths)}.`);
}
