import { setTimeout as sleep } from "node:timers/promises";
import type { Entry } from "@ralph/core/state/entries";
import { IN_PLACE, passedKeys } from "@ralph/core/state/lane";
import type { Emit } from "../events.ts";
import { iterate } from "../iteration/iterate.ts";
import { WorktreeLane } from "../journal/worktree-lane.ts";
import { findEntry } from "../tasks/entries.ts";
import { setAside } from "../workplace/set-aside.ts";
import { maintainCheckout } from "./between-iterations.ts";
import { announce } from "./listeners/announce.ts";
import { type ActiveLane, openWorktree, recoverLane } from "./open-lane.ts";
import type { Run, Scope } from "./run.ts";
import { type Taken, takeTask } from "./take.ts";
import { WorkerPool } from "./worker-pool.ts";

const PAUSED_POLL_MS = 50;

/** Works through the tasks: one at a time in `base`, unless they were begun elsewhere, or in a worktree each. */
export async function workThroughTasks(run: Run, scope: Scope, base: ActiveLane): Promise<void> {
  const pool = new WorkerPool();
  const parallel = scope.placement === "parallel";
  await new Worker(run, scope, pool, 0, base).work({ untilSettled: parallel });
  if (!parallel) return;
  run.busyLanes.delete(IN_PLACE);
  const { max_workers } = run.config.parallel;
  const workers = Array.from({ length: max_workers }, (_, index) => new Worker(run, scope, pool, index + 1, null));
  // A failing worker ends the run, but the others first finish their iteration.
  await Promise.all(workers.map((worker) => worker.work().catch(run.lifetime.fail)));
}

class Worker {
  readonly #run: Run;
  readonly #scope: Scope;
  readonly #pool: WorkerPool;
  /** 0 where the run has one worker only. */
  readonly #number: number;
  /** Where its tasks go unless they were begun elsewhere. Null gives each task a worktree. */
  readonly #base: ActiveLane | null;
  readonly #emit: Emit;
  #current: ActiveLane | null;
  #toldOfWait = false;
  /** The delivery of its last task, which the next one need not wait for. */
  #delivering: Promise<void> = Promise.resolve();

  constructor(run: Run, scope: Scope, pool: WorkerPool, number: number, base: ActiveLane | null) {
    this.#run = run;
    this.#scope = scope;
    this.#pool = pool;
    this.#number = number;
    this.#base = base;
    this.#current = base;
    this.#emit = run.loop.emitAs(number);
  }

