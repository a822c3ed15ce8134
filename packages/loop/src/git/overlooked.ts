// Git shows no change to a file that is marked assume-unchanged or skip-worktree.
import { join } from "node:path";
import type { Baseline } from "@ralph/core/state/lane";
import { statsOf } from "@ralph/core/system/files";
import { git, splitNul } from "@ralph/core/system/git";
import { commitWorkingTree, joinNul } from "@ralph/core/system/git-snapshot";
import { differingPaths } from "./status.ts";

/** A file that a sparse checkout leaves out is marked too, and hides nothing. */
export async function listOverlooked(dir: string): Promise<string[]> {
  const isSparse = async (): Promise<boolean> =>
    (await git(dir, ["config", "--type=bool", "--default=false", "core.sparseCheckout"])) === "true";
  const marked = splitNul(await git(dir, ["ls-files", "-v", "-z"]))
    .filter((row) => /^[a-zS] /.test(row))
    .map((row) => row.slice(2));
  return marked.length > 0 && (await isSparse()) ? marked.filter((path) => statsOf(join(dir, path))) : marked;
}

export async function stopOverlooking(dir: string, paths: readonly string[]): Promise<void> {
  // Git takes one of these at a time.
  for (const flag of ["--no-assume-unchanged", "--no-skip-worktree"])
    await git(dir, ["update-index", flag, "-z", "--stdin"], { stdin: joinNul(paths) });
}

/** Those of the files that the user has marked so, which were written since the baseline and are unlike the commit's. */
export async function overlookedEdits(
  dir: string,
  { overlooked = [], takenMs }: Pick<Baseline, "overlooked" | "takenMs">,
): Promise<string[]> {
  const paths = overlooked.filter((path) => (statsOf(join(dir, path))?.ctimeMs ?? 0) >= takenMs);
  return paths.length > 0
    ? differingPaths(dir, "HEAD", await commitWorkingTree(dir, { message: "Hidden", paths }))
    : [];
}
