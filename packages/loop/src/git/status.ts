import { join } from "node:path";
import type { Nested } from "@ralph/core/state/lane";
import { statsOf } from "@ralph/core/system/files";
import { git, splitNul } from "@ralph/core/system/git";
import { commonGitDir, gitDirAt } from "@ralph/core/system/git-dirs";

export interface StatusEntry {
  path: string;
  /** `added` is in the index but not in HEAD; `tracked` is in HEAD and differs from it. */
  kind: "tracked" | "added" | "unmerged" | "untracked";
  staged: boolean;
}

export interface Status {
  /** Null in a repository with no commit. */
  head: string | null;
  /** Null on a detached HEAD. */
  branch: string | null;
  entries: StatusEntry[];
  ignored: string[];
  nested: Nested[];
  readAtMs: number;
}

/** Every option is set, so that the user's config cannot hide a file. */
export const STATUS = [
  "--no-optional-locks",
  "status",
  "--porcelain=v2",
  "-z",
  "--branch",
  "--no-ahead-behind",
  "--no-renames",
  "--untracked-files=all",
  "--ignored=matching",
  "--ignore-submodules=none",
];

/** One call tells where HEAD is and what differs from it. */
export async function readStatus(dir: string): Promise<Status> {
  return parseStatus(await git(dir, STATUS));
}

export function parseStatus(output: string): Status {
  const readAtMs = performance.now();
  const status: Status = { head: null, branch: null, entries: [], ignored: [], nested: [], readAtMs };
  for (const line of splitNul(output)) {
    const fields = line.split(" ");
    const [type, second = "", third = "", headMode] = fields;
    const pathFrom = (field: number): string => fields.slice(field).join(" ");
    if (type === "#" && second === "branch.oid" && third !== "(initial)") status.head = third;
    else if (type === "#" && second === "branch.head" && third !== "(detached)") status.branch = third;
    else if (type === "!") status.ignored.push(pathFrom(1));
    else if (type === "?" && line.endsWith("/"))
      status.nested.push({ path: pathFrom(1).slice(0, -1), holds: "repository" });
    else if (type === "?") status.entries.push({ path: pathFrom(1), kind: "untracked", staged: false });
    else if (type === "u") status.entries.push({ path: pathFrom(10), kind: "unmerged", staged: true });
    else if (type === "1") {
      const path = pathFrom(8);
      // A submodule's field is S, then C for another commit, M for edits and U for new files.
      if (third[2] === "M") status.nested.push({ path, holds: "edits" });
      if (third[3] === "U") status.nested.push({ path, holds: "new files" });
      if (second === ".M" && third.startsWith("S.")) continue;
      const kind = headMode === "000000" ? "added" : "tracked";
      status.entries.push({ path, kind, staged: second[0] !== "." || kind === "added" });
    }
  }
  return status;
}

export const pathsOfKind = ({ entries }: Status, kind: StatusEntry["kind"]): string[] =>
  entries.filter((entry) => entry.kind === kind).map((entry) => entry.path);

export const untrackedIn = (status: Status): string[] => pathsOfKind(status, "untracked");

/** The project's files that git knows, and that differ from HEAD. */
export const uncommittedIn = ({ entries }: Status, own: { has(path: string): boolean }): string[] =>
  entries.flatMap(({ path, kind }) => (kind === "untracked" || own.has(path) ? [] : path));

/** Paths that differ between two commits, or between one and the files on disk. */
export async function differingPaths(dir: string, from: string, to?: string): Promise<string[]> {
  const args = ["diff", "--name-only", "-z", "--no-renames", "--no-relative", "--ignore-submodules=dirty", from];
  return splitNul(await git(dir, [...args, ...(to ? [to] : []), "--"]));
}

export async function pathsIn(dir: string, commit: string): Promise<Set<string>> {
  return new Set(splitNul(await git(dir, ["ls-tree", "-r", "--name-only", "-z", commit])));
}

export function isIgnored(ignored: readonly string[], path: string): boolean {
  return ignored.some((entry) => (entry.endsWith("/") ? path.startsWith(entry) : path === entry));
}

/** True for another worktree of the same repository, which is no part of this one's files. */
export function isLinkedWorktree(dir: string, path: string): boolean {
  if (!statsOf(join(dir, path, ".git"))?.isFile()) return false;
  const [inner, outer] = [gitDirAt(join(dir, path)), gitDirAt(dir)];
  return inner !== null && outer !== null && commonGitDir(inner) === commonGitDir(outer);
}
