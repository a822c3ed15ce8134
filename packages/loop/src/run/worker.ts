import { setTimeout as sleep } from "node:timers/promises";
import type { Entry } from "@ralph/core/state/entries";
import { awaitAgent } from "../agent/availability.ts";
import { processQueue } from "../delivery/queue.ts";
import { submitForMerge } from "../delivery/submit.ts";
import type { Emit } from "../events.ts";
import { park, releaseTask } from "../iteration/block.ts";
import { iterate } from "../iteration/iterate.ts";
import { recoverLane } from "../iteration/recover.ts";
import { hasPassed } from "../iteration/verdict.ts";
import { enterWorktree, leaveWorktree } from "../workplace/worktree/enter-leave.ts";
import { inWorktree, type WorktreeSite } from "../workplace/worktree/lane.ts";
import { refreshWorktree } from "../workplace/worktree/refresh.ts";
import { tendHome } from "./home.ts";
import { findEntry, haltOnError, isEnding, type Run, type Site, saveLane } from "./run.ts";
import { type Taken, takeTask } from "./take.ts";
import { Crew } from "./worker-pool.ts";

const PAUSED_POLL_MS = 50;

/** Works through the tasks one at a time, in `base` unless they were begun elsewhere. */
export function workAlone(run: Run, base: Site): Promise<void> {
  return new Worker(run, new Crew(), 0, base).work();
}

/** Works with a worktree for each task. A failing worker ends the run, but the others first finish their iteration. */
export async function workInParallel(run: Run, base: Site): Promise<void> {
  const crew = new Crew();
  await new Worker(run, crew, 0, base).work({ untilSettled: true });
  const { max_workers } = run.config.parallel;
  const workers = Array.from({ length: max_workers }, (_, index) => new Worker(run, crew, index + 1, null));
  await Promise.all(workers.map((worker) => worker.work().catch((error) => haltOnError(run, error))));
}

class Worker {
  readonly #run: Run;
  readonly #crew: Crew;
  /** 0 where the run has one worker only. */
  readonly #number: number;
  /** Where its tasks go unless they were begun elsewhere. Null gives each task a worktree. */
  readonly #base: Site | null;
  readonly #emit: Emit;
  #site: Site | null;
  #toldOfWait = false;
  /** The merge of its last task, which the next one need not wait for. */
  #merging: Promise<void> = Promise.resolve();

  constructor(run: Run, crew: Crew, number: number, base: Site | null) {
    this.#run = run;
    this.#crew = crew;
    this.#number = number;
    this.#base = base;
    this.#site = base;
    this.#emit = run.emitAs(number);
  }

