import { randomUUID } from "node:crypto";
import { join } from "node:path";
import { addCost } from "@ralph/core/state/schema";
import { messageOf } from "@ralph/core/system/errno";
import { resolveWorkspace } from "@ralph/core/workspace";
import type { Assignment } from "@ralph/fleet";
import { addUsage } from "../../../agent/budget.ts";
import type { Emit } from "../../../events.ts";
import { warn } from "../../../events.ts";
import { GitRemote } from "../../../git/remote.ts";
import type { Surroundings } from "../../request.ts";
import { insisting } from "../insist.ts";
import { bestReport, dropParcels, fetchParcels, isFinished, packParcel } from "../parcels.ts";
import type { Job, Note, Report, Result } from "../protocol.ts";
import { noteSchema } from "../protocol.ts";
import { cloneFolder, releaseClone, takeClone } from "./clone.ts";
import type { Standing } from "./iteration.ts";
import { iterateForFleet } from "./iteration.ts";
import type { Visit } from "./visit.ts";
import { openVisit } from "./visit.ts";

/** A slot stays set up for this long, in case the run has another task. */
const IDLE_MS = 60_000;
/** A worker that is stopped tries for this long to push its work. */
const LAST_PUSH_MS = 10_000;

type Machine = Pick<Surroundings, "home" | "env" | "ralphArgv" | "control" | "listener">;

/** Does one job at a time, in clones of its own. */
export class Slot {
  readonly #machine: Machine;
  readonly #worker: string;
  readonly #folder: string;
  readonly #emit: Emit;
  #visit: Visit | null = null;
  #idle: NodeJS.Timeout | undefined;
  #closing: Promise<void> = Promise.resolve();

  constructor(machine: Machine, worker: string, workerFolder: string, number: number) {
    this.#machine = machine;
    this.#worker = worker;
    this.#folder = join(workerFolder, `slot-${number}`);
    this.#emit = (event) => machine.listener(event, number);
  }

  /** Gives the ref of the job's report, which is null where the run has closed the job. */
  async work(job: Job, url: string, assignment: Assignment): Promise<{ ref: string | null; result?: Result }> {
    clearTimeout(this.#idle);
    const { agent = "", model, costUsd = null, tokens = 0 } = noteSchema.safeParse(assignment.earlierNote).data ?? {};
    const standing: Standing = { step: "setting up", attempt: null };
    const figures = (): Note => {
      const { step, attempt } = standing;
      const spent = { costUsd: addCost(costUsd, attempt?.costUsd ?? null), tokens: tokens + (attempt?.tokens ?? 0) };
      return {
        worker: this.#worker,
        step,
        agent: attempt?.agent ?? agent,
        model: attempt ? attempt.model : model,
        ...spent,
      };
    };
    assignment.keepTelling(figures);
    const signal = AbortSignal.any([assignment.signal, this.#machine.control.signal]);

    if (this.#visit?.runId !== job.run) await this.close();
    const root = cloneFolder(this.#folder, url);
    if (!this.#visit) await takeClone(root, url);
    const setup = { root, env: this.#machine.env, urls: { fetch: url, push: url } };
    let restMs = 0;
    try {
      const parcels = await fetchParcels(new GitRemote({ ...setup, signal }), job.refs, { tags: true });
      const [lastRef = null, last] = bestReport(parcels) ?? [];
      // An earlier try has come to its end, and only Temporal has not heard of that.
      if (!parcels.readBrief || (last && isFinished(last))) return { ref: lastRef };
      const brief = await parcels.readBrief();
      this.#visit ??= await openVisit({ ...this.#machine, emit: this.#emit }, job.run, root, brief);

      const ref = `${job.refs}/try-${randomUUID()}`;
      let sequence = last?.sequence ?? 0;
      const push = async (work: string | null, result?: Result): Promise<void> => {
        const report: Report = { ...figures(), sequence: ++sequence, base: brief.base, work, result };
        await new GitRemote({ ...setup, signal: result ? undefined : signal }).push([
          await packParcel(root, ref, report),
        ]);
      };
      const goingOn = { ...brief, work: last?.work ?? brief.work, spent: addUsage(brief.spent, { costUsd, tokens }) };
      const { work, result } = await iterateForFleet(this.#visit, { brief: goingOn, signal, standing, save: push });
      restMs = result.rest?.ms ?? 0;
      let stoppedMs = Infinity;
      const giveUp = (): boolean => {
        if (signal.aborted) stoppedMs = Math.min(stoppedMs, Date.now());
        return Date.now() - stoppedMs > LAST_PUSH_MS;
      };
      await insisting(this.#emit, giveUp)(() => push(work, result));
      return { ref, result };
    } finally {
      await dropParcels(root, job.refs);
      if (!this.#visit) releaseClone(resolveWorkspace(root));
      else if (!this.#visit.isUsable()) await this.close();
      else this.#idle = setTimeout(() => void this.close(), Math.min(restMs + IDLE_MS, 2 ** 31 - 1)).unref();
    }
  }

  /** Removes its worktree, and ends whatever the run has left running. */
  close(): Promise<void> {
    const visit = this.#visit;
    this.#visit = null;
    clearTimeout(this.#idle);
    this.#closing = this.#closing.then(() => visit?.close()).catch((error) => warn(this.#emit, messageOf(error)));
    return this.#closing;
  }
}
