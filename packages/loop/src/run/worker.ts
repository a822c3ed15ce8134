import { setTimeout as sleep } from "node:timers/promises";
import type { Entry } from "@ralph/core/state/entries";
import { lanesOf } from "@ralph/core/state/journal";
import { IN_PLACE, passedKeys } from "@ralph/core/state/lane";
import { warn } from "../events.ts";
import { iterate } from "../iteration/iterate.ts";
import { NO_VERDICT, type Verdict } from "../iteration/verdict.ts";
import { WorktreeLane } from "../journal/worktree-lane.ts";
import { quoteTitles } from "../tasks/edits-in-words.ts";
import { findEntry } from "../tasks/entries.ts";
import { resumeSavedWork } from "../workplace/saved-work.ts";
import type { Workplace } from "../workplace/workplace.ts";
import { maintainCheckout } from "./between-iterations.ts";
import { withTaskHooks } from "./hooks.ts";
import { announce } from "./listeners/announce.ts";
import { type ActiveLane, openWorktree, recoverLane } from "./open-lane.ts";
import { setAsideIfWithdrawn, untilWithdrawn } from "./remote/withdrawn.ts";
import type { Run, Scope } from "./run.ts";
import { type Taken, takeTask } from "./take.ts";
import { WorkerPool } from "./worker-pool.ts";

const PAUSED_POLL_MS = 50;

interface WorkerSetup {
  scope: Scope;
  pool: WorkerPool;
  /** 0 where the run has one worker only. */
  number: number;
  /** Where its tasks go unless they were begun elsewhere. Null gives each task a worktree. */
  base: ActiveLane | null;
}

/** Works through the tasks: one at a time in `base`, unless they were begun elsewhere, or in a worktree each. */
export async function workThroughTasks(run: Run, scope: Scope, base: ActiveLane): Promise<void> {
  const pool = new WorkerPool();
  await work(run, { scope, pool, number: 0, base });
  if (scope.placement !== "parallel") return;
  // The task goes on from this work in a worktree, beside the others.
  const { work: unfinished } = base.place.lane;
  if (unfinished && !run.lifetime.isEnding()) await base.place.setAside(unfinished, null);
  run.busyLanes.delete(IN_PLACE);
  if (run.fleet) return run.fleet.work(scope, pool);
  const numbers = Array.from({ length: run.config.parallel.max_workers }, (_, index) => index + 1);
  // A failing worker ends the run, but the others first finish their iteration.
  await Promise.all(numbers.map((number) => work(run, { scope, pool, number, base: null }).catch(run.lifetime.fail)));
}

/** One worker: takes task after task until none is left for it or the run ends. */
async function work(run: Run, { scope, pool, number, base }: WorkerSetup): Promise<void> {
  const { lifetime, queue } = run;
  const emit = run.loop.emitAs(number);
  /** Before its workers start, a parallel run checks a claim that was left in the checkout, and does no more there. */
  const onlyFinishes = scope.placement === "parallel" && base !== null;
  let current = base;
  let toldOfWait = false;
  /** The delivery of its last task, which the next one need not wait for. */
  let delivering: Promise<unknown> = Promise.resolve();

  try {
    while (!lifetime.isEnding() && !(onlyFinishes && base.place.lane.state.phase !== "claimed")) {
      if (lifetime.control.paused) {
        await lifetime.whileWaiting(() => sleep(PAUSED_POLL_MS));
        continue;
      }
      const taken = await nextTask();
      if (taken.kind === "task") await workOn(taken.entry, taken.lane);
      else if (taken.kind === "wait" && !onlyFinishes) await wait(taken.otherLoop);
      else return;
    }
  } finally {
    await returnToBase().finally(() => delivering);
    pool.wakeIdle();
  }

  async function nextTask(): Promise<Taken> {
    const take = (): Promise<Taken> => takeTask(run, scope, pool, current?.place.lane ?? null);
    if (await maintainCheckout(run, emit)) base?.place.checkout.remember(null);
    if (current) await dropOrphanedWork(current, scope);
    if (!current?.place.lane.work) await returnToBase();

    const taken = await take();
    // A merge that had to wait may be able to land by now, and tasks may depend on it.
    if (taken.kind !== "none" || lifetime.isEnding() || !(await queue.process(emit, { retry: "now" }))) return taken;
    base?.place.checkout.remember(null);
    return take();
  }

  async function wait(otherLoop: boolean): Promise<void> {
    if (otherLoop && !toldOfWait && number <= 1) {
      emit({ type: "waiting", cause: "other_loop", untilMs: null, detail: "another loop holds the remaining tasks" });
      toldOfWait = true;
    }
    await pool.idle();
  }

  async function workOn(entry: Entry, lane: WorktreeLane | null): Promise<void> {
    if (toldOfWait) emit({ type: "resumed" });
    toldOfWait = false;
    if (lane) {
      emit({ type: "task_taken", task: { id: entry.task.id, title: entry.task.title } });
      if (lane.worktree.job) {
        warn(
          emit,
          `${quoteTitles([entry.task])} was with a fleet. Without --fleet, that iteration is done again here.`,
        );
        lane.note({ job: undefined });
      }
      // A loop of its own, so that it can be listed, followed and steered.
      const loop = await announce(run, { id: lane.id, prompt: entry.task.title, worktreePath: lane.dir }, number);
      current = openWorktree(run, lane, loop);
    }
    const active = current as ActiveLane;
    await runIteration(run, active, entry);
    if (passedKeys(active.place.lane.record).includes(entry.record.key)) await deliver(active);
    pool.atWork--;
    if (!active.place.lane.work) await returnToBase();
    await run.remote?.tell();
    pool.wakeIdle();
    await pauseBetweenIterations(run);
  }

  /** With slow gates the queue is long, so one of several workers goes on. The run itself then tells of the merge. */
  async function deliver(active: ActiveLane): Promise<void> {
    const { lane } = active.place;
    if (base || run.config.parallel.max_workers === 1 || !(lane instanceof WorktreeLane)) {
      const stuck = await active.delivery.deliver();
      // A loop has one worktree, and cannot go on in it on top of work that did not land.
      if (stuck && active === base) lifetime.end({ reason: stuck, message: "" });
      return;
    }
    await delivering;
    if (hasUntakenTasks(run)) await active.delivery.vacate?.();
    current = null;
    const handedOver = openWorktree(run, lane, active.loop, active.loop.emitAs(0));
    const delivered = handedOver.delivery.deliver().finally(pool.wakeIdle);
    delivering = delivered.finally(() => leaveLane(run, handedOver)).catch(lifetime.fail);
    void delivering.finally(pool.wakeIdle);
  }

  async function returnToBase(): Promise<void> {
    const left = current;
    current = base;
    if (left && left !== base) await leaveLane(run, left);
  }
}

