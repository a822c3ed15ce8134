import { join } from "node:path";
import { formerSpellings } from "./files.ts";
import { type GitOptions, git, gitFailure, tryGitInTurn } from "./git.ts";
import { withScratchFolder } from "./scratch.ts";

export type GitCall = (args: readonly string[], options?: GitOptions) => Promise<string>;

/** Saving work must not fail for want of a configured name. */
export const RALPH_IDENTITY = {
  GIT_AUTHOR_NAME: "Ralph",
  GIT_AUTHOR_EMAIL: "ralph@localhost",
  GIT_COMMITTER_NAME: "Ralph",
  GIT_COMMITTER_EMAIL: "ralph@localhost",
};

export const joinNul = (paths: Iterable<string>): string => [...paths].map((path) => `${path}\0`).join("");

/** Gives `action` the environment for an index of its own. The real index and the files stay as they are. */
function withScratchIndex<T>(action: (env: NodeJS.ProcessEnv) => Promise<T>): Promise<T> {
  return withScratchFolder((folder) => action({ GIT_INDEX_FILE: join(folder, "index") }));
}

/** The tree that `edit` makes of `start`. */
export function editTree(dir: string, start: string, edit: (git: GitCall) => Promise<unknown>): Promise<string> {
  return withScratchIndex(async (env) => {
    const scratchGit: GitCall = (args, options) => git(dir, args, { ...options, env });
    await scratchGit(["read-tree", start]);
    await edit(scratchGit);
    return scratchGit(["write-tree"]);
  });
}

/** The same for rows of `git update-index -z --index-info`, in a third of the processes for Node to start. */
export async function treeWithRows(dir: string, start: string, rows: string): Promise<string> {
  const commands = [["read-tree", start], ["update-index", "-z", "--index-info"], ["write-tree"]];
  const result = await withScratchIndex((env) => tryGitInTurn(dir, commands, { env, stdin: rows }));
  if (!result.ok) throw gitFailure(dir, ["update-index"], result);
  return result.stdout.trim();
}

/** The arguments of `stagePaths`. The paths go on standard input, through `joinNul`. */
export const STAGE = ["update-index", "--add", "--remove", "--replace", "-z", "--stdin"];

/** Makes the index match the disk for these paths. Unlike `git add`, it accepts one that is nowhere any more. */
export function stagePaths(call: GitCall, paths: Iterable<string>): Promise<string> {
  return call(STAGE, { stdin: joinNul(paths) });
}

/** The same, where some of the files may have been renamed in letter case alone. */
export async function stageFiles(call: GitCall, dir: string, paths: readonly string[]): Promise<void> {
  const gone = formerSpellings(dir, paths);
  if (gone.length > 0) await call(["update-index", "--force-remove", "-z", "--stdin"], { stdin: joinNul(gone) });
  await stagePaths(
    call,
    paths.filter((path) => !gone.includes(path)),
  );
}

/**
 * A commit on top of HEAD with the files as they are on disk: `paths` only, or all that git does not
 * ignore. No branch, index or file changes, so the caller must give the commit a ref.
 */
export async function commitWorkingTree(
  dir: string,
  { message, paths }: { message: string; paths?: Iterable<string> },
): Promise<string> {
  const tree = await editTree(dir, "HEAD", (call) =>
    paths ? stageFiles(call, dir, [...paths]) : call(["add", "--all"]),
  );
  return git(dir, ["commit-tree", tree, "-p", "HEAD"], { stdin: message, env: RALPH_IDENTITY });
}
