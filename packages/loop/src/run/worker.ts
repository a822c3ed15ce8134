import { setTimeout as sleep } from "node:timers/promises";
import type { Entry } from "@ralph/core/state/entries";
import { type Lane, lanes } from "@ralph/core/state/journal";
import { ownIdentity } from "@ralph/core/system/process-identity";
import { awaitAgent } from "../agent/availability.ts";
import type { Emit } from "../events.ts";
import { park, releaseTask } from "../iteration/block.ts";
import { iterate } from "../iteration/iterate.ts";
import { recoverLane } from "../iteration/recover.ts";
import { hasPassed } from "../iteration/verdict.ts";
import { enterWorktree, leaveWorktree, newTaskLane, refreshWorktree } from "../worktrees/lifecycle.ts";
import { submitForMerge } from "../worktrees/queue.ts";
import { type Choice, chooseTask } from "./choose.ts";
import { tendHome } from "./home.ts";
import { findEntry, halt, isEnding, type Run, type Site, saveLane } from "./run.ts";

const POLL_MS = 50;

export interface Worker {
  /** 0 where the run has one worker only. */
  number: number;
  /** Where its tasks go unless they were begun elsewhere. Null gives each task a worktree. */
  base: Site | null;
  /** Stop once the base's unfinished task is settled. */
  untilSettled?: boolean;
}

/** Takes task after task until none is left for it, or the run ends. */
export async function work(run: Run, { number, base, untilSettled }: Worker): Promise<void> {
  const emit = run.emitAs(number);
  let site = base;
  let waiting = false;
  try {
    while (!isEnding(run) && !(untilSettled && !base?.lane.work)) {
      if (run.control.paused) {
        await run.limits.whileWaiting(() => sleep(POLL_MS));
        continue;
      }
      await tendHome(run, emit);
      if (site?.lane.work) await dropOrphanedWork(site);
      if (site !== base && !site?.lane.work) site = await leave(site, base);

      const choice = await run.ledger.exclusively(() => take(run, site?.lane ?? null, !untilSettled));
      if (choice.kind === "none") return;
      if (choice.kind === "wait") {
        if (choice.otherLoop && !waiting)
          emit({
            type: "waiting",
            cause: "other_loop",
            untilMs: null,
            detail: "another loop holds the remaining tasks",
          });
        waiting ||= choice.otherLoop;
        await sleep(choice.otherLoop ? 5 * POLL_MS : POLL_MS);
        continue;
      }
      if (waiting) emit({ type: "resumed" });
      waiting = false;
      if (choice.lane !== site?.lane) site = await enterWorktree(run, choice.lane, choice.entry.task, number);
      await runIteration(site, choice.entry, emit);
    }
  } finally {
    await leave(site === base ? null : site, base);
  }
}

async function leave(site: Site | null, base: Site | null): Promise<Site | null> {
  if (site) await leaveWorktree(site);
  return base;
}

/** Work on a task that was blocked by hand, or that `--task-id` passes over, must not pass as another task's. */
async function dropOrphanedWork(site: Site): Promise<void> {
  const { run, lane, ledger } = site;
  const task = findEntry(ledger.read().entries, lane.work?.key)?.task;
  const passedOver = task?.status === "open" && (run.taskId ?? task.id) !== task.id;
  if (lane.work && (task?.status === "blocked" || passedOver)) await park(site, lane.work);
}

type Taken = Exclude<Choice, { kind: "task" }> | { kind: "task"; entry: Entry; lane: Lane };

/** Chooses a task and writes down that this process holds it. The caller has the ledger's lock. */
function take(run: Run, own: Lane | null, mayWait: boolean): Taken {
  const { workspace, limits } = run;
  const { entries, state } = run.ledger.read();
  const all = lanes.all(workspace);
  const choice = chooseTask(run, entries, all, own);
  if (choice.kind === "none" || (choice.kind === "wait" && !mayWait)) return { kind: "none" };
  halt(run, choice.kind === "task" ? limits.reached(state.spent) : limits.spendingLimit(state.spent));
  if (isEnding(run)) return { kind: "none" };
  if (choice.kind === "wait") return choice;

  const lane = choice.lane ?? own ?? newTaskLane(run, choice.entry.task, all);
  lane.owner = ownIdentity();
  lane.source = run.source;
  lane.holds = choice.entry.record.key;
  lane.iteration = Math.max(state.iteration, lane.iteration, ...all.map((other) => other.iteration)) + 1;
  lanes.put(workspace, lane);
  run.busyLanes.add(lane.id);
  limits.iterations++;
  return { ...choice, lane };
}

async function runIteration(site: Site, chosen: Entry, emit: Emit): Promise<void> {
  const { run, lane } = site;
  if (lane.worktree) await refreshWorktree(site);
  const agent = isEnding(run)
    ? null
    : lane.work?.claimed
      ? run.agents.main
      : await awaitAgent(run, lane.worktree ? site.emit : emit);
  const entry = findEntry(run.ledger.read().entries, chosen.record.key);
  if (!agent || entry?.task.status !== "open") {
    run.limits.iterations--;
    if (lane.work) saveLane(site);
    else releaseTask(site);
    return;
  }

  const verdict = await iterate(site, entry, agent).catch(async (error: unknown) => {
    // Leave no unchecked tick behind if that can be helped; otherwise the next run sees to it.
    await recoverLane(site).catch(() => {});
    throw error;
  });
  if (verdict.outcome === "cut_short") run.limits.iterations--;
  else run.limits.noteProgress(verdict.progressed || hasPassed(verdict));
  run.lastTask = entry.record.key;
  if (verdict.outcome === "passed") await submitForMerge(site);

  const pauseMs = run.config.loop.sleep_seconds_between_iters * 1000;
  if (
    pauseMs > 0 &&
    run.limits.iterations < run.config.loop.max_iterations &&
    run.ledger.read().entries.some(({ task }) => task.status === "open")
  ) {
    await run.control.sleepUntil(Date.now() + pauseMs, () => isEnding(run));
  }
}
