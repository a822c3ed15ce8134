import { existsSync } from "node:fs";
import { join, resolve } from "node:path";
import type { Baseline } from "@ralph/core/state/journal";
import { readTextIfPresent } from "@ralph/core/system/files";
import { git, tryGit } from "@ralph/core/system/git";
import { resolveWorkspace } from "@ralph/core/workspace";
import type { Checkout } from "./checkout.ts";
import { commitOf, isAncestor, keepCommit, saveWork } from "./refs.ts";
import { readStatus, type Status } from "./status.ts";

const OPERATION_MARKS = [
  ["rebase-apply/applying", "am"],
  ["rebase-apply", "rebase"],
  ["rebase-merge", "rebase"],
  ["MERGE_HEAD", "merge"],
  ["CHERRY_PICK_HEAD", "cherry-pick"],
  ["REVERT_HEAD", "revert"],
] as const;

export const gitDirOf = (dir: string): string => resolveWorkspace(dir).gitDir ?? join(dir, ".git");

/** The git directory that all of a repository's worktrees share. */
export function commonDirOf(dir: string): string {
  const gitDir = gitDirOf(dir);
  return resolve(gitDir, readTextIfPresent(join(gitDir, "commondir"))?.trim() ?? ".");
}

/** The git command that has been started in this checkout and not finished. */
export function unfinishedOperation(dir: string): string | null {
  const gitDir = gitDirOf(dir);
  return OPERATION_MARKS.find(([mark]) => existsSync(join(gitDir, mark)))?.[1] ?? null;
}

export interface Repair {
  status: Status;
  notes: string[];
  /** Files were put back, so what the agent claimed no longer holds. */
  undone: string | null;
}

/** Brings git back to where the loop can go on: its own branch, the history it started from, nothing half done. */
export async function repairGit(checkout: Checkout, baseline: Baseline): Promise<Repair> {
  const { dir } = checkout;
  const repair: Repair = { status: await readStatus(dir), notes: [], undone: null };
  const save = (why: string): Promise<string> =>
    saveWork(
      dir,
      repair.status.entries.map((entry) => entry.path).filter((path) => !checkout.isUntouched(baseline, path)),
      why,
    );

  const operation = unfinishedOperation(dir);
  if (operation || repair.status.entries.some((entry) => entry.kind === "unmerged")) {
    const ref = await save("half-done");
    if (!operation || !(await tryGit(dir, [operation, "--abort"])).ok) {
      if (operation) await git(dir, [operation, "--quit"]);
      await git(dir, ["reset", "--quiet", "--hard"]);
    }
    repair.undone = `The agent left a git ${operation ?? "merge"} half done. Ralph undid it; the files as they were are in ${ref}.`;
    repair.status = await readStatus(dir);
  }

  const { branch, head } = repair.status;
  if (branch !== baseline.branch) {
    const ref = `refs/heads/${baseline.branch}`;
    const tip = (await commitOf(dir, ref)) ?? baseline.head;
    const left = `The agent switched to ${branch ?? "a detached HEAD"}.`;
    if (head && (await isAncestor(dir, tip, head))) {
      await git(dir, ["update-ref", ref, head]);
      await git(dir, ["symbolic-ref", "HEAD", ref]);
      repair.notes.push(`${left} Ralph brought its work back to ${baseline.branch}.`);
    } else {
      const saved = head ? ` What it did there is in ${await save("other-branch")}.` : "";
      await git(dir, ["checkout", "--quiet", "--force", "-B", baseline.branch, tip]);
      repair.undone = `${left} Ralph went back to ${baseline.branch}.${saved}`;
    }
    repair.status = await readStatus(dir);
  }

  const now = repair.status.head;
  if (now !== baseline.head && !(now && (await isAncestor(dir, baseline.head, now)))) {
    const saved = now ? ` Its version is in ${await keepCommit(dir, now, "rewritten")}.` : "";
    const caughtUp = (await tryGit(dir, ["merge", "--quiet", "--ff-only", baseline.head])).ok;
    if (!caughtUp) await git(dir, ["reset", "--quiet", "--soft", baseline.head]);
    repair.notes.push(`The agent rewrote commits from before its task. Ralph put them back.${saved}`);
    repair.status = await readStatus(dir);
  }
  return repair;
}
