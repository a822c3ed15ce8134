import type { Entry } from "@ralph/core/state/entries";
import type { Work } from "@ralph/core/state/lane";
import { git, splitNul } from "@ralph/core/system/git";
import { editTree, type GitCall, joinNul, stagePaths } from "@ralph/core/system/git-snapshot";
import { withScratchFolder } from "@ralph/core/system/scratch";
import { listSome } from "@ralph/core/system/text";
import { inform, warn } from "../events.ts";
import { isLockFile } from "../git/changed-files.ts";
import type { Checkout } from "../git/checkout.ts";
import { PATHS_ON_STDIN } from "../git/history.ts";
import { isFileAt, obstaclesTo } from "../git/obstacles.ts";
import { commitOf } from "../git/refs.ts";
import { differingPaths, pathsIn } from "../git/status.ts";
import { quoteTitles } from "../tasks/edits-in-words.ts";
import { entryIn } from "../tasks/entries.ts";
import { moveSubmodules, noteMovedFiles } from "./follow-tree.ts";
import { newWork } from "./work.ts";
import type { OpenLane } from "./workplace.ts";

interface MergedWork {
  tree: string;
  /** Files that did not merge. They hold conflict markers, where git can write any. */
  conflicts: string[];
  /** Lock files that did not merge, and so stay as `onto` has them: their tool writes them anew. */
  leftOut: string[];
}

/** The tree that the commit `onto` becomes with the branch's work in it. No file changes. */
export async function mergeSavedWork({ dir, own }: Checkout, branch: string, onto: string): Promise<MergedWork> {
  const tip = `refs/heads/${branch}`;
  const base = await startOfWork(dir, tip);
  const reset = (call: GitCall, commit: string, paths: string[]): Promise<unknown> | null =>
    paths.length > 0 ? call(["reset", "-q", commit, ...PATHS_ON_STDIN], { stdin: joinNul(paths) }) : null;
  // The agent's own commits may hold its tick, or edits to Ralph's settings.
  const ownPaths = (await differingPaths(dir, base, tip)).filter(own.has);
  const work = await editTree(dir, tip, async (call) => reset(call, base, ownPaths));

  const [conflicts, leftOut]: [string[], string[]] = [[], []];
  async function merge(call: GitCall, scratch: string): Promise<void> {
    const inScratch: GitCall = (args, options) => call([`--work-tree=${scratch}`, ...args], options);
    await inScratch(["merge-recursive", base, "--", onto, work]).catch(async (error) => {
      const stages = splitNul(await call(["ls-files", "--unmerged", "-z"]));
      if (stages.length === 0) throw error;
      for (const path of new Set(stages.map((line) => line.slice(line.indexOf("\t") + 1))))
        (isLockFile(path) ? leftOut : conflicts).push(path);
      const written = conflicts.filter((path) => isFileAt(scratch, path));
      await reset(call, onto, [...leftOut, ...conflicts]);
      await stagePaths(inScratch, written);
    });
  }
  const tree = await withScratchFolder((scratch) => editTree(dir, onto, (call) => merge(call, scratch)));
  return { tree, conflicts, leftOut };
}

/** The files that the merged work changes, and those among them that would destroy something which git does not hold. */
export async function filesOf(
  dir: string,
  onto: string,
  tree: string,
): Promise<Record<"paths" | "obstructed", string[]>> {
  const paths = await differingPaths(dir, onto, tree);
  const tracked = paths.length > 0 ? await pathsIn(dir, onto) : new Set();
  return { paths, obstructed: paths.filter((path) => obstaclesTo(dir, path).some((other) => !tracked.has(other))) };
}

/** Writes `work.lastChanges` as `tree` has them. On record first, so that a crash leaves no doubt whose files they are. */
export async function putBack(
  place: Pick<OpenLane, "workspace" | "lane" | "ledger" | "emit">,
  work: Work,
  tree: string,
): Promise<void> {
  const { workspace, lane, ledger } = place;
  lane.restoreWork(ledger.source, work);
  noteMovedFiles(workspace, lane.id, work.lastChanges);
  const stdin = joinNul(work.lastChanges);
  if (stdin) await git(lane.dir, ["restore", `--source=${tree}`, "--worktree", ...PATHS_ON_STDIN], { stdin });
  await moveSubmodules(place, tree);
}

/** Starts a task from the work that was saved for it. What does not fit any more is left to its agent. True where it did. */
export async function resumeSavedWork(place: OpenLane, entry: Entry): Promise<boolean> {
  const { lane, checkout, ledger, emit } = place;
  const { key, resume_from: branch } = entry.record;
  if (!branch) return false;
  // The lane has work of this task's only where a crash has cut this short.
  const mayResume = (lane.work?.key ?? key) === key && (await commitOf(lane.dir, `refs/heads/${branch}`)) !== null;
  if (mayResume) {
    const baseline =
      lane.work?.baseline ?? (await checkout.takeBaseline(lane.id, await checkout.status({ fresh: true })));
    const { tree, conflicts, leftOut } = await mergeSavedWork(checkout, branch, baseline.content);
    const { paths, obstructed } = await filesOf(lane.dir, baseline.content, tree);
    const changes = lane.work?.lastChanges ?? paths.filter((path) => !obstructed.includes(path));
    const misfits = { branch, conflicts, leftOut: [...leftOut, ...paths.filter((path) => !changes.includes(path))] };
    await putBack(place, { ...newWork(entry, baseline, changes), misfits }, tree);
    if (changes.length > 0) inform(emit, `Restored ${listSome(changes)} from ${branch}.`);
  } else warn(emit, `The work on ${branch} could not be restored, so ${quoteTitles([entry.task])} starts afresh.`);
  await ledger.update(({ entries }) => delete entryIn(entries, key)?.record.resume_from);
  return mayResume;
}

/** Where the branch left HEAD. Pushed commits were reverted, not removed, so there the revert shows the start. */
async function startOfWork(dir: string, tip: string): Promise<string> {
  const fork = await git(dir, ["merge-base", "HEAD", tip]);
  const reverts = await git(dir, ["rev-list", "--parents", "--grep=^Revert unfinished work: ", `${fork}..HEAD`]);
  const revert = reverts.split("\n").find((line) => line.endsWith(` ${fork}`));
  return revert?.split(" ")[0] ?? fork;
}
