import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { appendMergeEvent } from "@ralph/core/merge-queue/queue";
import { isOwned } from "@ralph/core/state/journal";
import { IN_PLACE, passedKeys, type TreeAndHead } from "@ralph/core/state/lane";
import { markDone } from "@ralph/core/state/outcomes";
import { type Proof, proofOf } from "@ralph/core/state/proof";
import { statsOf } from "@ralph/core/system/files";
import { type GitResult, tryGit } from "@ralph/core/system/git";
import { commitWorkingTree } from "@ralph/core/system/git-snapshot";
import { insideRoot } from "@ralph/core/system/paths";
import { saveSubmodules } from "@ralph/core/system/submodules";
import { listSome, oneLine } from "@ralph/core/system/text";
import { Checkout, removeFile } from "../git/checkout.ts";
import { resetPaths, signingFlags } from "../git/history.ts";
import { isAncestor, keepCommit } from "../git/refs.ts";
import { clearStaleLocks, letGitFinish } from "../git/stale-locks.ts";
import { differingPaths, readStatus } from "../git/status.ts";
import { recordedState } from "../journal/merge-log.ts";
import { announceDone } from "../tasks/progress.ts";
import { moveSubmodules, noteMovedFiles } from "../workplace/follow-tree.ts";
import { removeIfUnused } from "../workplace/worktree/remove.ts";
import type { OpenWorktree } from "../workplace/worktree.ts";
import { bookkeepingPaths, makeMergeCommit } from "./merge-commit.ts";
import { findObstacle } from "./obstacle.ts";

/**
 * Moves files, branch and index in one git process, which goes on to the end even if Ralph is killed.
 * `git merge --ff-only` would refuse over an edited task list. Git takes a file that was only touched for
 * an edited one until it has looked again, hence the refresh.
 */
const ADVANCE = `!advance() {
  ref=$1 from=$2 tree=$3 to=$4 why=$5; shift 5
  git update-index -q --refresh
  git read-tree -m -u "$from" "$tree" && git update-ref -m "$why" "$ref" "$to" "$from" &&
    { [ $# = 0 ] || git --literal-pathspecs reset -q "$to" -- "$@"; }
}; advance`;

/** An editor's git holds the index for a moment now and then. */
const LOCKED_INDEX_TRIES = 10;

/** One branch's part in a landing. */
export interface CheckedMerge {
  place: OpenWorktree;
  tip: string;
  /** The target with this branch and those before it. The checks have passed on the last one's. */
  tree: string;
  /** What the lane's worktree holds. */
  checked: TreeAndHead;
  proof: Proof;
}

/** Makes a merge commit for each, and advances the checkout and its branch to the last in one step, unless the branch has moved. */
export async function land(
  { workspace, lane: first }: OpenWorktree,
  merges: readonly CheckedMerge[],
  target: string,
): Promise<"landed" | "moved" | { obstacle: string }> {
  const { root } = workspace;
  const branch = first.worktree.target;
  const { tree } = merges.at(-1) as CheckedMerge;
  const [status, paths, signing] = await Promise.all([
    readStatus(root),
    differingPaths(root, target, tree),
    signingFlags(root),
  ]);
  if (status.branch === branch && status.head !== target) return "moved";
  const obstacle = findObstacle(workspace, branch, status, paths);
  if (obstacle) return { obstacle };

  const made: (CheckedMerge & { commit: string })[] = [];
  const bookkeeping = new Set<string>();
  let last = target;
  for (const merge of merges) {
    const { place, tip } = merge;
    const bringsNothing = merges.length === 1 && paths.length === 0 && place.lane.worktree.passed.length === 0;
    const isMergedByHand = bringsNothing && (await isAncestor(root, tip, target));
    if (!isMergedByHand) {
      for (const path of bookkeepingPaths(place, status)) bookkeeping.add(path);
      const earlier = made.map((each) => each.place);
      const parts = { parents: [last, tip], bookkeeping: [...bookkeeping], earlier, signing };
      last = await makeMergeCommit(place, { ...merge, ...parts });
    }
    await saveSubmodules(place.lane.dir, workspace);
    made.push({ ...merge, commit: last });
  }
  for (const { place, tip, checked, commit, proof } of made) {
    if (place.lane.state.phase === "idle") place.lane.startMerge(tip);
    place.lane.startLanding(checked, commit, paths, proof, last);
  }

  const why = `ralph: merge ${listSome(made.map(({ place }) => place.lane.id))}`;
  const advanced = await advance(root, [`refs/heads/${branch}`, target, tree, last, why, ...bookkeeping]);
  let hasLanded = true;
  for (const { place, commit } of made) {
    if (advanced.ok) await finishLanding(place, commit);
    else hasLanded = await resumeLanding(place);
  }
  return hasLanded ? "landed" : { obstacle: `git could not update the checkout: ${oneLine(advanced.stderr, 300)}` };
}

