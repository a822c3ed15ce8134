import type { QueuedBranch } from "@ralph/core/loops/live-status";
import { isOwned } from "@ralph/core/state/journal";
import { storePath } from "@ralph/core/state/store";
import { withLockInTurn } from "@ralph/core/system/lock-in-turn";
import { oneLine } from "@ralph/core/system/text";
import type { Emit } from "../events.ts";
import { WorktreeLane } from "../journal/worktree-lane.ts";
import type { Project } from "../project.ts";
import type { Worktree } from "../workplace/worktree.ts";
import { mergeBatch } from "./batch.ts";
import { BatchPlan } from "./batch-plan.ts";
import { mergeLane } from "./merge.ts";
import type { Merger } from "./merger.ts";

/** A merge that the user's edits are in the way of is tried again this often. */
const RETRY_WAITING_MS = 5000;

interface QueueOptions {
  /** When a merge that something was in the way of is tried again. */
  retry?: "now" | "when-due" | "never";
  /** A worker hands in the lane that it is in, and waits for no other. */
  ownLane?: string;
}

interface QueueSetup extends Project {
  signal: AbortSignal;
  /** Lanes that one of this process's workers is in. */
  busyLanes: ReadonlySet<string>;
  /** False while another run holds the checkout. */
  mayMoveBranch(): boolean;
  merger: Merger;
  /** For news of the queue as a whole. */
  emit: Emit;
}

/** A call of `process` that has not returned. It hears of the lanes that it waits for. */
interface Caller extends QueueOptions {
  emit: Emit;
  tried: Set<string>;
}

/** Decides which branches are merged when. One round goes on at a time, among all processes. */
export class MergeQueue {
  readonly #setup: QueueSetup;
  readonly #plan = new BatchPlan();
  readonly #callers = new Set<Caller>();
  readonly #lastTries = new Map<string, number>();
  #round: Promise<void> | null = null;
  #checking: readonly string[] = [];
  #lastShown = "";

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
    const { workspace } = this.#setup;
    const caller: Caller = { ...options, emit, tried: new Set() };
    const lanes = (): WorktreeLane[] =>
      options.ownLane ? [WorktreeLane.find(workspace, options.ownLane) ?? []].flat() : WorktreeLane.all(workspace);
    this.#callers.add(caller);
    try {
      if (this.#round && options.ownLane) this.#show(this.#checking);
      while (lanes().some((lane) => this.#isDue(lane, caller)) && this.#mayMerge()) {
        // Callers share each round, which is how their lanes come to be checked together.
        this.#round ??= this.withLock(() => this.#takeRound()).finally(() => {
          this.#round = null;
        });
        await this.#round;
      }
    } finally {
      this.#callers.delete(caller);
    }
    return caller.tried.size > 0;
  }

  #mayMerge(): boolean {
    return !this.#setup.signal.aborted && this.#setup.mayMoveBranch();
  }

  /** Checks one batch, or merges one branch alone. */
  async #takeRound(): Promise<void> {
    const { merger } = this.#setup;
    const due = this.#lanesInOrder()
      .map((lane) => ({ lane, callers: [...this.#callers].filter((caller) => this.#isDue(lane, caller)) }))
      .filter(({ callers }) => callers.length > 0);
    if (due.length === 0 || !this.#mayMerge()) return;
    const step = this.#plan.next(due.map(({ lane }) => ({ id: lane.id, target: lane.worktree.target })));
    const chosen = "batch" in step ? step.batch : [step.alone];
    const places = due.flatMap(({ lane, callers: [first] }): Worktree | [] =>
      first && chosen.includes(lane.id) ? merger.open(lane, first.emit) : [],
    );

    let settled = chosen;
    try {
      if ("batch" in step) {
        const outcome = await mergeBatch(places, merger, (ids) => this.#show(ids));
        this.#plan.note(outcome);
        settled = chosen.filter((id) => !outcome.red.includes(id) && !outcome.apart.includes(id));
      } else {
        this.#show(chosen);
        for (const place of places) await mergeLane(place, merger);
      }
    } finally {
      this.#show([]);
    }
    for (const { lane, callers } of due.filter(({ lane }) => settled.includes(lane.id))) {
      this.#lastTries.set(lane.id, Date.now());
      for (const { tried } of callers) tried.add(lane.id);
    }
  }

  #lanesInOrder(): WorktreeLane[] {
    const since = (lane: WorktreeLane): number => lane.worktree.queue?.sinceMs ?? 0;
    return WorktreeLane.all(this.#setup.workspace).sort((a, b) => since(a) - since(b));
  }

  #isDue({ id, record, worktree: { queue, passed } }: WorktreeLane, caller: Caller): boolean {
    const { config, busyLanes } = this.#setup;
    const { retry = "when-due", ownLane, tried } = caller;
    if (tried.has(id) || (ownLane ? id !== ownLane : busyLanes.has(id))) return false;
    // Its loop was killed between passing a task and queueing it.
    if (!queue) return passed.length > 0 && !isOwned(record) && config.parallel.merge_policy !== "manual";
    if (queue.detail !== null && retry === "never") return false;
    if (queue.status !== "waiting") return queue.status === "queued";
    return retry === "now" || Date.now() - (this.#lastTries.get(id) ?? 0) > RETRY_WAITING_MS;
  }

  /** Tells what is being checked and what waits, if that has changed. */
  #show(ids: readonly string[]): void {
    this.#checking = ids;
    const [checking, waiting]: [QueuedBranch[], QueuedBranch[]] = [[], []];
    for (const { id, subject, worktree } of this.#lanesInOrder()) {
      const branch = { id, title: oneLine(subject, 100) || id };
      if (ids.includes(id)) checking.push(branch);
      else if (worktree.queue?.status === "queued" || worktree.queue?.status === "waiting") waiting.push(branch);
    }
    const shown = JSON.stringify([checking, waiting]);
    if (shown !== this.#lastShown) this.#setup.emit({ type: "merge_queue", checking, waiting });
    this.#lastShown = shown;
  }
}
