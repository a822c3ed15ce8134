import { existsSync, rmSync } from "node:fs";
import { join, resolve } from "node:path";
import { isSandboxed } from "@ralph/core/sandbox/record";
import type { Baseline } from "@ralph/core/state/lane";
import { formerSpellings, statsOf } from "@ralph/core/system/files";
import { type GitOptions, git, gitFailure, tryGitInTurn } from "@ralph/core/system/git";
import { joinNul, STAGE } from "@ralph/core/system/git-snapshot";
import type { Checkout, Survey } from "./checkout.ts";
import {
  AS_RALPH,
  dropFromCommits,
  lastFixed,
  pathsTouchedBy,
  resetPaths,
  signingFlags,
  signOutside,
} from "./history.ts";
import { gitDirOf } from "./repair.ts";
import { differingPaths, isIgnored, parseStatus, pathsIn, readStatus, STATUS, type Status } from "./status.ts";
import type { TreeWatch } from "./tree-watch.ts";

type IsWanted = (ownPath: string) => boolean;

export interface OwnFilesInCommit {
  /** Ralph's own files that go in too, where git tracks them. */
  isWanted: IsWanted;
  /** Files that Ralph has written since the survey. */
  writtenSince: string[];
}

interface CommitRequest extends OwnFilesInCommit {
  baseline: Baseline;
  survey: Survey;
  /** Tried in turn, for as long as a hook objects to the message. */
  subjects: string[];
  signsOff: boolean;
  trailers: string[];
  /** The one of `trailers` that no other commit has. */
  seal: string;
  /** Fold what is left into the agent's own last commit. */
  amend: boolean;
  launch: GitOptions;
  /** The files as they were checked. Null lets in whatever a hook makes of them. */
  checked: TreeWatch | null;
}

type CommitResult =
  /** `subject` is null where the agent's own commit was amended. */
  | { ok: true; status: Status; subject: string | null }
  | { ok: false; hookOutput: string; isAboutMessage: boolean }
  | { ok: false; moved: string[] };

// Git's housekeeping costs a process on every commit, and the user's next commit will do it.
const COMMIT = ["-c", "maintenance.auto=false", "commit", "--quiet", "--allow-empty"];

/** Commits a task's work and nothing else: no file of the user's that the agent left alone, none of Ralph's settings. */
export async function commitTask(checkout: Checkout, request: CommitRequest): Promise<CommitResult> {
  const { dir, own } = checkout;
  const { baseline, survey } = request;
  const agentCommitted = survey.head !== baseline.head;
  if (agentCommitted) await dropStrays(checkout, baseline, request.isWanted);
  const { entries, ignored, head } = agentCommitted ? await readStatus(dir) : survey;

  const changes = new Set(survey.changes);
  const belongs = ({ path, kind }: Status["entries"][number]): boolean =>
    own.has(path) ? kind === "tracked" && request.isWanted(path) : changes.has(path);
  // Reset to the baseline, not to HEAD: a pushed commit may have taken in a file of the user's.
  const strays = entries.filter((entry) => entry.staged && !belongs(entry)).map((entry) => entry.path);
  await resetPaths(dir, baseline.head, strays);
  // A file that status names in no way is tracked and was unchanged.
  const wasClean = (path: string): boolean =>
    !entries.some((entry) => entry.path === path) && !isIgnored(ignored, path);
  const wanted = [...entries.filter(belongs).map((entry) => entry.path), ...request.writtenSince.filter(wasClean)];
  // The index has such a rename already.
  const staged = new Set(entries.flatMap((entry) => (entry.staged ? entry.path : [])));
  const renamed = formerSpellings(
    dir,
    wanted.filter((path) => staged.has(path) || statsOf(join(dir, path))),
  );
  const paths = wanted.filter((path) => !renamed.includes(path));

  const amends = agentCommitted && request.amend && (await canAmend(dir, baseline));
  let firstObjection: CommitResult | undefined;
  for (const subject of [...(amends ? [null] : []), ...request.subjects]) {
    const result = await tryCommit(checkout, request, { subject, paths, head });
    if (!("isAboutMessage" in result && result.isAboutMessage) || request.launch.signal?.aborted) return result;
    firstObjection ??= result;
  }
  return firstObjection as CommitResult;
}

