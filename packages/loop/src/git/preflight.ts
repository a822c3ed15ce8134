import { RalphError } from "@ralph/core/errors";
import { git, tryGit } from "@ralph/core/system/git";
import { requireRecentGit } from "@ralph/core/system/git-version";
import { listSome } from "@ralph/core/system/text";
import type { Workspace } from "@ralph/core/workspace";
import type { Environment } from "../project.ts";
import { type OwnFiles, ownFilesOf } from "./own-files.ts";
import { commitOf, safeName } from "./refs.ts";
import { unfinishedOperation } from "./repair.ts";
import { readStatus, type Status, uncommittedIn } from "./status.ts";

export function requireGit({ gitDir, root }: Workspace): void {
  if (gitDir) return;
  throw new RalphError(`${root} is not in a git repository, and Ralph needs one to check and keep the agent's work.`, {
    hint: `Go to your project's folder. If this is it: git init && git add -A && git commit -m "Start"`,
  });
}

export function requireCommit({ head }: Status): string {
  if (head) return head;
  throw new RalphError("The repository has no commit yet.", { hint: 'Make one: git add -A && git commit -m "Start"' });
}

/** Refuses a checkout in which a task could not be committed. Gives its branch. */
export async function requireCommittable(root: string, status: Status): Promise<string> {
  requireCommit(status);
  const [{ branch }, operation] = [status, unfinishedOperation(root)];
  const hint = `Finish it, or run: git ${operation} --abort`;
  if (operation) throw new RalphError(`A git ${operation} is in progress in ${root}.`, { hint });
  if (!branch)
    throw new RalphError("HEAD is detached, so commits would belong to no branch.", {
      hint: "Run: git switch -c <new-branch>, or switch to an existing one.",
    });
  const [, ...identities] = await Promise.all([
    requireRecentGit(root),
    ...["GIT_AUTHOR_IDENT", "GIT_COMMITTER_IDENT"].map((name) => tryGit(root, ["var", name])),
  ]);
  if (identities.some((identity) => !identity.ok)) {
    throw new RalphError("Git has no identity to commit with.", {
      hint: 'Run: git config --global user.name "Your Name" && git config --global user.email you@example.com',
    });
  }
  return branch;
}

/** Uncommitted edits would be taken for the agent's, and committed or set aside with them. */
export function requireCleanTree(status: Status, own: OwnFiles, unfinished: readonly string[]): void {
  const allowed = new Set(unfinished);
  const dirty = uncommittedIn(status, own).filter((path) => !allowed.has(path));
  if (dirty.length === 0) return;
  throw new RalphError(`There are uncommitted changes in ${listSome(dirty)}.`, {
    hint: "Commit or stash them first, or leave them alone with: ralph run --worktree",
  });
}

export async function requireRoomForBranches(root: string): Promise<void> {
  if (!(await commitOf(root, "refs/heads/ralph"))) return;
  throw new RalphError("Worktrees need branches named ralph/…, which git cannot make beside the branch ralph.", {
    hint: "Rename it: git branch -m ralph ralph-work",
  });
}

/** For `branch_strategy = "per_prd"`: moves the checkout to the list's own branch. */
export async function switchToListBranch(
  { workspace, config, configFiles }: Environment,
  list: { file: string; branch: string | null },
): Promise<void> {
  const { root } = workspace;
  const { branch_prefix, base_branch } = config.git;
  const branch = list.branch ?? `${branch_prefix}${safeName(list.file.replace(/^.*\/|\.\w+$/g, "").toLowerCase())}`;
  if (!(await tryGit(root, ["check-ref-format", `refs/heads/${branch}`])).ok || branch.startsWith("-")) {
    throw new RalphError(`"${branch}" is no name for a branch.`, { hint: `Change it in ${list.file}.` });
  }
  const status = await readStatus(root);
  if (status.branch === branch) return;
  if (config.git.auto_commit)
    requireCleanTree(status, ownFilesOf(root, config, { kind: "list", file: list.file }, configFiles), []);
  const exists = await commitOf(root, `refs/heads/${branch}`);
  const create = ["--no-track", "-c", branch, "--end-of-options", base_branch || "HEAD"];
  await git(root, ["switch", "--quiet", ...(exists ? [branch] : create)]);
}
