import { isOwned, lanes } from "@ralph/core/state/journal";
import { storePath } from "@ralph/core/state/store";
import type { Emit } from "../events.ts";
import { mayTouchHome } from "../journal/checkout-lock.ts";
import type { Run } from "../run/run.ts";
import { openSite } from "../run/site.ts";
import { hasWorktree, type WorktreeLane } from "../workplace/worktree/lane.ts";
import { withLockInTurn } from "../workplace/worktree/lock-in-turn.ts";
import { mergeLane } from "./merge.ts";

/** A merge that the user's edits are in the way of is tried again this often. */
const RETRY_WAITING_MS = 5000;

interface QueueOptions {
  /** When a merge that something was in the way of is tried again. */
  retry?: "now" | "when-due" | "never";
  /** A worker merges its own lane, so that the others can go on with theirs. */
  ownLane?: string;
}

const lastTries = new WeakMap<Run, Map<string, number>>();

/** One merge at a time, among all processes. A stop ends the wait, and `action` is then left undone. */
export async function withMergeLock({ workspace, control }: Run, action: () => Promise<void>): Promise<void> {
  const { signal } = control;
  await withLockInTurn(storePath(workspace, "merge"), action, signal).catch((error) => {
    if (!signal.aborted || error?.name !== "AbortError") throw error;
  });
}

/**
 * Merges what is queued, oldest first, unless another run holds the checkout: then that one will.
 * True where it tried any, so that the checkout may have changed.
 */
export async function processQueue(run: Run, emit: Emit, options: QueueOptions = {}): Promise<boolean> {
  const tried = new Set<string>();
  const next = (): WorktreeLane | undefined => dueLanes(run, options).find(({ id }) => !tried.has(id));
  const mayMerge = (): boolean => !run.control.signal.aborted && mayTouchHome(run);
  while (next() && mayMerge()) {
    await withMergeLock(run, async () => {
      const lane = next();
      if (!lane || !mayMerge()) return;
      tried.add(lane.id);
      await mergeLane({ ...openSite(run, lane), emit, lane });
      lastTries.set(run, (lastTries.get(run) ?? new Map()).set(lane.id, Date.now()));
    });
  }
  return tried.size > 0;
}

function dueLanes(run: Run, { retry = "when-due", ownLane }: QueueOptions): WorktreeLane[] {
  const isDue = (lane: WorktreeLane): boolean => {
    const { merge, mergeDetail, passed } = lane.worktree;
    if (mergeDetail !== null && retry === "never") return false;
    if (merge === "waiting")
      return retry === "now" || Date.now() - (lastTries.get(run)?.get(lane.id) ?? 0) > RETRY_WAITING_MS;
    if (merge) return merge === "queued";
    // Its loop was killed between passing a task and queueing it.
    return passed.length > 0 && !isOwned(lane) && run.config.parallel.merge_policy !== "manual";
  };
  return lanes
    .all(run.workspace)
    .filter(hasWorktree)
    .filter((lane) => (ownLane ? lane.id === ownLane : !run.busyLanes.has(lane.id)) && isDue(lane))
    .sort((a, b) => a.worktree.queuedMs - b.worktree.queuedMs);
}