async function tryCommit(
  checkout: Checkout,
  { baseline, trailers, seal, signsOff, launch, checked }: CommitRequest,
  { subject, paths, head }: { subject: string | null; paths: string[]; head: string | null },
): Promise<CommitResult> {
  const { dir } = checkout;
  const message =
    subject === null
      ? [...(await amendFlags(dir)), ...trailers.flatMap((trailer) => ["--trailer", trailer])]
      : ["--cleanup=whitespace", `--message=${subject}\n\n${trailers.join("\n")}`];
  const commit = [...COMMIT, ...message, ...(signsOff ? ["--signoff"] : [])];
  // Git writes the message here once the pre-commit hook has passed.
  const messageFile = join(gitDirOf(dir), "COMMIT_EDITMSG");
  rmSync(messageFile, { force: true });
  const options = { ...launch, env: { ...launch.env, ...AS_RALPH }, stdin: joinNul(paths) };
  const result = await tryGitInTurn(dir, [STAGE, commit, STATUS], options);
  if (result.ok) {
    const status = parseStatus(result.stdout);
    const moved = checked?.rewritten(status, await stagedByHook(checkout, baseline)) ?? [];
    if (moved.length === 0 || !head)
      return { ok: true, subject, status: await takeInRewrites(checkout, baseline, status) };
    await git(dir, ["reset", "--quiet", "--soft", head]);
    return { ok: false, moved };
  }
  // A stop or a timeout can come once the commit is made, as in a post-commit hook.
  if (await findCommit(dir, baseline.head, seal)) {
    await signOutside(dir, baseline);
    return { ok: true, subject, status: await readStatus(dir) };
  }
  // Git gives 128 for troubles of its own, which no agent can fix, and 1 where a hook said no.
  if (result.code === 128) throw gitFailure(dir, ["commit"], result);
  return { ok: false, hookOutput: result.stderr, isAboutMessage: result.code === 1 && existsSync(messageFile) };
}

const amendFlags = async (dir: string): Promise<string[]> => [
  "--amend",
  "--no-edit",
  ...(isSandboxed() ? [] : await signingFlags(dir, "HEAD")),
];

const preCommitHooks = new WeakMap<Checkout, boolean>();

/** The commit's files, where a hook may have added some. */
async function stagedByHook(checkout: Checkout, baseline: Baseline): Promise<string[]> {
  if (!preCommitHooks.has(checkout)) preCommitHooks.set(checkout, await hasHook(checkout.dir, "pre-commit"));
  const paths = preCommitHooks.get(checkout) ? await differingPaths(checkout.dir, baseline.content, "HEAD") : [];
  return paths.filter((path) => !checkout.isUntouched(baseline, path));
}

/** Takes the user's untouched files, and those of Ralph's that are not wanted, out of the agent's commits. */
export async function dropStrays(checkout: Checkout, baseline: Baseline, isWanted: IsWanted): Promise<void> {
  const committed = await pathsTouchedBy(checkout.dir, ["--first-parent", "--no-merges", `${baseline.head}..HEAD`]);
  const before = committed.some(checkout.own.has) ? await pathsIn(checkout.dir, baseline.head) : new Set();
  const strays = committed.filter((path) =>
    checkout.own.has(path) ? !(before.has(path) && isWanted(path)) : checkout.isUntouched(baseline, path),
  );
  await dropFromCommits(checkout.dir, baseline, strays);
}

export async function hasHook(dir: string, name: string): Promise<boolean> {
  return existsSync(resolve(dir, await git(dir, ["rev-parse", "--git-path", `hooks/${name}`])));
}

async function canAmend(dir: string, baseline: Baseline): Promise<boolean> {
  return (await lastFixed(dir, baseline)) !== (await git(dir, ["rev-parse", "HEAD"]));
}

/** A gate or a hook may have reformatted tracked files. They go into the commit too. */
export async function takeInRewrites({ dir, own }: Checkout, baseline: Baseline, known?: Status): Promise<Status> {
  const status = known ?? (await readStatus(dir));
  const rewritten = status.entries.filter((entry) => entry.kind === "tracked" && !own.has(entry.path));
  const amends = rewritten.length > 0 && (await canAmend(dir, baseline));
  if (amends) {
    await git(dir, STAGE, { stdin: joinNul(rewritten.map((entry) => entry.path)) });
    await git(dir, [...COMMIT, ...(await amendFlags(dir)), "--no-verify"], { env: AS_RALPH });
  }
  return (await signOutside(dir, baseline)) || amends ? readStatus(dir) : status;
}

/** The commit since `base` whose message holds this trailer. */
export async function findCommit(dir: string, base: string, trailer: string): Promise<string | null> {
  return (await git(dir, ["rev-list", "-1", "--fixed-strings", `--grep=${trailer}`, `${base}..HEAD`])) || null;
}
