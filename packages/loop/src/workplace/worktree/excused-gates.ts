import { isAncestor } from "../../git/refs.ts";
import type { Site } from "../../run/run.ts";
import { goodTip } from "./good-tip.ts";

/**
 * Gates that cannot be held against a worktree's task: they were red when it began, and the work that
 * fixes them may have been merged since. They bind on the merged result.
 */
export async function excusedGates({ run, lane }: Site): Promise<string[]> {
  if (!lane.worktree || lane.worktree.redGates.length === 0) return [];
  const tip = await goodTip(run.workspace, lane.worktree.target);
  return tip && !(await isAncestor(lane.dir, tip, "HEAD")) ? lane.worktree.redGates : [];
}
