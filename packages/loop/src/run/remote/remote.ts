import { setTimeout as sleep } from "node:timers/promises";
import { Unavailable } from "@ralph/forge/errors";
import { copyOfBase } from "../../delivery/pull-request/branches.ts";
import type { Outlet } from "../../delivery/pull-request/publish.ts";
import { PullRequests } from "../../delivery/pull-request/pull-requests.ts";
import { requestFor } from "../../delivery/pull-request/records.ts";
import { warn } from "../../events.ts";
import { remark } from "../../tasks/remarks.ts";
import { TrackerSync } from "../../tasks/tracker/sync.ts";
import type { Tracker } from "../../tasks/tracker/tracker.ts";
import { openWorktree } from "../open-lane.ts";
import type { Remote, Run } from "../run.ts";
import { hasWork } from "../take.ts";
import { followBase } from "./follow-base.ts";
import { type Patience, patiently, waitingEvent } from "./patience.ts";

/** After this a run without `--watch` ends, and the next one delivers what is left. */
const OUTAGE_AT_END_MS = 5 * 60_000;

type Delivering = Outlet & { base: string };

function followRequests(run: Run, outlet: Delivering): PullRequests {
  const { workspace, config, ledger, guards, loop } = run;
  return new PullRequests({
    ...{ ...outlet, workspace, config, ledger, emit: loop.emit },
    merger: { ...run, permissions: guards.permissions, open: (lane) => openWorktree(run, lane).place },
    hasMoreWork: () => hasWork(run),
    onMerged: () => followBase(run, outlet.base),
  });
}

/** Reads the tracker for the first time, and gives what keeps the run in step with it and with its pull requests. */
export async function openRemote(run: Run, tracker?: Tracker, outlet?: Delivering): Promise<Remote> {
  const { config, ledger, lifetime, loop } = run;
  const { emit } = loop;
  const pollMs = config.forge.poll_seconds * 1000;
  const requests = outlet && followRequests(run, outlet);
  const isShared = config.forge.pull_request === "per_run";
  const sync = tracker && new TrackerSync(tracker, ledger, emit, async () => requests?.pass("ended"));
  const stopping = new AbortController();
  const pollers: Promise<void>[] = [];
  /** How many of them are waiting for the other side. */
  let troubled = 0;
  let isPaused = false;
  let telling = Promise.resolve();
  const told = new Set<string>();

  const patience = (more: Partial<Patience> & Pick<Patience, "onWait">): Patience => ({
    control: lifetime.control,
    backoffMs: Math.min(pollMs, 2000),
    outageMs: Infinity,
    giveUp: () => stopping.signal.aborted,
    ...more,
  });

  /** For what the run cannot go on without. The wait uses neither an attempt nor the run's time. */
  async function insist(action: () => Promise<unknown>, more: Partial<Patience>): Promise<void> {
    let hasWaited = false;
    const onWait: Patience["onWait"] = (trouble, untilMs) => {
      hasWaited = true;
      emit(waitingEvent(trouble, untilMs));
    };
    await patiently(patience({ onWait, whileWaiting: (wait) => lifetime.whileWaiting(wait), ...more }), action);
    if (hasWaited) emit({ type: "resumed" });
  }

  function unlessAway(error: unknown): void {
    if (!(error instanceof Unavailable) && !lifetime.signal.aborted) lifetime.fail(error);
  }

  async function readTracker(): Promise<void> {
    await sync?.pass();
    for (const text of sync?.passedOver ?? [])
      if (!told.has(text)) await remark({ ledger, emit }, text).then(() => told.add(text));
  }

  async function keepPolling(pass: () => Promise<void>): Promise<void> {
    while (await sleep(Math.min(pollMs, 2 ** 31 - 1), true, stopping).catch(() => false)) {
      let isTroubled = false;
      const onWait: Patience["onWait"] = ({ message }) => {
        if (!isTroubled && troubled++ === 0) warn(emit, `Ralph will try again: ${message}.`);
        isTroubled = true;
      };
      await patiently(patience({ onWait, backoffMs: pollMs }), async () => isPaused || pass()).catch(unlessAway);
      if (isTroubled) troubled--;
    }
  }

  if (sync) await insist(() => sync.pass(), { outageMs: OUTAGE_AT_END_MS });
  if (outlet) await followBase(run, outlet.base);

  return {
    login: outlet?.origin.remote.setup.login,
    async start() {
      await requests?.pass("all").catch(unlessAway);
      if (sync) await readTracker().catch(unlessAway);
      if (sync) pollers.push(keepPolling(readTracker));
      if (requests) pollers.push(keepPolling(() => requests.pass("poll")));
    },
    targetFor(entry) {
      const request = requestFor(ledger, entry, isShared);
      return outlet && (request?.head ? request.branch : copyOfBase(outlet.base));
    },
    async claim(key) {
      isPaused = false;
      let isOurs = !sync;
      const take = async (): Promise<void> => {
        isOurs = (await sync?.claim(key)) ?? true;
      };
      await insist(take, { giveUp: () => lifetime.isEnding() }).catch(unlessAway);
      // The copy of the base is good enough to work on while the forge is away.
      if (isOurs && troubled === 0) await outlet?.origin.fetch([outlet.base]).catch(unlessAway);
      return isOurs;
    },
    async tell() {
      if (lifetime.signal.aborted) return;
      telling = telling.then(async () => {
        await requests?.pass("handed_in").catch(unlessAway);
        if (troubled === 0) await sync?.tell().catch(unlessAway);
      });
      // Other requests may be in the middle of their checks. Only a task that builds on this one has to wait for that.
      if (isShared) await telling;
    },
    async settle({ mayEnd }) {
      isPaused = mayEnd;
      await telling;
      if (lifetime.signal.aborted) return;
      const everything = async (): Promise<void> => {
        await requests?.pass("all");
        await readTracker();
      };
      await insist(everything, { outageMs: OUTAGE_AT_END_MS }).catch((error) => {
        unlessAway(error);
        if (error instanceof Unavailable && !lifetime.control.stopReason)
          return remark({ ledger, emit }, `The next run passes on what is left: ${error.message}.`);
      });
    },
    async stop() {
      stopping.abort();
      await Promise.all([...pollers, telling]);
    },
  };
}
