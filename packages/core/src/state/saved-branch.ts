import { branchTip } from "../loops/branch.ts";
import { tryGit } from "../system/git.ts";
import type { Entry } from "./entries.ts";

/** The branch with a task's set-aside work: the one on record, else the newest that bears its title. */
export async function findSavedBranch(dir: string, { task, record }: Entry): Promise<string | null> {
  const recorded = record.blocked?.branch;
  if (recorded && (await branchTip(dir, recorded))) return recorded;
  const newestFirst = ["for-each-ref", "--sort=-version:refname", "--sort=-committerdate", "refs/heads/ralph/blocked/"];
  const { stdout } = await tryGit(dir, [...newestFirst, "--format=%(refname:lstrip=2)%00%(subject)"]);
  const branches = stdout.split("\n").map((line) => line.split("\0"));
  return branches.find(([, subject]) => subject === `Unfinished: ${task.title}`)?.[0] ?? null;
}
