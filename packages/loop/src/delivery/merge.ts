import { RalphError } from "@ralph/core/errors";
import { appendMergeEvent } from "@ralph/core/merge-queue/queue";
import { IN_PLACE, lanes, type Trial } from "@ralph/core/state/journal";
import { oneLine } from "@ralph/core/system/text";
import { commitOf } from "../git/refs.ts";
import { differingPaths, readStatus } from "../git/status.ts";
import { branchRef } from "../git/worktree.ts";
import { onErrand } from "../run/site.ts";
import { saveKeepingOwner, type WorktreeSite } from "../workplace/worktree/lane.ts";
import { isCheckedOut, prepareWorktree } from "../workplace/worktree/prepare.ts";
import { forgetBranchlessLane } from "../workplace/worktree/remove.ts";
import { combine } from "./combine.ts";
import { land, resumeLanding } from "./land.ts";
import { findObstacle } from "./obstacle.ts";
import { recordQueued, setMergeState } from "./queue-entry.ts";
import { settleBranch } from "./settle-branch.ts";
import { endTrial } from "./trial.ts";

/** Where a merge stands that has not landed. */
interface Setback {
  state: "queued" | "waiting" | "needs_review";
  detail: string | null;
}

const CUT_SHORT: Setback = { state: "queued", detail: null };

/** The user may commit while the gates run; the merge is then made again on the new tip. */
const MOST_ROUNDS = 3;

/** Takes one queued lane as far as it can go. The caller holds the merge lock and may move the branch. */
export async function mergeLane(site: WorktreeSite): Promise<void> {
  const { run, lane, emit } = site;
  const { workspace } = run;
  const { worktree } = lane;
  if (await resumeLanding(site)) return;
  const wasJustCommitted = run.busyLanes.has(lane.id);
  if (!wasJustCommitted && !(await commitOf(workspace.root, branchRef(lane)))) return forgetBranchlessLane(site);
  recordQueued(workspace, lane);

  const setback = await tryMerge(site).catch((error: unknown): Setback => {
    // Trouble with one branch must not end the run that happens to merge it.
    if (!(error instanceof RalphError) || worktree.landing || worktree.trial?.landed) throw error;
    return { state: "needs_review", detail: oneLine(error.message, 400) };
  });
  if (!setback) return;
  const { state, detail } = setback;
  if (worktree.trial && isCheckedOut(site)) await endTrial(site);
  if (state !== "needs_review") recordQueued(workspace, lane);
  else appendMergeEvent(workspace.projectRoot, lane.id, { type: "needs_review", reason: detail ?? "" });
  if (detail !== null && detail !== worktree.mergeDetail) {
    emit({ type: "merge", id: lane.id, state: state === "queued" ? "waiting" : state, detail });
  }
  setMergeState(workspace, lane, state, detail);
}

/** Null once it has landed. */
async function tryMerge(site: WorktreeSite): Promise<Setback | null> {
  const { run, lane, emit } = site;
  if (!(await prepareWorktree(site))) return CUT_SHORT;
  const tip = await settleBranch(site);

  for (let round = 0; round < MOST_ROUNDS; round++) {
    const target = await readyTarget(site, tip);
    if (typeof target !== "string") return target;
    if (round === 0) {
      appendMergeEvent(run.workspace.projectRoot, lane.id, { type: "merging", pid: process.pid });
      emit({ type: "merge", id: lane.id, state: "merging", detail: null });
    }
    const trial: Trial = { tip, checked: null, landed: null };
    lane.worktree.trial = trial;
    saveKeepingOwner(run.workspace, lane);

    const combined = await onErrand(site, `merge-${lane.id}`, (bench) => combine({ ...bench, site }, trial, target));
    if (combined.kind === "cut_short") return CUT_SHORT;
    if (combined.kind === "failed") return { state: "needs_review", detail: combined.reason };
    const outcome = await land(site, { ...combined, target, tip });
    if (outcome === "landed") return null;
    if (combined.fixed) trial.checked = null;
    if (outcome !== "moved") return waitingFor(site, outcome.obstacle);
    await endTrial(site);
  }
  return { state: "waiting", detail: `${lane.worktree.target} kept moving while the gates ran` };
}

/** The commit to merge with. Looking for obstacles first spares gates and agent a merge that could not land. */
async function readyTarget(site: WorktreeSite, tip: string): Promise<string | Setback> {
  const { run, lane, checkout } = site;
  const { root } = run.workspace;
  const branch = lane.worktree.target;
  const status = await readStatus(root);
  const target = status.branch === branch ? status.head : await commitOf(root, `refs/heads/${branch}`);
  if (!target)
    return {
      state: "needs_review",
      detail: `its target ${branch} is gone; a retry merges it into the checkout's branch`,
    };
  const isUsers = (path: string): boolean => !checkout.own.has(path);
  const mayCollide = status.entries.some(({ path }) => isUsers(path)) || status.ignored.some(isUsers);
  const paths = mayCollide ? (await differingPaths(root, `${target}...${tip}`)).filter(isUsers) : [];
  const obstacle = findObstacle(site, status, paths);
  return obstacle ? waitingFor(site, obstacle) : target;
}

/** What a running loop has in hand gets out of the way by itself, so the merge stays due. */
function waitingFor({ run }: WorktreeSite, obstacle: string): Setback {
  const passing = run.placement === "in-place" && lanes.get(run.workspace, IN_PLACE)?.holds;
  return { state: passing ? "queued" : "waiting", detail: obstacle };
}