function hasUntakenTasks({ workspace, source, ledger }: Run): boolean {
  const taken = lanesOf(workspace, source).flatMap((lane) => [lane.holds, ...passedKeys(lane)]);
  return ledger.read().entries.some(({ task, record }) => task.status === "open" && !taken.includes(record.key));
}

/** Lets go of a task's own worktree, and takes its loop off the list. */
export async function leaveLane({ busyLanes, steering }: Run, { place, loop }: ActiveLane): Promise<void> {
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
  const { task, record } = findEntry(place.ledger, work?.key) ?? {};
  const wasClosed = task?.status === "done" && record?.issue !== undefined;
  const passedOver = task?.status === "open" && (taskId ?? task.id) !== task.id;
  if (work && (task?.status === "blocked" || task?.status === "deferred" || passedOver || wasClosed))
    await place.setAside(work, null);
}

async function runIteration(run: Run, active: ActiveLane, { record: { key } }: Entry): Promise<void> {
  const { ledger, lifetime, limits, agents, checks, gates, prompts, steering, queue } = run;
  const { place, delivery } = active;
  const { lane, emit } = place;
  const isOurs = (await run.remote?.claim(key)) ?? true;
  if (isOurs && (await place.prepare())) {
    await recoverLane(run, active);
    const taken = lane.record.holds === key && findEntry(ledger, key);
    if (taken && (await resumeSavedWork(place, taken))) await place.prepare();
  }
  // Recovery may just have settled the task.
  const isWanted = (): boolean => isOurs && lane.record.holds === key && findEntry(ledger, key)?.task.status === "open";

  // A wait for a usage limit can last all night, and other loops' merges need not share it.
  const meanwhile = async (): Promise<boolean> => {
    const tried = await queue.process(emit, { retry: "never" });
    if (tried) place.checkout.remember(null);
    return tried;
  };

  const [goesAhead, needsAgent] = [isWanted() && !lifetime.isEnding(), lane.state.phase !== "claimed"];
  const due = goesAhead ? findEntry(ledger, key) : undefined;
  const obstacle = due && needsAgent && agents.pool.obstacleTo(due);
  if (obstacle) return conclude(due, { ...NO_VERDICT, skipped: obstacle });
  const agent = due && (needsAgent ? await agents.next(emit, { entry: due, meanwhile }) : agents.pool.main);
  const entry = findEntry(ledger, key);
  if (!agent || !entry || !isWanted()) {
    limits.iterations--;
    if (!lane.work) lane.finishTask();
    else if (run.remote) await setAsideIfWithdrawn(place, key);
    return;
  }
  try {
    const tools = { place, delivery, agents, checks, gates, prompts, steering };
    const once = (where: Workplace): Promise<Verdict> => iterate({ ...tools, place: where }, entry, agent);
    const unlessWithdrawn = (): Promise<Verdict> => (run.remote ? untilWithdrawn(place, key, once) : once(place));
    await conclude(entry, await withTaskHooks({ place, entry, agent }, lifetime, unlessWithdrawn));
  } catch (error) {
    // Leave no unchecked tick behind if that can be helped; otherwise the next run sees to it.
    await recoverLane(run, active).catch(() => {});
    throw error;
  }

  async function conclude(entry: Entry, verdict: Verdict): Promise<void> {
    lifetime.end(limits.noteIteration(key, verdict));
    if (verdict.skipped) await run.skipped.add(entry, verdict.skipped, emit);
    // The work of a skipped task must not pass as the next one's.
    if (verdict.skipped && lane.work && ledger.source.kind === "list") await place.setAside(lane.work, null);
    else if (verdict.outcome === "cut_short" && !lane.work && lane.record.holds === key) lane.finishTask();
  }
}

export async function pauseBetweenIterations({ config, ledger, lifetime, limits }: Run): Promise<void> {
  const { sleep_seconds_between_iters: seconds, max_iterations } = config.loop;
  if (seconds === 0 || limits.iterations >= max_iterations) return;
  if (!ledger.read().entries.some(({ task }) => task.status === "open")) return;
  await lifetime.control.sleepUntil(Date.now() + seconds * 1000, () => lifetime.isEnding());
}
