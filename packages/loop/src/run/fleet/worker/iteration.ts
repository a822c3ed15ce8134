import { randomBytes } from "node:crypto";
import { resolve } from "node:path";
import type { LoopEvent, MachineStep } from "@ralph/agents/loop-events";
import { loopBranch } from "@ralph/core/loops/checkouts";
import type { Entry } from "@ralph/core/state/entries";
import type { Attempt, Work } from "@ralph/core/state/lane";
import { git } from "@ralph/core/system/git";
import type { Rest } from "../../../agent/pool.ts";
import type { Delivery, FinishedWork } from "../../../delivery/delivery.ts";
import { moveToBranch } from "../../../git/move-to-branch.ts";
import { iterate } from "../../../iteration/iterate.ts";
import type { Verdict } from "../../../iteration/verdict.ts";
import { NO_VERDICT } from "../../../iteration/verdict.ts";
import { WorktreeLane } from "../../../journal/worktree-lane.ts";
import { entryIn, findEntry } from "../../../tasks/entries.ts";
import { resumeSavedWork } from "../../../workplace/saved-work.ts";
import { openWork } from "../../../workplace/work.ts";
import { sharedPaths } from "../../../workplace/worktree/shared-files.ts";
import type { Worktree } from "../../../workplace/worktree.ts";
import { withTaskHooks } from "../../hooks.ts";
import { openWorktree } from "../../open-lane.ts";
import type { Run } from "../../run.ts";
import { readFiles } from "../parcels.ts";
import type { Brief, Memory, Result } from "../protocol.ts";
import type { Saver } from "./unfinished.ts";
import { commitUnfinished, keepSaving } from "./unfinished.ts";
import type { Visit } from "./visit.ts";

const EARLIER_WORK = "ralph/earlier-work";

/** Kept up to date for the heartbeats. */
export interface Standing {
  step: MachineStep;
  attempt: Attempt | null;
}

interface Order {
  brief: Brief;
  signal: AbortSignal;
  standing: Standing;
  /** Pushes unfinished work, for whoever takes over if this machine is lost. */
  save(work: string): Promise<void>;
}

/** Why this machine cannot use the agent that the task names. */
export class LackOfAgent extends Error {}

/** The ordinary iteration in a worktree, on a task that another machine books, blocks and merges. */
export async function iterateForFleet(visit: Visit, order: Order): Promise<{ work: string | null; result: Result }> {
  const { run } = visit;
  const { workspace, config, ledger, lifetime, agents } = run;
  const { brief, signal, standing } = order;
  const stop = (): void => lifetime.control.stopNow("stopped");
  signal.addEventListener("abort", stop);
  if (signal.aborted) stop();
  let saver: Saver | undefined;
  try {
    await visit.adopt(brief);
    const obstacle = agents.pool.obstacleTo(findEntry(ledger, brief.key) as Entry);
    if (obstacle) throw new LackOfAgent(obstacle);
    const place = await openTask(run, brief);
    const { lane } = place;
    const events: LoopEvent[] = [];
    let rest: Rest | undefined;
    visit.listen((event) => {
      standing.attempt = lane.attempt ?? standing.attempt;
      if (event.type === "agent_started" && event.role === "build") standing.step = "working";
      if (event.type === "check_started" && event.kind !== "setup" && event.kind !== "hook") standing.step = "checking";
      if (event.type === "check_finished" || (event.type === "notice" && event.level === "warning")) events.push(event);
      // Another machine can go on with the task meanwhile.
      if (event.type === "waiting" && (event.cause === "usage_limit" || event.cause === "outage")) {
        rest = { cause: event.cause, untilMs: event.untilMs ?? 0, detail: event.detail };
        stop();
      }
    });

    // Where the set-up fails, the worker turns the job down.
    const isReady = await prepareTask(place, brief);
    const before = readFiles(workspace.root, sharedPaths(place));
    saver = keepSaving(place, config.fleet.lost_after_seconds * 1000, order.save);
    const { verdict, finished, isThrown } = await takeTurnOn(run, place, isReady);
    await saver.stop();

    const work = lane.work ?? finished;
    const commit = verdict.committed?.commit ?? (lane.work && (await commitUnfinished(place, lane.work)));
    const after = Object.entries(readFiles(workspace.root, sharedPaths(place)));
    const next = agents.pool.nextToBuild(Date.now());
    rest ??= "driver" in next ? undefined : next;
    const { ending } = lifetime;
    const result: Result = {
      verdict,
      events: [...events],
      returnCode: standing.attempt?.returnCode ?? null,
      handoff: work?.handoff,
      listMovedTo: work?.listMovedTo,
      memory: lane.work ? memoryOf(lane.work) : undefined,
      supersedes: findEntry(ledger, brief.key)?.record.supersedes,
      files: Object.fromEntries(after.filter(([path, content]) => before[path] !== content)),
      rest: rest && { cause: rest.cause, detail: rest.detail, ms: rest.untilMs - Date.now() },
      trouble: ending?.reason === "error" ? { message: ending.message, hint: ending.hint ?? "", isThrown } : undefined,
    };
    if (!isThrown) await clearTask(place).catch(lifetime.fail);
    return { work: commit, result };
  } catch (error) {
    if (!(error instanceof LackOfAgent)) lifetime.fail(error);
    throw error;
  } finally {
    await saver?.stop();
    signal.removeEventListener("abort", stop);
  }
}

