import type { LoopEvent } from "@ralph/agents/loop-events";
import { isOwned, lanes, lanesOf } from "@ralph/core/state/journal";
import { Unavailable } from "@ralph/forge/errors";
import type { Ending } from "../../exec/lifetime.ts";
import { WorktreeLane } from "../../journal/worktree-lane.ts";
import { findEntry } from "../../tasks/entries.ts";
import { maintainCheckout } from "../between-iterations.ts";
import { announce } from "../listeners/announce.ts";
import { openWorktree } from "../open-lane.ts";
import type { Run, Scope } from "../run.ts";
import { hasWork, takeTask } from "../take.ts";
import { leaveLane, pauseBetweenIterations } from "../worker.ts";
import type { WorkerPool } from "../worker-pool.ts";
import { iterateOnFleet } from "./iterate.ts";
import type { Link } from "./link.ts";

/** Keeps as many iterations with the fleet as its workers have slots. Temporal chooses the worker. */
export async function handOutTasks(run: Run, link: Link, scope: Scope, pool: WorkerPool): Promise<void> {
  const { workspace, source, config, ledger, lifetime, limits, queue, busyLanes, loop } = run;
  const { roster, outbox } = link;
  /** By the number under which each is shown. */
  const underWay = new Map<number, Promise<unknown>>();
  const deliveries = new Set<Promise<unknown>>();
  let toldOf = "";

  try {
    await ledger.exclusively(takeUpOpenJobs);
    while (!lifetime.isEnding() && (await step()));
  } catch (error) {
    lifetime.fail(error);
  }
  await Promise.all(underWay.values());
  await Promise.all(deliveries);
  const openJobs = (): string[] => lanes.all(workspace).flatMap(({ worktree }) => worktree?.job?.id ?? []);
  // What is left now goes with the next run.
  await outbox.sweep(openJobs).catch(() => {});

  /** Those of a run that was killed. Their workers have gone on meanwhile. */
  function takeUpOpenJobs(): void {
    for (const record of lanesOf(workspace, source)) {
      if (!record.worktree?.job || isOwned(record)) continue;
      const lane = new WorktreeLane(workspace, record);
      lane.occupy();
      busyLanes.add(lane.id);
      limits.iterations++;
      pool.atWork++;
      start(lane);
    }
  }

  /** False once nothing is left to hand out or to wait for. */
  async function step(): Promise<boolean> {
    if (underWay.size + deliveries.size === 0 && !hasWork(run, scope)) {
      // A merge that had to wait may be able to land by now, and tasks may depend on it.
      await maintainCheckout(run, loop.emit);
      await queue.process(loop.emit, { retry: "now" });
      if (!hasWork(run, scope)) return false;
    }
    if (lifetime.control.paused) await lifetime.whileWaiting(() => pool.idle());
    else if (await hasFreeSlot()) {
      // While branches are being merged, this would wait for them.
      if (deliveries.size === 0) await maintainCheckout(run, loop.emit);
      const taken = await takeTask(run, scope, pool, null);
      if (taken.kind === "task") start(taken.lane as WorktreeLane);
      else if (taken.kind === "none" && underWay.size + deliveries.size === 0) return false;
      else await pool.idle();
    }
    return true;
  }

  /** Waits a moment where there is none. */
  async function hasFreeSlot(): Promise<boolean> {
    const obstacle = await roster.refresh().then(() => roster.obstacle(), asWait);
    const wait = obstacle && "type" in obstacle ? obstacle : null;
    if (obstacle && "reason" in obstacle) lifetime.end(obstacle);
    else if ((wait?.cause ?? "") !== toldOf) loop.emit(wait ?? { type: "resumed" });
    toldOf = wait?.cause ?? "";
    const isCapped = underWay.size >= (config.fleet.max_slots || Infinity);
    if (!obstacle && !isCapped && roster.freeSlots > 0) return true;
    await (wait?.untilMs ? lifetime.whileWaiting(() => pool.idle()) : pool.idle());
    lifetime.end(
      lifetime.timeLimit() ?? run.budget.reached(ledger.read().spent) ?? (pool.atWork > 0 ? null : limitIfOpen()),
    );
    return false;
  }

  function limitIfOpen(): Ending | null {
    return deliveries.size === 0 && hasWork(run, scope) ? limits.reached() : null;
  }

  function start(lane: WorktreeLane): void {
    let number = 1;
    while (underWay.has(number)) number++;
    roster.holders.set(lane.id, null);
    const job = workOn(lane, number).catch(lifetime.fail);
    underWay.set(
      number,
      job.finally(() => {
        underWay.delete(number);
        roster.holders.delete(lane.id);
        pool.wakeIdle();
      }),
    );
  }

  async function workOn(lane: WorktreeLane, number: number): Promise<void> {
    const prompt = findEntry(ledger, lane.record.holds)?.task.title ?? "";
    // A loop of its own, so that it can be listed and followed.
    const listed = await announce(run, { id: lane.id, prompt, worktreePath: lane.dir }, number);
    const active = openWorktree(run, lane, listed);
    await iterateOnFleet(run, link, active).catch(lifetime.fail);
    pool.atWork--;

    const handedOver = openWorktree(run, lane, listed, listed.emitAs(0));
    const delivering = lane.worktree.passed.length > 0 ? handedOver.delivery.deliver() : Promise.resolve();
    const delivery: Promise<unknown> = delivering
      .finally(() => leaveLane(run, handedOver))
      .then(() => run.remote?.tell())
      .catch(lifetime.fail)
      .finally(() => {
        deliveries.delete(delivery);
        pool.wakeIdle();
      });
    deliveries.add(delivery);
    // With one slot, each task builds on the one before it.
    if (roster.slots === 1 || config.fleet.max_slots === 1) await delivery;
    await pauseBetweenIterations(run);
  }
}

function asWait(error: unknown): Extract<LoopEvent, { type: "waiting" }> {
  if (!(error instanceof Unavailable)) throw error;
  return { type: "waiting", cause: "outage", untilMs: null, detail: error.message };
}
