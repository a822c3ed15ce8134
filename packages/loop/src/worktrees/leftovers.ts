// Before a worktree is reset or removed, whatever in it is nowhere else goes under a ref.
import type { Trial } from "@ralph/core/state/journal";
import { git, splitNul } from "@ralph/core/system/git";
import { listSome } from "@ralph/core/system/text";
import { inform } from "../events.ts";
import { commitOf, keepCommit, saveWork } from "../git/refs.ts";
import { differingPaths } from "../git/status.ts";
import { branchRef } from "./git-worktree.ts";
import type { WorktreeSite } from "./lane.ts";
import { isSetupFile } from "./prepare.ts";

export interface Leftovers {
  changed: string[];
  untracked: string[];
  /** Repositories inside the worktree. A commit cannot hold their files. */
  repositories: string[];
  /** HEAD or the branch has moved. */
  hasCommits: boolean;
}

/** How the worktree differs from `safe`, a state that is kept elsewhere or can be made again. */
export async function findLeftovers(site: WorktreeSite, safe: NonNullable<Trial["checked"]>): Promise<Leftovers> {
  const { lane } = site;
  const [changed, others, tips] = await Promise.all([
    differingPaths(lane.dir, safe.tree),
    git(lane.dir, ["ls-files", "-z", "--others", "--exclude-standard"]).then(splitNul),
    git(lane.dir, ["rev-parse", "--revs-only", "HEAD", branchRef(lane)]),
  ]);
  const isWork = (path: string): boolean => !isSetupFile(site, path);
  return {
    changed: changed.filter(isWork),
    untracked: others.filter((path) => !path.endsWith("/") && isWork(path)),
    repositories: others.filter((path) => path.endsWith("/")),
    hasCommits: tips.split("\n").some((commit) => commit !== safe.head),
  };
}

/** Saves these files with the worktree's commits, and says where. */
export async function saveLeftovers(
  { lane, emit }: WorktreeSite,
  paths: readonly string[],
  what = listSome(paths) || "the commits",
): Promise<void> {
  const refs = [await saveWork(lane.dir, paths, lane.id)];
  const [head, tip] = await Promise.all([commitOf(lane.dir, "HEAD"), commitOf(lane.dir, branchRef(lane))]);
  if (tip && tip !== head) refs.push(await keepCommit(lane.dir, tip, lane.id));
  inform(emit, `Saved ${what} from the worktree of ${lane.id} as ${refs.join(" and ")}.`);
}
