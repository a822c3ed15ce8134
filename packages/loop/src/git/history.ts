import { git, splitNul } from "@ralph/core/system/git";
import { editTree, joinNul } from "@ralph/core/system/git-snapshot";
import { keepCommit } from "./refs.ts";

const linesOf = (output: string): string[] => output.split("\n").filter(Boolean);

/** The newest commit of `base..HEAD` that a remote has, else `base`. Nothing up to it may be rewritten. */
export async function lastPushed(dir: string, base: string): Promise<string> {
  const all = linesOf(await git(dir, ["rev-list", "--first-parent", `${base}..HEAD`]));
  const unpushed = new Set(linesOf(await git(dir, ["rev-list", `${base}..HEAD`, "--not", "--remotes"])));
  return all.find((commit) => !unpushed.has(commit)) ?? base;
}

/** Every path that one of these commits changed, even where a later one changed it back. */
export async function pathsTouchedBy(dir: string, revisions: readonly string[]): Promise<string[]> {
  const log = ["log", "--format=", "--name-only", "-z", "--no-renames", "--no-relative", "--no-show-signature"];
  return [...new Set(splitNul(await git(dir, [...log, ...revisions, "--"])))];
}

const MADE_HERE =
  /^(?:commit|cherry-pick|revert|am|ralph)\b|\((?:pick|reword|edit|squash|fixup|continue)\)|: Merge made by/;

/** The commits since `base` that a pull brought: a remote has them, and the reflog shows them made elsewhere. */
export async function fetchedCommits(dir: string, base: string): Promise<Set<string>> {
  const pushed = await lastPushed(dir, base);
  if (pushed === base) return new Set();
  const reflog = linesOf(
    await git(dir, ["log", "--walk-reflogs", "--no-show-signature", "--format=%H %gs", "HEAD", "--"]),
  );
  if (reflog.length === 0) return new Set();
  const madeHere = new Set(
    reflog.filter((line) => MADE_HERE.test(line.replace(/^\w+ /, ""))).map((line) => line.split(" ")[0]),
  );
  return new Set(linesOf(await git(dir, ["rev-list", `${base}..${pushed}`])).filter((commit) => !madeHere.has(commit)));
}

/** Sets these paths in the index to what `commit` has. With no paths, `git reset` would take them all. */
export async function resetPaths(dir: string, commit: string, paths: readonly string[]): Promise<void> {
  if (paths.length === 0) return;
  await git(dir, ["reset", "-q", commit, ...PATHS_ON_STDIN], { stdin: joinNul(paths) });
}

export const PATHS_ON_STDIN = ["--pathspec-from-file=-", "--pathspec-file-nul"];

/**
 * Takes these paths out of the commits since `base`, keeping each commit's message and author, and
 * the files on disk. Pushed commits stay as they are; the index then holds the undoing.
 */
export async function dropFromCommits(dir: string, base: string, paths: readonly string[]): Promise<void> {
  if (paths.length === 0) return;
  const fixed = await lastPushed(dir, base);
  const format = ["--no-show-signature", "-z", "--date=raw", "--format=%H%n%P%n%an%n%ae%n%ad%n%B"];
  const log = await git(dir, ["log", "--reverse", "--first-parent", ...format, `${fixed}..HEAD`]);
  let [tip, oldTip] = [fixed, fixed];
  for (const entry of log.split("\0").filter(Boolean)) {
    const [commit = "", parents = "", name, email, date, ...message] = entry.split("\n");
    const tree = await editTree(dir, commit, (call) =>
      call(["reset", "-q", fixed, ...PATHS_ON_STDIN], { stdin: joinNul(paths) }),
    );
    const parentFlags = [tip, ...parents.split(" ").slice(1)].flatMap((parent) => ["-p", parent]);
    const env = { GIT_AUTHOR_NAME: name, GIT_AUTHOR_EMAIL: email, GIT_AUTHOR_DATE: date };
    tip = await git(dir, ["commit-tree", tree, ...parentFlags], { stdin: message.join("\n"), env });
    oldTip = commit;
  }
  // The index comes first: after a crash in between, the commits still show what is left to do.
  await resetPaths(dir, base, paths);
  if (tip === oldTip) return;
  await keepCommit(dir, oldTip, "rewritten");
  await git(dir, ["update-ref", "-m", "ralph: leave out files that are not the task's", "HEAD", tip, oldTip]);
}
