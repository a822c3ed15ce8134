import { isOwned } from "@ralph/core/state/journal";
import { storePath } from "@ralph/core/state/store";
import { withLockInTurn } from "@ralph/core/system/lock-in-turn";
import type { Emit } from "../events.ts";
import { WorktreeLane } from "../journal/worktree-lane.ts";
import type { Project } from "../project.ts";

/** A merge that the user's edits are in the way of is tried again this often. */
const RETRY_WAITING_MS = 5000;

interface QueueOptions {
  /** When a merge that something was in the way of is tried again. */
  retry?: "now" | "when-due" | "never";
  /** A worker merges its own lane, so that the others can go on with theirs. */
  ownLane?: string;
}

interface QueueSetup extends Project {
  signal: AbortSignal;
  /** Lanes that one of this process's workers is in. */
  busyLanes: ReadonlySet<string>;
  /** False while another run holds the checkout. */
  mayMoveBranch(): boolean;
  merge(lane: WorktreeLane, emit: Emit): Promise<void>;
}

/** Decides which branch is merged when. One merge goes on at a time, among all processes. */
export class MergeQueue {
  readonly #setup: QueueSetup;
  readonly #lastTries = new Map<string, number>();

  constructor(setup: QueueSetup) {
    this.#setup = setup;
  }

  /** A stop ends the wait for the lock, and `action` is then left undone. */
  async withLock(action: () => Promise<void>): Promise<void> {
    const { workspace, signal } = this.#setup;
    await withLockInTurn(storePath(workspace, "merge"), action, signal).catch((error) => {
      if (!signal.aborted || error?.name !== "AbortError") throw error;
    });
  }

  /**
   * Merges what is queued, oldest first, unless another run holds the checkout: then that one will.
   * True where it tried any, so that the checkout may have changed.
   */
  async process(emit: Emit, options: QueueOptions = {}): Promise<boolean> {
    const { signal, mayMoveBranch, merge } = this.#setup;
    const tried = new Set<string>();
    const next = (): WorktreeLane | undefined => this.#dueLanes(options).find(({ id }) => !tried.has(id));
    const mayMerge = (): boolean => !signal.aborted && mayMoveBranch();
    while (next() && mayMerge()) {
      await this.withLock(async () => {
        const lane = next();
        if (!lane || !mayMerge()) return;
        tried.add(lane.id);
        await merge(lane, emit);
        this.#lastTries.set(lane.id, Date.now());
      });
    }
    return tried.size > 0;
  }

  #dueLanes({ retry = "when-due", ownLane }: QueueOptions): WorktreeLane[] {
    const { workspace, config, busyLanes } = this.#setup;
    const isDue = ({ id, record, worktree: { queue, passed } }: WorktreeLane): boolean => {
      // Its loop was killed between passing a task and queueing it.
      if (!queue) return passed.length > 0 && !isOwned(record) && config.parallel.merge_policy !== "manual";
      if (queue.detail !== null && retry === "never") return false;
      if (queue.status !== "waiting") return queue.status === "queued";
      return retry === "now" || Date.now() - (this.#lastTries.get(id) ?? 0) > RETRY_WAITING_MS;
    };
    return WorktreeLane.all(workspace)
      .filter((lane) => (ownLane ? lane.id === ownLane : !busyLanes.has(lane.id)) && isDue(lane))
      .sort((a, b) => (a.worktree.queue?.sinceMs ?? 0) - (b.worktree.queue?.sinceMs ?? 0));
  }
}
