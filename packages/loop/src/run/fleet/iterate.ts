import { randomUUID } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import { RalphError } from "@ralph/core/errors";
import { Unavailable } from "@ralph/forge/errors";
import { isRequestBranch } from "../../delivery/pull-request/branches.ts";
import { newAttempt } from "../../iteration/open.ts";
import { NO_VERDICT } from "../../iteration/verdict.ts";
import { findEntry } from "../../tasks/entries.ts";
import { remark } from "../../tasks/remarks.ts";
import { goodTip } from "../../workplace/worktree/good-tip.ts";
import type { Worktree } from "../../workplace/worktree.ts";
import type { ActiveLane } from "../open-lane.ts";
import { recoverLane } from "../open-lane.ts";
import type { Run } from "../run.ts";
import { collect, noteProgress } from "./collect.ts";
import type { Insist } from "./insist.ts";
import { insisting } from "./insist.ts";
import type { Link } from "./link.ts";
import type { Job } from "./protocol.ts";
import { machineOf, noteSchema, refusalSchema } from "./protocol.ts";

const FIRST_LOOK_MS = 150;
const LOOK_EVERY_MS = 500;
/** The more jobs are open, the less often each is looked at. */
const MOST_LOOKS_PER_SECOND = 100;
/** After a stop, a worker has this long to push its work, and a server that is away to come back. */
const STOP_WAIT_MS = 15_000;

/** One iteration on another machine: send, follow, collect. A later run goes on from the lane's `job`. */
export async function iterateOnFleet(run: Run, link: Link, active: ActiveLane<Worktree>): Promise<void> {
  const { lifetime, limits } = run;
  const { lane, emit } = active.place;
  let endingSince: number | undefined;
  const isOverdue = (): boolean => {
    if (lifetime.isEnding()) endingSince ??= Date.now();
    return Date.now() - (endingSince ?? Infinity) > STOP_WAIT_MS;
  };
  const insist = insisting(emit, () => {
    lifetime.end(lifetime.timeLimit());
    return isOverdue();
  });

  try {
    const isSent = lane.worktree.job !== undefined || (await send(run, link, active, insist));
    const verdict = isSent && (await collect(run, link, active, await follow(run, link, active.place, insist), insist));
    if (!verdict) limits.iterations--;
  } catch (error) {
    if (!(error instanceof Unavailable)) throw error;
    await remark(active.place, `The next run with --fleet takes up ${lane.id}. ${error.message}`);
  }
}

/** False where the task is not to be worked on after all. */
async function send(run: Run, link: Link, active: ActiveLane<Worktree>, insist: Insist): Promise<boolean> {
  const { workspace, config, ledger, lifetime, budget } = run;
  const { place } = active;
  const { lane, emit } = place;
  const key = lane.record.holds ?? "";
  const isOurs = (await run.remote?.claim(key)) ?? true;
  // A run without the fleet has left it half done in this worktree.
  if (isOurs && lane.work && (await place.prepare())) {
    await recoverLane(run, active);
    if (lane.work) await place.setAside(lane.work, null);
  }
  for (let wait = await budget.takeCallSlot(); wait && !lifetime.isEnding(); wait = await budget.takeCallSlot()) {
    const { untilMs } = wait;
    emit({ type: "waiting", ...wait });
    await lifetime.whileWaiting(() => lifetime.control.sleepUntil(untilMs, () => lifetime.isEnding()));
  }
  const entry = findEntry(ledger, key);
  const { target, stage } = lane.worktree;
  const base = await goodTip(workspace, target);
  if (!isOurs || !base || entry?.task.status !== "open" || lifetime.isEnding() || stage !== "absent") {
    if (!lane.work) lane.finishTask();
    if (base) return false;
    throw new RalphError(`The branch ${target} is gone.`, { hint: "Run again on the branch that is to get the work." });
  }
  if (!isRequestBranch(target)) await insist(() => link.outbox.requirePublished(target, base));

  const id = randomUUID();
  const brief = await link.briefs.write(place, entry, base);
  lane.note({ job: { id, machine: null, attempt: newAttempt(lane.record.iteration, config.loop.agent ?? "") } });
  await insist(() => link.outbox.send(id, brief));
  const job: Job = { ...link.job, refs: link.outbox.refsOf(id) };
  await insist(() => link.dispatcher.submit(id, job, config.fleet.lost_after_seconds * 1000));
  return true;
}

/** Tells what becomes of the job until it is over. Gives the ref of the report that Temporal has accepted, if any. */
async function follow(run: Run, { dispatcher, roster }: Link, place: Worktree, insist: Insist): Promise<unknown> {
  const { ledger, lifetime, limits, skipped } = run;
  const { lane, emit } = place;
  const id = lane.worktree.job?.id ?? "";
  let cancelledMs = Infinity;
  let shown = "";
  const lackingAgent = new Set<string>();
  for (let pauseMs = FIRST_LOOK_MS; Date.now() - cancelledMs < STOP_WAIT_MS; ) {
    await sleep(pauseMs);
    const state = await insist(() => dispatcher.look(id));
    if (!state) return null;
    const [note, refusal] = [noteSchema.safeParse(state.note).data, refusalSchema.safeParse(state.refusal).data];
    if (refusal) roster.noteRefusal(refusal);
    if (refusal?.lacksAgent) lackingAgent.add(refusal.worker);
    // The note may be an earlier try's.
    const holder = note && note.worker === state.worker ? note : null;
    if (note && (holder || lane.worktree.job?.machine)) noteProgress(place, note);
    if (state.isOver) return state.result;
    roster.holders.set(lane.id, holder?.worker ?? null);
    if (holder && shown !== `${holder.worker} ${holder.step}`) {
      emit({ type: "machine_step", machine: machineOf(holder.worker).name, step: holder.step });
      shown = `${holder.worker} ${holder.step}`;
    }

    lifetime.end(lifetime.timeLimit());
    const entry = findEntry(ledger, lane.record.holds);
    const isWithdrawn = entry?.task.status !== "open";
    const mustEnd = lifetime.signal.aborted || lifetime.timeLimit() || (run.remote && isWithdrawn);
    const mustNotStart = !state.worker && (lifetime.isEnding() || isWithdrawn);
    const isForNobody = entry && !state.worker && refusal?.lacksAgent && !roster.hasOtherThan(lackingAgent);
    if (cancelledMs === Infinity && (mustEnd || mustNotStart || isForNobody)) {
      if (isForNobody) {
        const reason = `on ${machineOf(refusal.worker).name}, ${refusal.message}`;
        await skipped.add(entry, reason, emit);
        lifetime.end(limits.noteTaskEnd({ ...NO_VERDICT, skipped: reason }));
      }
      await insist(() => dispatcher.cancel(id));
      cancelledMs = Date.now();
    }
    pauseMs = Math.max(Math.min(2 * pauseMs, LOOK_EVERY_MS), (1000 * roster.holders.size) / MOST_LOOKS_PER_SECOND);
  }
  return null;
}
