import { RalphError } from "@ralph/core/errors";
import { appendMergeEvent } from "@ralph/core/merge-queue/queue";
import { oneLine } from "@ralph/core/system/text";
import { commitOf } from "../git/refs.ts";
import { differingPaths, readStatus } from "../git/status.ts";
import { branchRef } from "../git/worktree.ts";
import { recordQueued } from "../journal/merge-log.ts";
import { withLog } from "../workplace/workplace.ts";
import { endMerge } from "../workplace/worktree/end-merge.ts";
import { isCheckedOut } from "../workplace/worktree/prepare.ts";
import { forgetBranchlessLane } from "../workplace/worktree/remove.ts";
import type { OpenWorktree, Worktree } from "../workplace/worktree.ts";
import { combine } from "./combine.ts";
import { land, resumeLanding } from "./land.ts";
import { announceMerging, type Merger, MOST_ROUNDS, readyWorktree, withSpare } from "./merger.ts";
import { findObstacle } from "./obstacle.ts";
import { notePassed } from "./passed-tree.ts";

/** Where a merge stands that has not landed. */
interface Setback {
  status: "queued" | "waiting" | "needs_review";
  detail: string | null;
}

const CUT_SHORT: Setback = { status: "queued", detail: null };
const forReview = (detail: string): Setback => ({ status: "needs_review", detail });

/** Takes one queued lane as far as it can go, with an agent's help. The caller holds the merge lock and may move the branch. */
export async function mergeLane(queued: Worktree, merger: Merger): Promise<void> {
  const { workspace, lane, emit } = queued;
  if (await resumeLanding(queued)) return;
  if (!(await commitOf(workspace.root, branchRef(lane)))) return forgetBranchlessLane(queued);
  recordQueued(workspace, lane);
  const place = withSpare(queued, merger);

  const setback = await tryMerge(place, merger).catch((error: unknown): Setback => {
    // Trouble with one branch must not end the run that happens to merge it.
    if (!(error instanceof RalphError) || lane.state.phase === "landing" || lane.state.phase === "landed") throw error;
    return forReview(oneLine(error.message, 400));
  });
  if (!setback) return;
  const { status, detail } = setback;
  if (isCheckedOut(place)) await endMerge(place);
  if (status !== "needs_review") recordQueued(workspace, lane);
  else appendMergeEvent(workspace.projectRoot, lane.id, { type: "needs_review", reason: detail ?? "" });
  if (detail !== null && detail !== lane.worktree.queue?.detail)
    emit({ type: "merge", id: lane.id, state: status === "queued" ? "waiting" : status, detail });
  lane.setQueueStatus(status, detail);
}

/** Null once it has landed. */
async function tryMerge(place: Worktree, merger: Merger): Promise<Setback | null> {
  const { lane } = place;
  const red = merger.redTrees.get(lane.id);
  merger.redTrees.delete(lane.id);
  const waitFor = (detail: string): Setback => ({ status: merger.isCheckoutInUse() ? "queued" : "waiting", detail });
  const tip = await readyWorktree(place, merger);
  if (!tip) return CUT_SHORT;
  const branch = lane.worktree.target;

  for (let round = 0; round < MOST_ROUNDS; round++) {
    const { target, obstacle } = await lookAtTarget(place, tip);
    if (!target) return forReview(`its target ${branch} is gone; a retry merges it into the checkout's branch`);
    if (obstacle) return waitFor(obstacle);
    if (round === 0) announceMerging(place);
    lane.startMerge(tip);
    const sides = { target, tip, red };
    const combined = await withLog(place, `merge-${lane.id}`, (context) => combine(place, merger, sides, context));
    if ("reason" in combined) return place.launcher.signal.aborted ? CUT_SHORT : forReview(combined.reason);

    const { checked, proof, results } = combined;
    notePassed(place, checked.tree, results);
    const outcome = await land(place, [{ place, tip, tree: checked.tree, checked, proof }], target);
    if (outcome === "landed") return merger.gates.accept(results).then(() => null);
    if (outcome !== "moved") return waitFor(outcome.obstacle);
    await endMerge(place);
  }
  return { status: "waiting", detail: `${branch} kept moving while the gates ran` };
}

/** The commit to merge with. Looking for obstacles first spares gates and agent a merge that could not land. */
async function lookAtTarget(place: OpenWorktree, tip: string): Promise<{ target?: string; obstacle?: string | null }> {
  const { workspace, lane, checkout } = place;
  const branch = lane.worktree.target;
  const status = await readStatus(workspace.root);
  const target = status.branch === branch ? status.head : await commitOf(workspace.root, `refs/heads/${branch}`);
  if (!target) return {};
  const isUsers = (path: string): boolean => !checkout.own.has(path);
  const mayCollide = status.entries.some(({ path }) => isUsers(path)) || status.ignored.some(isUsers);
  const paths = mayCollide ? (await differingPaths(workspace.root, `${target}...${tip}`)).filter(isUsers) : [];
  return { target, obstacle: findObstacle(workspace, branch, status, paths) };
}