const memoryOf = ({ asked, subject, isSubjectRefused, gatesBefore }: Work): Memory => ({
  asked,
  subject,
  isSubjectRefused,
  gatesBefore,
});

async function openTask(run: Run, { branch, key, iteration, work }: Brief): Promise<Worktree> {
  const { workspace, config, source, ledger, spares } = run;
  if (work) await git(workspace.root, ["update-ref", `refs/heads/${EARLIER_WORK}`, work]);
  await ledger.update(({ entries }) =>
    Object.assign(entryIn(entries, key)?.record ?? {}, { resume_from: work ? EARLIER_WORK : undefined }),
  );
  const id = `task-${randomBytes(4).toString("hex")}`;
  const dir = resolve(workspace.root, config.parallel.worktree_root, id);
  const lane = WorktreeLane.create(workspace, { id, dir, source, target: branch, prompt: null });
  lane.take(source, key, iteration);
  spares.lend(lane);
  return openWorktree(run, lane).place;
}

/** False where a stop cut that short. */
async function prepareTask(place: Worktree, { key, memory }: Brief): Promise<boolean> {
  const entry = findEntry(place.ledger, key) as Entry;
  if (!(await place.prepare())) return false;
  if ((await resumeSavedWork(place, entry)) && !(await place.prepare())) return false;
  if (memory) place.lane.restoreWork(place.ledger.source, { ...(await openWork(place, entry)).work, ...memory });
  return true;
}

interface Turn {
  verdict: Verdict;
  finished?: FinishedWork;
  isThrown: boolean;
}

async function takeTurnOn(run: Run, place: Worktree, isReady: boolean): Promise<Turn> {
  const { agents, checks, gates, prompts, steering, lifetime } = run;
  const { lane, ledger, emit } = place;
  const turn: Turn = { verdict: NO_VERDICT, isThrown: false };
  const delivery: Delivery = {
    outcome: "passed",
    async accept(work) {
      turn.finished = work;
      lane.finishTask();
    },
    deliver: async () => null,
  };
  // The run decides whether the task is blocked.
  place.setAside = async (work) => lane.endAttempt(work, false);
  try {
    const entry = findEntry(ledger, lane.record.holds) as Entry;
    const agent = isReady && (await agents.next(emit, { entry }));
    const tools = { place, delivery, agents, checks, gates, prompts, steering };
    if (agent)
      turn.verdict = await withTaskHooks({ place, entry, agent }, lifetime, () => iterate(tools, entry, agent));
  } catch (error) {
    lifetime.fail(error);
    turn.isThrown = true;
  }
  return turn;
}

/** Leaves the worktree as a spare. */
async function clearTask(place: Worktree): Promise<void> {
  const { workspace, lane, checkout } = place;
  const { work } = lane;
  if (work) {
    await git(workspace.root, ["update-ref", "-d", `refs/heads/${EARLIER_WORK}`]);
    await moveToBranch(checkout, work.baseline, EARLIER_WORK, work.title);
  }
  lane.finishTask();
  // The report carries its commits, so nothing on its branch is waiting to be merged here.
  lane.note({ target: loopBranch(lane.id) });
  await place.leave();
}
