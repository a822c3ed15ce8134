// Undoing one side is the easy way out of a conflict, and to green gates.
import type { Failure } from "@ralph/core/state/schema";
import { git } from "@ralph/core/system/git";
import { listSome } from "@ralph/core/system/text";
import type { Checkout } from "../git/checkout.ts";
import { differingPaths } from "../git/status.ts";
import type { Sides } from "./git-merge.ts";

/** Finds a file put back as it was before both sides, the branch's version put over the target's, or nothing merged at all. */
export async function findDroppedWork({ dir, own }: Checkout, sides: Sides, tree: string): Promise<Failure | null> {
  const { target, tip } = sides;
  const base = await git(dir, ["merge-base", target, tip]);
  const changes = async (from: string, to: string): Promise<string[]> =>
    (await differingPaths(dir, from, to)).filter((path) => !own.has(path));
  const [ofTarget, ofBranch, ofResult, brought, unlikeBranch] = await Promise.all([
    changes(base, target),
    changes(base, tip),
    changes(base, tree).then((paths) => new Set(paths)),
    changes(target, tree),
    changes(tip, tree).then((paths) => new Set(paths)),
  ]);
  const dropped =
    brought.length === 0 ? ofBranch : [...new Set([...ofTarget, ...ofBranch])].filter((path) => !ofResult.has(path));
  for (const path of ofTarget) {
    const isBranchVersion = ofResult.has(path) && !unlikeBranch.has(path) && brought.includes(path);
    if (isBranchVersion && (await takesBack(dir, path, base, target, tree))) dropped.push(path);
  }
  if (dropped.length === 0) return null;
  return { reason: `the fix dropped one side's changes to ${listSome(dropped)}`, output: dropped.join("\n") };
}

/** Whether the second step undoes a line of the first. The branch may well have made the target's change too. */
async function takesBack(dir: string, path: string, first: string, second: string, third: string): Promise<boolean> {
  const changedLines = async (from: string, to: string): Promise<string[]> => {
    const patch = await git(dir, ["diff-tree", "-p", "--text", "--unified=0", from, to, "--", path]);
    return patch.slice(patch.indexOf("\n@@")).match(/^[+-].*\S.*/gm) ?? [];
  };
  const made = new Set(await changedLines(first, second));
  return (await changedLines(third, second)).some((line) => made.has(line));
}