async function advance(root: string, args: readonly string[]): Promise<GitResult> {
  for (let tries = 1; ; tries++) {
    const result = await tryGit(root, ["-c", `alias.ralph-advance=${ADVANCE}`, "ralph-advance", ...args]);
    if (!result.stderr.includes("index.lock") || result.ok || tries === LOCKED_INDEX_TRIES) return result;
    await sleep(100);
  }
}

/** Books a merge that the branch now has. Every step may be repeated after a crash. */
async function finishLanding(place: OpenWorktree, commit: string): Promise<void> {
  const { workspace, lane, ledger } = place;
  const keys = passedKeys(lane);
  noteMovedFiles(workspace, IN_PLACE, "paths" in lane.state ? lane.state.paths : []);
  await moveSubmodules({ ...place, lane: { id: IN_PLACE, dir: workspace.root } });
  await ledger.update((draft) => {
    const to = lane.worktree.passed.find(({ listMovedTo }) => listMovedTo)?.listMovedTo;
    if (to && draft.list) {
      draft.state.moved_list = { from: draft.list.file, to };
      // Git has left the list where it was, like all of Ralph's files.
      if (insideRoot(workspace.root, draft.list.file)) removeFile(workspace.root, draft.list.file);
    }
    for (const task of lane.worktree.passed) markDone(draft, task.key, { proof: proofOf(task), commit });
  });
  if (recordedState(workspace, lane.id) !== "merged")
    appendMergeEvent(workspace.projectRoot, lane.id, { type: "merged", commit });
  lane.finishLanding();
  announceMerged(place, commit, keys);
  // An owner goes on in its worktree or removes it, and the next merge need not wait for that.
  if (!isOwned(lane.record)) await removeIfUnused(place);
}

export function announceMerged(place: OpenWorktree, commit: string, keys: readonly string[]): void {
  place.emit({ type: "merge", id: place.lane.id, state: "merged", detail: commit.slice(0, 7) });
  announceDone(place, keys);
}

/** Finishes a landing that was cut off after the branch had moved (true), or takes back one that had not. */
export async function resumeLanding(place: OpenWorktree): Promise<boolean> {
  const { workspace, lane } = place;
  const { root, projectRoot } = workspace;
  if (lane.state.phase !== "landing") return false;
  const { commit, last = commit, paths } = lane.state;
  await letGitFinish(root);
  await clearStaleLocks(root, projectRoot);
  if (await isAncestor(root, commit, `refs/heads/${lane.worktree.target}`)) {
    await resetPaths(root, "HEAD", bookkeepingPaths(place, await readStatus(root)));
    await finishLanding(place, commit);
    return true;
  }
  await takeBack(place, last, paths);
  lane.cancelLanding();
  return false;
}

/** `paths` had no edits when the landing began. One that is neither version now, nor empty, has been edited since. */
async function takeBack({ workspace, checkout }: OpenWorktree, commit: string, paths: string[]): Promise<void> {
  const { root } = workspace;
  const onDisk = await commitWorkingTree(root, { message: "Saved by Ralph: a landing that was cut off", paths });
  const [changed, unlikeMerge] = await Promise.all([
    differingPaths(root, "HEAD", onDisk),
    differingPaths(root, commit, onDisk).then((found) => new Set(found)),
  ]);
  const isEmpty = (path: string): boolean => !statsOf(join(root, path))?.size;
  const written = changed.filter((path) => !unlikeMerge.has(path) || isEmpty(path));
  if (written.length > 0) await keepCommit(root, onDisk, "landing");
  const head = { content: "HEAD", untracked: {}, ignored: [], takenMs: 0 };
  await new Checkout(root, checkout.own, checkout.copies).restoreFiles(head, written);
  await resetPaths(root, "HEAD", written);
}