  /** Takes task after task until none is left for it or the run ends; or only until the base's own is settled. */
  async work({ untilSettled = false } = {}): Promise<void> {
    const run = this.#run;
    try {
      while (!isEnding(run) && !(untilSettled && !this.#base?.lane.work)) {
        if (run.control.paused) {
          await run.limits.whileWaiting(() => sleep(PAUSED_POLL_MS));
          continue;
        }
        const taken = await this.#take();
        if (taken.kind === "task") await this.#workOn(taken);
        else if (taken.kind === "wait" && !untilSettled) await this.#wait(taken);
        else return;
      }
    } finally {
      await this.#returnToBase().finally(() => this.#merging);
      this.#crew.wakeIdle();
    }
  }

  async #take(): Promise<Taken> {
    const run = this.#run;
    if (await tendHome(run, this.#emit)) this.#base?.checkout.remember(null);
    if (this.#site?.lane.work) await dropOrphanedWork(this.#site);
    if (!this.#site?.lane.work) await this.#returnToBase();

    const taken = await takeTask(run, this.#crew, this.#site?.lane ?? null);
    if (taken.kind !== "none" || isEnding(run)) return taken;
    // A merge that had to wait may be able to land by now, and tasks may depend on it.
    if (!(await processQueue(run, this.#emit, { retry: "now" }))) return taken;
    this.#base?.checkout.remember(null);
    return takeTask(run, this.#crew, this.#site?.lane ?? null);
  }

  async #wait({ otherLoop }: Extract<Taken, { kind: "wait" }>): Promise<void> {
    if (otherLoop && !this.#toldOfWait && this.#number <= 1) {
      const detail = "another loop holds the remaining tasks";
      this.#emit({ type: "waiting", cause: "other_loop", untilMs: null, detail });
      this.#toldOfWait = true;
    }
    await this.#crew.idle();
  }

  async #workOn({ entry, lane }: Extract<Taken, { kind: "task" }>): Promise<void> {
    if (this.#toldOfWait) this.#emit({ type: "resumed" });
    this.#toldOfWait = false;
    if (this.#site?.lane !== lane) this.#site = await enterWorktree(this.#run, lane, entry.task, this.#number);
    const site = this.#site;
    await runIteration(site, entry, site === this.#base ? this.#emit : site.emit);
    if (inWorktree(site) && site.lane.worktree.passed.some(({ key }) => key === entry.record.key)) {
      await this.#submit(site);
    }
    this.#crew.atWork--;
    if (!site.lane.work) await this.#returnToBase();
    this.#crew.wakeIdle();
    await pauseBetweenIterations(this.#run);
  }

  /** With slow gates the queue is long, so one of several workers goes on. The run itself then tells of the merge. */
  async #submit(site: WorktreeSite): Promise<void> {
    const run = this.#run;
    if (this.#base || run.config.parallel.max_workers === 1) return submitForMerge(site);
    await this.#merging;
    this.#site = null;
    const told = { ...site, emit: site.emitAs(0) };
    this.#merging = submitForMerge(told)
      .finally(() => {
        this.#crew.wakeIdle();
        return leaveWorktree(told);
      })
      .catch((error) => haltOnError(run, error))
      .finally(() => this.#crew.wakeIdle());
  }

  async #returnToBase(): Promise<void> {
    const left = this.#site;
    this.#site = this.#base;
    if (left && left !== this.#base) await leaveWorktree(left);
  }
}

/** Work on a task that was blocked by hand, or that `--task-id` passes over, must not pass as another task's. */
async function dropOrphanedWork(site: Site): Promise<void> {
  const { run, lane, ledger } = site;
  const task = findEntry(ledger.read().entries, lane.work?.key)?.task;
  const passedOver = task?.status === "open" && (run.taskId ?? task.id) !== task.id;
  if (lane.work && (task?.status === "blocked" || passedOver)) await park(site, lane.work);
}

async function runIteration(site: Site, chosen: Entry, emit: Emit): Promise<void> {
  const { run, lane } = site;
  const { key } = chosen.record;
  await refreshWorktree(site);
  // Fixing a crash may just have settled the task.
  const isWanted = (): boolean =>
    lane.holds === key && findEntry(run.ledger.read().entries, key)?.task.status === "open";

  // A wait for a usage limit can last all night, and other loops' merges need not share it.
  const meanwhile = async (): Promise<boolean> => {
    const tried = await processQueue(run, emit, { retry: "never" });
    if (tried) site.checkout.remember(null);
    return tried;
  };

  const goesAhead = isWanted() && !isEnding(run);
  const agent = goesAhead && (lane.work?.claimed ? run.agents.main : await awaitAgent(run, emit, { meanwhile }));
  const entry = findEntry(run.ledger.read().entries, key);
  if (agent && entry && isWanted()) {
    const verdict = await iterate(site, entry, agent).catch(async (error: unknown) => {
      // Leave no unchecked tick behind if that can be helped; otherwise the next run sees to it.
      await recoverLane(site).catch(() => {});
      throw error;
    });
    if (verdict.outcome === "cut_short") run.limits.iterations--;
    else run.limits.noteProgress(verdict.progressed || hasPassed(verdict));
    run.lastTask = key;
  } else {
    run.limits.iterations--;
    if (lane.work) saveLane(site);
    else releaseTask(site);
  }
}

async function pauseBetweenIterations(run: Run): Promise<void> {
  const { sleep_seconds_between_iters: seconds, max_iterations } = run.config.loop;
  if (seconds === 0 || run.limits.iterations >= max_iterations) return;
  if (!run.ledger.read().entries.some(({ task }) => task.status === "open")) return;
  await run.control.sleepUntil(Date.now() + seconds * 1000, () => isEnding(run));
}