  /** Takes task after task until none is left for it or the run ends; or only until the base's own is settled. */
  async work({ untilSettled = false } = {}): Promise<void> {
    const { lifetime } = this.#run;
    try {
      while (!lifetime.isEnding() && !(untilSettled && !this.#base?.place.lane.work)) {
        if (lifetime.control.paused) {
          await lifetime.whileWaiting(() => sleep(PAUSED_POLL_MS));
          continue;
        }
        const taken = await this.#take();
        if (taken.kind === "task") await this.#workOn(taken);
        else if (taken.kind === "wait" && !untilSettled) await this.#wait(taken);
        else return;
      }
    } finally {
      await this.#returnToBase().finally(() => this.#delivering);
      this.#pool.wakeIdle();
    }
  }

  async #take(): Promise<Taken> {
    const run = this.#run;
    const take = (): Promise<Taken> => takeTask(run, this.#scope, this.#pool, this.#current?.place.lane ?? null);
    if (await maintainCheckout(run, this.#emit)) this.#base?.place.checkout.remember(null);
    if (this.#current) await dropOrphanedWork(this.#current, this.#scope);
    if (!this.#current?.place.lane.work) await this.#returnToBase();

    const taken = await take();
    if (taken.kind !== "none" || run.lifetime.isEnding()) return taken;
    // A merge that had to wait may be able to land by now, and tasks may depend on it.
    if (!(await run.queue.process(this.#emit, { retry: "now" }))) return taken;
    this.#base?.place.checkout.remember(null);
    return take();
  }

  async #wait({ otherLoop }: Extract<Taken, { kind: "wait" }>): Promise<void> {
    if (otherLoop && !this.#toldOfWait && this.#number <= 1) {
      const detail = "another loop holds the remaining tasks";
      this.#emit({ type: "waiting", cause: "other_loop", untilMs: null, detail });
      this.#toldOfWait = true;
    }
    await this.#pool.idle();
  }

  async #workOn({ entry, lane }: Extract<Taken, { kind: "task" }>): Promise<void> {
    const run = this.#run;
    if (this.#toldOfWait) this.#emit({ type: "resumed" });
    this.#toldOfWait = false;
    if (lane) {
      // A loop of its own, so that it can be listed, followed and steered.
      const loop = await announce(run, { id: lane.id, prompt: entry.task.title, worktreePath: lane.dir }, this.#number);
      this.#current = openWorktree(run, lane, loop);
    }
    const active = this.#current as ActiveLane;
    await runIteration(run, active, entry);
    if (passedKeys(active.place.lane.record).includes(entry.record.key)) await this.#deliver(active);
    this.#pool.atWork--;
    if (!active.place.lane.work) await this.#returnToBase();
    this.#pool.wakeIdle();
    await pauseBetweenIterations(run);
  }

  /** With slow gates the queue is long, so one of several workers goes on. The run itself then tells of the merge. */
  async #deliver(active: ActiveLane): Promise<void> {
    const run = this.#run;
    const { lane } = active.place;
    if (this.#base || run.config.parallel.max_workers === 1 || !(lane instanceof WorktreeLane)) {
      const stuck = await active.delivery.deliver();
      // A loop has one worktree, and cannot go on in it on top of work that did not land.
      if (stuck && active === this.#base) run.lifetime.end({ reason: stuck, message: "" });
      return;
    }
    await this.#delivering;
    this.#current = null;
    const handedOver = openWorktree(run, lane, active.loop, active.loop.emitAs(0));
    this.#delivering = handedOver.delivery
      .deliver()
      .finally(() => {
        this.#pool.wakeIdle();
        return leaveLane(run, handedOver);
      })
      .then(() => {}, run.lifetime.fail)
      .finally(() => this.#pool.wakeIdle());
  }

  async #returnToBase(): Promise<void> {
    const left = this.#current;
    this.#current = this.#base;
    if (left && left !== this.#base) await leaveLane(this.#run, left);
  }
}

/** Lets go of a task's own worktree, and takes its loop off the list. */
async function leaveLane({ busyLanes, steering }: Run, { place, loop }: ActiveLane): Promise<void> {
  try {
    await place.leave();
  } finally {
    busyLanes.delete(place.lane.id);
    steering.forget(loop.presence.eventsFile);
    await loop.close(place.lane.work ? "stopped" : "ended");
  }
}

/** Work on a task that was blocked by hand, or that `--task-id` passes over, must not pass as another task's. */
async function dropOrphanedWork({ place }: ActiveLane, { taskId }: Scope): Promise<void> {
  const { work } = place.lane;
  const task = findEntry(place.ledger, work?.key)?.task;
  const passedOver = task?.status === "open" && (taskId ?? task.id) !== task.id;
  if (work && (task?.status === "blocked" || passedOver)) await setAside(place, work, null);
}

async function runIteration(run: Run, active: ActiveLane, { record: { key } }: Entry): Promise<void> {
  const { ledger, lifetime, limits, agents, checks, prompts, steering, queue } = run;
  const { place, delivery } = active;
  const { lane, emit } = place;
  if (await place.prepare()) await recoverLane(run, active);
  // Recovery may just have settled the task.
  const isWanted = (): boolean => lane.record.holds === key && findEntry(ledger, key)?.task.status === "open";

  // A wait for a usage limit can last all night, and other loops' merges need not share it.
  const meanwhile = async (): Promise<boolean> => {
    const tried = await queue.process(emit, { retry: "never" });
    if (tried) place.checkout.remember(null);
    return tried;
  };

  const goesAhead = isWanted() && !lifetime.isEnding();
  const agent =
    goesAhead && (lane.state.phase === "claimed" ? agents.pool.main : await agents.next(emit, { meanwhile }));
  const entry = findEntry(ledger, key);
  if (!agent || !entry || !isWanted()) {
    limits.iterations--;
    if (!lane.work) lane.finishTask();
    return;
  }
  try {
    const verdict = await iterate({ place, delivery, agents, checks, prompts, steering }, entry, agent);
    lifetime.end(limits.noteIteration(key, verdict));
  } catch (error) {
    // Leave no unchecked tick behind if that can be helped; otherwise the next run sees to it.
    await recoverLane(run, active).catch(() => {});
    throw error;
  }
}

async function pauseBetweenIterations({ config, ledger, lifetime, limits }: Run): Promise<void> {
  const { sleep_seconds_between_iters: seconds, max_iterations } = config.loop;
  if (seconds === 0 || limits.iterations >= max_iterations) return;
  if (!ledger.read().entries.some(({ task }) => task.status === "open")) return;
  await lifetime.control.sleepUntil(Date.now() + seconds * 1000, () => lifetime.isEnding());
}
