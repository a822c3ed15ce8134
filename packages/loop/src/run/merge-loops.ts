import { RalphError } from "@ralph/core/errors";
import { branchTip } from "@ralph/core/loops/branch";
import { loopBranch } from "@ralph/core/loops/checkouts";
import { newLoopId } from "@ralph/core/loops/presence";
import { refuseBesideForeignLoop } from "@ralph/core/loops/registry";
import { readMergeQueue } from "@ralph/core/merge-queue/queue";
import { isOwned, lanes } from "@ralph/core/state/journal";
import { Ledger } from "@ralph/core/state/ledger";
import { projectLanes } from "@ralph/core/state/worktree-lanes";
import { tryLock } from "@ralph/core/system/lock";
import { listSome } from "@ralph/core/system/text";
import type { Workspace } from "@ralph/core/workspace";
import { adoptBranch, MERGING } from "../delivery/adopt.ts";
import { requireGit } from "../git/preflight.ts";
import { readStatus } from "../git/status.ts";
import { checkoutLock } from "../journal/locks.ts";
import { enqueue, recordedState } from "../journal/merge-log.ts";
import { WorktreeLane } from "../journal/worktree-lane.ts";
import { removeSpares } from "../workplace/worktree/remove.ts";
import { installInCheckout } from "./between-iterations.ts";
import { type Opening, withRun } from "./open-run.ts";
import { recoverProject } from "./recover-project.ts";
import type { Surroundings } from "./request.ts";

export interface MergeReport {
  id: string;
  /** `queued`: a running loop will merge it, or a stop came first. `waiting`: something is in its way. */
  state: "merged" | "queued" | "waiting" | "needs-review" | "discarded";
  reason: string | null;
  commit: string | null;
}

/** The ids of a project's branches that wait to be merged and need no review, oldest first. */
export function pendingMerges(projectRoot: string): string[] {
  const known = projectLanes(projectRoot).map(({ lane }) => lane);
  const inQueue = readMergeQueue(projectRoot)
    .entries.filter(({ state }) => state === "queued" || state === "merging")
    .map(({ loopId }) => loopId);
  // A crash may have kept a lane out of the queue's file.
  const unlisted = known
    .filter(({ worktree }) => worktree && worktree.passed.length > 0 && worktree.queue?.status !== "needs_review")
    .map(({ id }) => id);
  const running = known
    .filter((lane) => isOwned(lane) && lane.worktree?.queue?.status !== "queued")
    .map(({ id }) => id);
  return [...new Set([...inQueue, ...unlisted])].filter((id) => !running.includes(id));
}

/** Merges these loops' branches into the checkout. If a loop is running there, that loop does it instead. */
export async function mergeLoops(surroundings: Surroundings, ids: readonly string[]): Promise<MergeReport[]> {
  const { workspace } = surroundings;
  requireGit(workspace);
  refuseBesideForeignLoop(workspace.projectRoot);
  for (const id of ids) await queueLoop(workspace, id);

  const release = await tryLock(checkoutLock(workspace));
  try {
    if (release) await mergeQueued(surroundings, `Merging ${listSome(ids)}`);
  } finally {
    await release?.();
  }
  return ids.map((id) => reportOn(workspace, id));
}

async function queueLoop(workspace: Workspace, id: string): Promise<void> {
  const adopted = WorktreeLane.find(workspace, id) ? null : await adoptBranch(workspace, id);
  const mergedMeanwhile =
    recordedState(workspace, id) === "merged" && !(await branchTip(workspace.root, loopBranch(id)));
  const newTarget = await targetInPlaceOfLost(workspace, id);
  // Under the lock by which a worker takes a lane up.
  await new Ledger(workspace, MERGING).exclusively(() => {
    const lane = WorktreeLane.find(workspace, id) ?? adopted;
    if (!lane || lane.worktree.queue?.status === "queued") return;
    if (lane === adopted && mergedMeanwhile) return;
    if (isOwned(lane.record)) {
      throw new RalphError(`Loop ${id} is still running.`, { hint: `Let it end, or run: ralph loops stop ${id}` });
    }
    if (newTarget) lane.note({ target: newTarget });
    enqueue(workspace, lane);
  });
}

/** Only after review, so that the user has been told. */
async function targetInPlaceOfLost(workspace: Workspace, id: string): Promise<string | null> {
  const worktree = lanes.get(workspace, id)?.worktree;
  if (worktree?.queue?.status !== "needs_review" || (await branchTip(workspace.root, worktree.target))) return null;
  return (await readStatus(workspace.root)).branch;
}

function mergeQueued(surroundings: Surroundings, label: string): Promise<void> {
  const loopId = newLoopId();
  const opening: Opening = { source: MERGING, prompt: null, loopId, primary: true, mergesOnly: true, label };
  return withRun(surroundings, opening, async (run) => {
    await recoverProject(run);
    await run.queue.process(run.loop.emit);
    await removeSpares({ ledger: run.ledger, emit: run.loop.emit }, run.spares);
    await installInCheckout(run);
    run.lifetime.end({ reason: surroundings.control.stopReason ?? "completed", message: "" });
  });
}

function reportOn(workspace: Workspace, id: string): MergeReport {
  const queued = lanes.get(workspace, id)?.worktree?.queue;
  const states = { queued: "queued", manual: "queued", waiting: "waiting", needs_review: "needs-review" } as const;
  if (queued) return { id, state: states[queued.status], reason: queued.detail, commit: null };
  const entry = readMergeQueue(workspace.projectRoot).entries.find(({ loopId }) => loopId === id);
  return entry?.state === "merged"
    ? { id, state: "merged", reason: null, commit: entry.mergeCommit }
    : { id, state: "discarded", reason: entry?.discardReason ?? null, commit: null };
}
