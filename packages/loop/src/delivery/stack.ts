import { deniedPaths, type Permissions } from "@ralph/core/permissions/permissions";
import { git } from "@ralph/core/system/git";
import { RALPH_IDENTITY } from "@ralph/core/system/git-snapshot";
import { mergeTrees } from "../git/merge-trees.ts";
import { differingPaths, type Status } from "../git/status.ts";
import type { Worktree } from "../workplace/worktree.ts";
import { findObstacle } from "./obstacle.ts";

export interface Branch {
  place: Worktree;
  tip: string;
}

/** A branch, merged onto the target and onto the branches before it. */
export interface Layer extends Branch {
  tree: string;
  /** A commit of that tree for the checks alone. */
  draft: string;
  /** The files that this branch changes. */
  paths: string[];
}

/** Merges branch after branch onto the checkout's commit, in git's store alone. It leaves out those that need more care. */
export async function stackBranches(
  branches: readonly Branch[],
  status: Status,
  permissions: Permissions | null,
): Promise<Layer[]> {
  const layers: Layer[] = [];
  for (const { place, tip } of branches) {
    const { root } = place.workspace;
    const below = layers.at(-1)?.draft ?? status.head;
    const tree = below && (await mergeTrees(root, below, tip));
    if (!below || !tree) continue;
    const paths = await differingPaths(root, below, tree);
    if (!isPlain(place, paths, status, permissions)) continue;
    const args = ["commit-tree", tree, "-p", below, "-p", tip, "-m", "Merge, to be checked"];
    layers.push({ place, tip, tree, paths, draft: await git(root, args, { env: RALPH_IDENTITY }) });
  }
  return layers;
}

function isPlain(
  { workspace, lane, checkout }: Worktree,
  paths: string[],
  status: Status,
  permissions: Permissions | null,
): boolean {
  const { target, passed } = lane.worktree;
  const mayBeMergedByHand = paths.length === 0 && passed.length === 0;
  const touchesRalph = paths.some(checkout.own.has) || passed.some(({ listMovedTo }) => listMovedTo);
  const isDenied = permissions?.mode === "block" && deniedPaths(permissions, paths).length > 0;
  return !mayBeMergedByHand && !touchesRalph && !isDenied && !findObstacle(workspace, target, status, paths);
}
