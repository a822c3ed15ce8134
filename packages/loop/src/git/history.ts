import { isSandboxed } from "@ralph/core/sandbox/record";
import type { Baseline } from "@ralph/core/state/lane";
import { git, splitNul, tryGit } from "@ralph/core/system/git";
import { editTree, joinNul } from "@ralph/core/system/git-snapshot";
import { keepCommit } from "./refs.ts";

const linesOf = (output: string): string[] => output.split("\n").filter(Boolean);

type Start = Pick<Baseline, "head" | "marksAgents">;

/** Git starts a reflog entry with this in place of its command's name, which tells these commits from a person's. */
export const AS_AGENT = { GIT_REFLOG_ACTION: "agent" };
export const AS_RALPH = { GIT_REFLOG_ACTION: "ralph" };

const BY_A_PERSON = /^(?:commit|cherry-pick|revert|am|merge|pull)\b/;
const MADE_HERE =
  /^(?:commit|cherry-pick|revert|am|ralph)\b|^agent: (?![Ff]ast-forward$|updating HEAD$)|\((?:pick|reword|edit|squash|fixup|continue)\)|: Merge made by/;

/** How HEAD came to each commit, newest first. */
async function readReflog(dir: string): Promise<{ commit: string; action: string }[]> {
  const log = await git(dir, ["log", "--walk-reflogs", "--no-show-signature", "--format=%H %gs", "HEAD", "--"]);
  return linesOf(log).map((line) => ({ commit: line.replace(/ .*/, ""), action: line.replace(/^\w+ /, "") }));
}

/** The newest commit of `base..HEAD` that a remote has, else `base`. */
async function lastPushed(dir: string, base: string): Promise<string> {
  const all = linesOf(await git(dir, ["rev-list", "--first-parent", `${base}..HEAD`]));
  const unpushed = new Set(linesOf(await git(dir, ["rev-list", `${base}..HEAD`, "--not", "--remotes"])));
  return all.find((commit) => !unpushed.has(commit)) ?? base;
}

/** The commits since the start that a person has made or merged in this checkout. */
export async function peoplesCommits(dir: string, { head, marksAgents }: Start): Promise<string[]> {
  const commits = marksAgents ? linesOf(await git(dir, ["rev-list", "--first-parent", `${head}..HEAD`])) : [];
  const reflog = commits.length > 0 ? await readReflog(dir) : [];
  const ownEntryOf = (commit: string): number => reflog.findLastIndex((entry) => entry.commit === commit);
  // A fast-forward has one entry for all the commits that it brings.
  let isPersons = false;
  return commits.filter((commit) => {
    const action = reflog[ownEntryOf(commit)]?.action;
    if (action !== undefined) isPersons = BY_A_PERSON.test(action);
    return isPersons;
  });
}

/** The newest commit since the start that a remote has or a person made, else the start. Nothing up to it may be rewritten. */
export async function lastFixed(dir: string, start: Start): Promise<string> {
  const pushed = await lastPushed(dir, start.head);
  return (await peoplesCommits(dir, { ...start, head: pushed }))[0] ?? pushed;
}

/** Every path that one of these commits changed, even where a later one changed it back. */
export async function pathsTouchedBy(dir: string, revisions: readonly string[]): Promise<string[]> {
  const log = ["log", "--format=", "--name-only", "-z", "--no-renames", "--no-relative", "--no-show-signature"];
  return [...new Set(splitNul(await git(dir, [...log, ...revisions, "--"])))];
}

/** The commits since `base` that a pull brought: a remote has them, and the reflog shows them made elsewhere. */
export async function fetchedCommits(dir: string, base: string): Promise<Set<string>> {
  const pushed = await lastPushed(dir, base);
  if (pushed === base) return new Set();
  const reflog = await readReflog(dir);
  if (reflog.length === 0) return new Set();
  const madeHere = new Set(reflog.flatMap(({ commit, action }) => (MADE_HERE.test(action) ? commit : [])));
  return new Set(linesOf(await git(dir, ["rev-list", `${base}..${pushed}`])).filter((commit) => !madeHere.has(commit)));
}

