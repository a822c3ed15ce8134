import { existsSync } from "node:fs";
import { join } from "node:path";
import type { Baseline } from "@ralph/core/state/lane";
import { git, tryGit } from "@ralph/core/system/git";
import { commonGitDir, isMarkedBare } from "@ralph/core/system/git-dirs";
import type { Workspace } from "@ralph/core/workspace";
import { resolveWorkspace } from "@ralph/core/workspace";
import type { Emit } from "../events.ts";
import { warn } from "../events.ts";
import type { Checkout } from "./checkout.ts";
import { fetchedCommits } from "./history.ts";
import { commitOf, isAncestor, keepCommit, saveWork } from "./refs.ts";
import { differingPaths, readStatus, type Status, untrackedIn } from "./status.ts";

const OPERATION_MARKS = [
  ["rebase-apply/applying", "am"],
  ["rebase-apply", "rebase"],
  ["rebase-merge", "rebase"],
  ["MERGE_HEAD", "merge"],
  ["CHERRY_PICK_HEAD", "cherry-pick"],
  ["REVERT_HEAD", "revert"],
] as const;

export const gitDirOf = (dir: string): string => resolveWorkspace(dir).gitDir ?? join(dir, ".git");

export const commonDirOf = (dir: string): string => commonGitDir(gitDirOf(dir));

/** The git command that has been started in this checkout and not finished. */
export function unfinishedOperation(dir: string): string | null {
  const gitDir = gitDirOf(dir);
  return OPERATION_MARKS.find(([mark]) => existsSync(join(gitDir, mark)))?.[1] ?? null;
}

interface Repair {
  status: Status;
  notes: string[];
  /** Files were put back, so what the agent claimed no longer holds. */
  undone: string | null;
  /** The agent had gone back past the baseline. */
  rewound: boolean;
}

/** Brings git back to where the loop can go on: its own branch, the history it started from, nothing half done. */
export async function repairGit(checkout: Checkout, baseline: Baseline): Promise<Repair> {
  const repair: Repair = { status: await readStatus(checkout.dir), notes: [], undone: null, rewound: false };
  for (const fix of [abortOperation, returnToBranch, restoreHistory, buildOnFetched]) {
    const fixed = await fix({ checkout, baseline, status: repair.status });
    if (!fixed) continue;
    if (fixed.undone) repair.undone = fixed.note;
    else repair.notes.push(fixed.note);
    repair.rewound ||= fixed.undone || fix === restoreHistory;
    repair.status = await readStatus(checkout.dir);
  }
  return repair;
}

interface Situation {
  checkout: Checkout;
  baseline: Baseline;
  status: Status;
}

/** Null where there was nothing to fix. */
type Fixed = Promise<{ note: string; undone: boolean } | null>;

function saveSituation({ checkout, baseline, status }: Situation, why: string): Promise<string> {
  const paths = status.entries.map((entry) => entry.path).filter((path) => !checkout.isUntouched(baseline, path));
  return saveWork(checkout.dir, paths, why);
}

async function abortOperation(situation: Situation): Fixed {
  const { dir } = situation.checkout;
  const operation = unfinishedOperation(dir);
  if (!operation && !situation.status.entries.some((entry) => entry.kind === "unmerged")) return null;
  const ref = await saveSituation(situation, "half-done");
  if (!operation || !(await tryGit(dir, [operation, "--abort"])).ok) {
    if (operation) await git(dir, [operation, "--quit"]);
    await git(dir, ["reset", "--quiet", "--hard"]);
  }
  const left = `The agent left a git ${operation ?? "merge"} half done.`;
  return { undone: true, note: `${left} Ralph undid it; the files as they were are in ${ref}.` };
}

async function returnToBranch(situation: Situation): Fixed {
  const { checkout, baseline, status } = situation;
  const { dir } = checkout;
  if (status.branch === baseline.branch) return null;
  const ref = `refs/heads/${baseline.branch}`;
  const tip = (await commitOf(dir, ref)) ?? baseline.head;
  const left = `The agent switched to ${status.branch ?? "a detached HEAD"}.`;
  if (status.head && (await isAncestor(dir, tip, status.head))) {
    await git(dir, ["update-ref", ref, status.head]);
    await git(dir, ["symbolic-ref", "HEAD", ref]);
    return { undone: false, note: `${left} Ralph brought its work back to ${baseline.branch}.` };
  }
  const saved = status.head ? ` What it did there is in ${await saveSituation(situation, "other-branch")}.` : "";
  await git(dir, ["checkout", "--quiet", "--force", "-B", baseline.branch, tip]);
  return { undone: true, note: `${left} Ralph went back to ${baseline.branch}.${saved}` };
}

/** After a reset, an amend or a rebase of earlier commits: those return, and the agent's own changes stay on disk. */
async function restoreHistory({ checkout, baseline, status }: Situation): Fixed {
  const { dir } = checkout;
  const { head } = status;
  if (head === baseline.head || (head && (await isAncestor(dir, baseline.head, head)))) return null;
  const saved = head ? ` Its version is in ${await keepCommit(dir, head, "rewritten")}.` : "";
  const fork = head && (await tryGit(dir, ["merge-base", head, baseline.head])).stdout.trim();
  const touched = new Set(fork ? [...(await differingPaths(dir, fork)), ...untrackedIn(status)] : []);
  const rolledBack = fork ? await differingPaths(dir, fork, baseline.head) : [];
  await git(dir, ["reset", "--quiet", "--mixed", baseline.head]);
  const untouched = rolledBack.filter((path) => !touched.has(path) && !checkout.own.isBookkeeping(path));
  await checkout.restoreFiles(baseline, untouched);
  return { undone: false, note: `The agent rewrote commits from before its task. Ralph put them back.${saved}` };
}

/** Other people's commits, pulled in below the agent's own, are no part of the task: the baseline moves past them. */
async function buildOnFetched({ checkout: { dir }, baseline, status }: Situation): Fixed {
  if (status.head === baseline.head || baseline.content !== baseline.head) return null;
  const fetched = await fetchedCommits(dir, baseline.head);
  if (fetched.size === 0) return null;
  const line = (await git(dir, ["rev-list", "--first-parent", "--reverse", `${baseline.head}..HEAD`])).split("\n");
  const firstOwn = line.findIndex((commit) => !fetched.has(commit));
  const head = line.slice(0, firstOwn < 0 ? undefined : firstOwn).at(-1);
  if (!head || !(await isAncestor(dir, baseline.head, head))) return null;
  Object.assign(baseline, { head, content: head });
  return { undone: false, note: "The agent pulled other people's commits. They stay, and are no part of the task." };
}

/** Makes the project's main checkout usable again, where a hook has marked it bare. */
export async function unmarkBare({ projectRoot }: Workspace, emit: Emit): Promise<void> {
  if (!isMarkedBare(projectRoot) || !(await tryGit(projectRoot, ["config", "core.bare", "false"])).ok) return;
  const cause = "A hook that runs git init in a worktree does that, unless it first unsets GIT_DIR.";
  warn(emit, `The repository had been marked bare (core.bare), and Ralph took that back. ${cause}`);
}
