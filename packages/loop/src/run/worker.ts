import { EventEmitter, once } from "node:events";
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
import { processQueue } from "../merging/queue.ts";
import { submitForMerge } from "../merging/submit.ts";
import { enterWorktree, leaveWorktree } from "../worktrees/enter-leave.ts";
import { inWorktree, newTaskLane } from "../worktrees/lane.ts";
import { refreshWorktree } from "../worktrees/refresh.ts";
import { type Choice, chooseTask } from "./choose.ts";
import { tendHome } from "./home.ts";
import { findEntry, halt, isEnding, type Run, type Site, saveLane } from "./run.ts";

const PAUSED_POLL_MS = 50;
/** How soon an idle worker sees what another process has done. Its own run's workers wake it. */
const IDLE_POLL_MS = 500;

interface Worker {
  /** 0 where the run has one worker only. */
  number: number;
  /** Where its tasks go unless they were begun elsewhere. Null gives each task a worktree. */
  base: Site | null;
  /** Stop once the base's unfinished task is settled. */
  untilSettled?: boolean;
  crew?: Crew;
}

/** What a run's workers know of each other. */
interface Crew {
  /** How many have taken an iteration that has not ended. */
  atWork: number;
  /** Emits "change" when one has ended. */
  news: EventEmitter;
}

const newCrew = (): Crew => ({ atWork: 0, news: new EventEmitter().setMaxListeners(0) });

/** Works with a worktree for each task. A failing worker ends the run, but the others first finish their iteration. */
export async function workInParallel(
  run: Run,
  base: Site,
  workers: number,
  fail: (error: unknown) => void,
): Promise<void> {
  await work(run, { number: 0, base, untilSettled: true });
  const crew = newCrew();
  const numbers = Array.from({ length: workers }, (_, index) => index + 1);
  await Promise.all(numbers.map((number) => work(run, { number, base: null, crew }).catch(fail)));
}

/** Takes task after task until none is left for it, or the run ends. */
export async function work(run: Run, { number, base, untilSettled = false, crew = newCrew() }: Worker): Promise<void> {
  const emit = run.emitAs(number);
  let site = base;
  const returnToBase = async (): Promise<void> => {
    const left = site;
    site = base;
    if (left && left !== base) await leaveWorktree(left);
  };
  let waiting = false;
  try {
    while (!isEnding(run) && !(untilSettled && !base?.lane.work)) {
      if (run.control.paused) {
        await run.limits.whileWaiting(() => sleep(PAUSED_POLL_MS));
        continue;
      }
      if (await tendHome(run, emit)) base?.checkout.remember(null);
      if (site?.lane.work) await dropOrphanedWork(site);
      if (!site?.lane.work) await returnToBase();

      let choice = await take(run, crew, site?.lane ?? null);
      // A merge that had to wait may be able to land by now, and tasks may depend on it.
      if (choice.kind === "none" && !isEnding(run) && (await processQueue(run, emit, { patient: false }))) {
        base?.checkout.remember(null);
        choice = await take(run, crew, site?.lane ?? null);
      }
      if (choice.kind === "none" || (choice.kind === "wait" && untilSettled)) return;
      if (choice.kind === "wait") {
        if (choice.otherLoop && !waiting && number <= 1) {
          emit({
            type: "waiting",
            cause: "other_loop",
            untilMs: null,
            detail: "another loop holds the remaining tasks",
          });
          waiting = true;
        }
        await nextChange(crew.news);
        continue;
      }
      if (waiting) emit({ type: "resumed" });
      waiting = false;
      if (!site || choice.lane !== site.lane) site = await enterWorktree(run, choice.lane, choice.entry.task, number);
      await runIteration(site, choice.entry, site === base ? emit : site.emit);
      crew.atWork--;
      if (!site.lane.work) await returnToBase();
      crew.news.emit("change");
      await pauseBetweenIterations(run);
    }
  } finally {
    await returnToBase();
    crew.news.emit("change");
  }
}

async function nextChange(news: EventEmitter): Promise<void> {
  const timeout = new AbortController();
  // Not `AbortSignal.timeout`, whose timer would let the process exit.
  const timer = setTimeout(() => timeout.abort(), IDLE_POLL_MS);
  await once(news, "change", timeout).catch(() => {});
  clearTimeout(timer);
}

/** Work on a task that was blocked by hand, or that `--task-id` passes over, must not pass as another task's. */
async function dropOrphanedWork(site: Site): Promise<void> {
  const { run, lane, ledger } = site;
  const task = findEntry(ledger.read().entries, lane.work?.key)?.task;
  const passedOver = task?.status === "open" && (run.taskId ?? task.id) !== task.id;
  if (lane.work && (task?.status === "blocked" || passedOver)) await park(site, lane.work);
}

type Taken = Exclude<Choice, { kind: "task" }> | { kind: "task"; entry: Entry; lane: Lane };

/** Chooses a task and writes down that this process holds it, as one step among all processes. */
function take(run: Run, crew: Crew, own: Lane | null): Promise<Taken> {
  const { workspace, ledger, limits } = run;
  return ledger.exclusively((): Taken => {
    const all = lanes.all(workspace);
    const { entries, state } = ledger.read();
    const choice = chooseTask(run, entries, all, own);
    if (choice.kind === "none") return choice;
    const limit = choice.kind === "task" ? limits.reached(state.spent) : limits.spendingLimit(state.spent);
    // An iteration that another worker has begun is given back if a usage limit cuts it short.
    if (limit?.reason === "max_iterations" && crew.atWork > 0 && !isEnding(run))
      return { kind: "wait", otherLoop: false };
    halt(run, limit);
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
    crew.atWork++;
    return { ...choice, lane };
  });
}

async function runIteration(site: Site, chosen: Entry, emit: Emit): Promise<void> {
  const { run, lane } = site;
  const { key } = chosen.record;
  await refreshWorktree(site);
  const hasPassedHere = (): boolean => lane.worktree?.passed.some((task) => task.key === key) ?? false;
  // Mending a crash may just have settled the task.
  const isWanted = (): boolean =>
    lane.holds === key && findEntry(run.ledger.read().entries, key)?.task.status === "open";

  const goesAhead = isWanted() && !isEnding(run);
  const agent = goesAhead && (lane.work?.claimed ? run.agents.main : await awaitAgent(run, emit));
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
  if (inWorktree(site) && hasPassedHere()) await submitForMerge(site);
}

async function pauseBetweenIterations(run: Run): Promise<void> {
  const { sleep_seconds_between_iters: seconds, max_iterations } = run.config.loop;
  if (seconds === 0 || run.limits.iterations >= max_iterations) return;
  if (!run.ledger.read().entries.some(({ task }) => task.status === "open")) return;
  await run.control.sleepUntil(Date.now() + seconds * 1000, () => isEnding(run));
}
