import { setTimeout as sleep } from "node:timers/promises";
import { appendMergeEvent } from "@ralph/core/merge-queue/queue";
import { isOwned, type Lane, lanes, type WorktreeNote } from "@ralph/core/state/journal";
import { vaultPath } from "@ralph/core/state/vault";
import { withLock } from "@ralph/core/system/lock";
import type { Workspace } from "@ralph/core/workspace";
import type { Emit } from "../events.ts";
import { mayTouchHome } from "../run/checkout-lock.ts";
import { halt, type Run, type Site } from "../run/run.ts";
import { openSite } from "../run/site.ts";
import { mergeLane } from "./merge.ts";
import { setMergeState, type WorktreeLane } from "./merge-state.ts";

const POLL_MS = 100;
/** A merge that the user's edits are in the way of is tried again this often. */
const RETRY_WAITING_MS = 2000;

/** One merge at a time, among all processes. */
export const withMergeLock = <T>(workspace: Workspace, action: () => Promise<T>): Promise<T> =>
  withLock(vaultPath(workspace, "merge"), action, { waitMs: Infinity });

const lastTried = new WeakMap<Run, Map<string, number>>();

function dueLanes(run: Run, patient: boolean): WorktreeLane[] {
  const isDue = ({ id, worktree }: Lane): boolean =>
    worktree?.merge === "queued" ||
    (worktree?.merge === "waiting" && !(patient && Date.now() - (lastTried.get(run)?.get(id) ?? 0) < RETRY_WAITING_MS));
  return lanes
    .all(run.workspace)
    .filter((lane): lane is WorktreeLane => isDue(lane))
    .sort((a, b) => a.iteration - b.iteration);
}

/** Merges what is queued, oldest first, unless another run holds the checkout: then that one will. */
export async function processQueue(run: Run, emit: Emit, { patient = true, only = "" } = {}): Promise<void> {
  // A worker merges its own lane, so that the others can go on with theirs.
  const isMine = (lane: Lane): boolean => (only ? lane.id === only : !run.busyLanes.has(lane.id));
  for (const { id } of dueLanes(run, patient).filter(isMine)) {
    await withMergeLock(run.workspace, async () => {
      const lane = dueLanes(run, patient).find((due) => due.id === id);
      if (!lane || run.control.signal.aborted || !mayTouchHome(run)) return;
      lastTried.set(run, (lastTried.get(run) ?? new Map()).set(id, Date.now()));
      await mergeLane({ ...openSite(run, lane, { ...run, emit }), lane });
    });
  }
}

export function enqueue(
  { workspace }: Pick<Run, "workspace">,
  lane: WorktreeLane,
  merge: "queued" | "manual",
  prompt: string,
): void {
  appendMergeEvent(workspace.projectRoot, lane.id, { type: "queued", prompt });
  setMergeState(workspace, lane, merge, null);
}

/** Queues a lane whose task has passed, and sees the merge through unless merging is left to the user. */
export async function submitForMerge(site: Site): Promise<void> {
  const { run, lane, emit } = site;
  const { worktree } = lane;
  if (!worktree) return;
  const manual = run.config.parallel.merge_policy === "manual";
  enqueue(
    run,
    lane as WorktreeLane,
    manual ? "manual" : "queued",
    run.prompt ?? worktree.passed.map(({ title }) => title).join("; "),
  );
  emit({
    type: "merge",
    id: lane.id,
    state: "queued",
    detail: manual ? `merge it with: ralph loops merge ${lane.id}` : null,
  });
  if (manual) return;

  const now = (): WorktreeNote | null => lanes.get(run.workspace, lane.id)?.worktree ?? null;
  for (let told = false; now()?.merge === "queued" && !run.control.signal.aborted; told = true) {
    await processQueue(run, emit, { only: lane.id });
    if (now()?.merge !== "queued") break;
    if (!told)
      emit({
        type: "merge",
        id: lane.id,
        state: "waiting",
        detail: "it lands between the iterations of the loop in the checkout",
      });
    await run.limits.whileWaiting(() => sleep(POLL_MS));
  }
  lane.worktree = now() ?? { ...worktree, passed: [], merge: null };
  site.checkout.remember(null);
  // A loop has one worktree, and cannot go on in it on top of work that did not land.
  if (lane.worktree.servesLoop && lane.worktree.merge && isOwned(lane)) {
    halt(run, { reason: lane.worktree.merge === "needs_review" ? "needs_review" : "awaiting_merge", message: "" });
  }
}
