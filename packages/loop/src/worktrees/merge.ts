import { appendMergeEvent, readMergeQueue } from "@ralph/core/merge-queue/queue";
import { git } from "@ralph/core/system/git";
import { commitWorkingTree } from "@ralph/core/system/git-snapshot";
import { commitOf, saveWork } from "../git/refs.ts";
import { unfinishedOperation } from "../git/repair.ts";
import { readStatus } from "../git/status.ts";
import { onErrand } from "../run/site.ts";
import { combine } from "./combine.ts";
import { branchRef } from "./git-worktree.ts";
import { findObstacle, land, resumeLanding } from "./land.ts";
import { makeWorktree, prepareWorktree } from "./lifecycle.ts";
import { removeCopies } from "./list-copy.ts";
import { type MergeSite, saveMerge, setMergeState } from "./merge-state.ts";

type Result = { state: "merged" } | { state: "waiting" | "needs_review"; detail: string } | { state: "queued" };

/** The user may commit while the gates run; the merge is then made again on the new tip. */
const MOST_ROUNDS = 3;

/** Takes one queued lane as far as it can go. The caller holds the merge lock and may move the branch. */
export async function mergeLane(site: MergeSite): Promise<void> {
  const { run, lane, emit } = site;
  const { workspace } = run;
  if (await resumeLanding(site)) return;
  const result = await tryMerge(site);
  if (result.state === "merged") return;

  const detail = "detail" in result ? result.detail : null;
  const entry = readMergeQueue(workspace.projectRoot).entries.find(({ loopId }) => loopId === lane.id);
  if (result.state === "needs_review")
    appendMergeEvent(workspace.projectRoot, lane.id, { type: "needs_review", reason: result.detail });
  else if (entry?.state !== "queued")
    appendMergeEvent(workspace.projectRoot, lane.id, { type: "queued", prompt: entry?.prompt ?? "" });
  if (detail !== lane.worktree.mergeDetail || result.state !== lane.worktree.merge)
    emit({ type: "merge", id: lane.id, state: result.state, detail });
  setMergeState(workspace, lane, result.state, detail);
}

async function tryMerge(site: MergeSite): Promise<Result> {
  const { run, lane, emit } = site;
  const { workspace } = run;
  if (!(await commitOf(workspace.root, branchRef(lane))))
    return { state: "needs_review", detail: `the branch ralph/${lane.id} is gone` };
  await makeWorktree(run, lane);
  await prepareWorktree(site);
  if (!lane.worktree.ready) return { state: "queued" };
  await abandonTrial(site, true);
  const tip = await commitLeftovers(site);
  if (typeof tip !== "string") return tip;

  for (let round = 0; round < MOST_ROUNDS; round++) {
    const target = await commitOf(workspace.root, `refs/heads/${lane.worktree.target}`);
    if (!target)
      return {
        state: "needs_review",
        detail: `the branch ${lane.worktree.target}, which it was to be merged into, is gone`,
      };
    const obstacle = await findObstacle(site, target, `${target}...${tip}`);
    if (obstacle) return { state: "waiting", detail: obstacle };

    if (round === 0) {
      appendMergeEvent(workspace.projectRoot, lane.id, { type: "merging", pid: process.pid });
      emit({ type: "merge", id: lane.id, state: "merging", detail: null });
    }
    lane.worktree.trying = tip;
    saveMerge(workspace, lane);
    const combined = await onErrand(site, `merge-${lane.id}`, (bench) => combine({ ...bench, site }, target));
    const landed = "tree" in combined ? await land(site, { ...combined, target, tip }) : null;
    if (landed === "landed") return { state: "merged" };
    await abandonTrial(site, combined.mended);
    if ("problem" in combined)
      return combined.problem === null ? { state: "queued" } : { state: "needs_review", detail: combined.problem };
    if (landed && landed !== "moved") return { state: "waiting", detail: landed.obstacle };
  }
  return { state: "waiting", detail: `${lane.worktree.target} kept moving while the gates ran` };
}

/** Puts the worktree back on the branch's own tip, after a trial merge that failed or was cut off. */
async function abandonTrial({ run, lane, checkout }: MergeSite, worthSaving: boolean): Promise<void> {
  const { trying } = lane.worktree;
  if (!trying) return;
  const { entries } = await readStatus(lane.dir);
  if (worthSaving) {
    const litter = new Set(lane.worktree.litter);
    await saveWork(
      lane.dir,
      entries.map(({ path }) => path).filter((path) => !litter.has(path) && !checkout.own.has(path)),
      "merge",
    );
  }
  if (unfinishedOperation(lane.dir) === "rebase") await git(lane.dir, ["rebase", "--quit"]);
  await git(lane.dir, ["symbolic-ref", "HEAD", branchRef(lane)]);
  await git(lane.dir, ["reset", "--quiet", "--hard", trying]);
  const untracked = entries.filter(({ kind }) => kind === "untracked").map(({ path }) => path);
  Object.assign(lane.worktree, { trying: null, litter: [...new Set([...lane.worktree.litter, ...untracked])] });
  saveMerge(run.workspace, lane);
}

/** Commits what a person or a stopped agent left in the worktree, and gives the branch's tip. */
async function commitLeftovers(site: MergeSite): Promise<string | Result> {
  const { lane, checkout } = site;
  const { head, branch, entries } = await readStatus(lane.dir);
  const operation = unfinishedOperation(lane.dir);
  if (operation || !head || `refs/heads/${branch}` !== branchRef(lane)) {
    const trouble = operation ? `has a git ${operation} in progress` : `is not on the branch ralph/${lane.id}`;
    return { state: "needs_review", detail: `its worktree ${lane.dir} ${trouble}` };
  }
  const litter = new Set(lane.worktree.litter);
  const paths = entries
    .filter(({ path, kind }) => !checkout.own.has(path) && !(kind === "untracked" && litter.has(path)))
    .map(({ path }) => path);
  const tip =
    paths.length > 0
      ? await commitWorkingTree(lane.dir, { message: "Keep what was left uncommitted in the worktree", paths })
      : head;
  removeCopies(site);
  if (entries.some(({ kind }) => kind !== "untracked") || tip !== head || site.lane.source.kind === "list") {
    await git(lane.dir, ["reset", "--quiet", "--hard", tip]);
  }
  return tip;
}