/** Sets these paths in the index to what `commit` has. With no paths, `git reset` would take them all. */
export async function resetPaths(dir: string, commit: string, paths: readonly string[]): Promise<void> {
  if (paths.length === 0) return;
  await git(dir, ["reset", "-q", commit, ...PATHS_ON_STDIN], { stdin: joinNul(paths) });
}

export const PATHS_ON_STDIN = ["--pathspec-from-file=-", "--pathspec-file-nul"];

/**
 * Takes these paths out of the commits since the start, keeping each commit's message, author and
 * signature, and the files on disk. Pushed commits and a person's stay as they are; the index then holds the undoing.
 */
export async function dropFromCommits(dir: string, start: Start, paths: readonly string[]): Promise<void> {
  if (paths.length === 0) return;
  const fixed = await lastFixed(dir, start);
  const { tip, oldTip } = await remakeCommits(dir, fixed, (commit) =>
    editTree(dir, commit, (call) => call(["reset", "-q", fixed, ...PATHS_ON_STDIN], { stdin: joinNul(paths) })),
  );
  // The index comes first: after a crash in between, the commits still show what is left to do.
  await resetPaths(dir, start.head, paths);
  if (tip === oldTip) return;
  await keepCommit(dir, oldTip, "rewritten");
  await git(dir, ["update-ref", "-m", "ralph: leave out files that are not the task's", "HEAD", tip, oldTip]);
}

/** No key is in the sandbox, so what was committed there is signed afterwards. True where HEAD has moved. */
export async function signOutside(dir: string, start: Start): Promise<boolean> {
  if (!isSandboxed() || (await signingFlags(dir)).length === 0) return false;
  const { tip, oldTip } = await remakeCommits(dir, await lastFixed(dir, start), async (commit) => `${commit}^{tree}`);
  if (tip !== oldTip) await git(dir, ["update-ref", "-m", "ralph: sign", "HEAD", tip, oldTip]);
  return tip !== oldTip;
}

/** Makes the commits after `fixed` again, each with the tree that `treeOf` gives. No ref moves. */
async function remakeCommits(
  dir: string,
  fixed: string,
  treeOf: (commit: string) => Promise<string>,
): Promise<{ tip: string; oldTip: string }> {
  const format = ["--no-show-signature", "-z", "--date=raw", "--format=%H%n%P%n%an%n%ae%n%ad%n%B"];
  const log = await git(dir, ["log", "--reverse", "--first-parent", ...format, `${fixed}..HEAD`]);
  let [tip, oldTip] = [fixed, fixed];
  for (const entry of splitNul(log)) {
    const [commit = "", parents = "", name, email, date, ...message] = entry.split("\n");
    const tree = await treeOf(commit);
    const parentFlags = [tip, ...parents.split(" ").slice(1)].flatMap((parent) => ["-p", parent]);
    const env = { GIT_AUTHOR_NAME: name, GIT_AUTHOR_EMAIL: email, GIT_AUTHOR_DATE: date };
    tip = await git(dir, ["commit-tree", tree, ...parentFlags, ...(await signingFlags(dir, commit))], {
      stdin: message.join("\n"),
      env,
    });
    oldTip = commit;
  }
  return { tip, oldTip };
}

/** For a commit that takes the place of `original`, or a new one. `commit-tree` does not read commit.gpgSign by itself. */
export async function signingFlags(dir: string, original?: string): Promise<string[]> {
  const header = original ? (await git(dir, ["cat-file", "commit", original])).split("\n\n")[0] : "";
  const signs =
    /^gpgsig/m.test(header ?? "") ||
    (await tryGit(dir, ["config", "--bool", "commit.gpgSign"])).stdout.trim() === "true";
  return signs ? ["-S"] : [];
}
