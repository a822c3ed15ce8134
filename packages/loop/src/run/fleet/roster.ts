import type { LoopEvent } from "@ralph/agents/loop-events";
import { formatClock } from "@ralph/core/system/format";
import type { Dispatcher } from "@ralph/fleet";
import type { Rest } from "../../agent/pool.ts";
import type { Emit } from "../../events.ts";
import { inform, warn } from "../../events.ts";
import type { Ending } from "../../exec/lifetime.ts";
import type { FleetAccess } from "../request.ts";
import type { Refusal, Result, Trouble } from "./protocol.ts";
import { machineOf, otherVersion } from "./protocol.ts";

const LIST_EVERY_MS = 1000;
/** A worker that polls again is back on the list within this time. */
const LIST_LAG_MS = 30_000;
/** After this, a worker that could not do the run's tasks gets another chance. */
export const UNFIT_FOR_MS = 5 * 60_000;

/** What a run knows of its workers, so that it hands out no more tasks than they can start at once. */
export class Roster {
  /** The worker that has each open job; null while none has. */
  readonly holders = new Map<string, string | null>();
  readonly #dispatcher: Dispatcher;
  readonly #access: FleetAccess;
  readonly #emit: Emit;
  readonly #unfit = new Map<string, Trouble & { untilMs: number }>();
  readonly #rests = new Map<string, Rest>();
  readonly #told = new Set<string>();
  readonly #failedTasks = new Set<string>();
  /** When each worker was last seen with a job. */
  readonly #busyMs = new Map<string, number>();
  #polling: string[] = [];
  #listedMs = 0;

  constructor(dispatcher: Dispatcher, access: FleetAccess, emit: Emit) {
    this.#dispatcher = dispatcher;
    this.#access = access;
    this.#emit = emit;
  }

  async refresh(): Promise<void> {
    if (Date.now() - this.#listedMs < LIST_EVERY_MS) return;
    this.#polling = await this.#dispatcher.workers();
    this.#listedMs = Date.now();
    for (const worker of this.holders.values()) if (worker) this.#busyMs.set(worker, this.#listedMs);
    for (const worker of this.#polling) {
      const { version } = machineOf(worker);
      if (version !== this.#access.version)
        this.noteRefusal({ worker, isLasting: true, ...otherVersion(version, this.#access.version) });
    }
  }

  noteRefusal({ worker, message, hint, isLasting }: Refusal): void {
    if (isLasting) this.#unfit.set(worker, { message, hint, untilMs: Date.now() + UNFIT_FOR_MS });
    const text = `${machineOf(worker).name} cannot take a task: ${message.replace(/\.$/, "")}. ${hint}`.trim();
    if (!this.#told.has(text)) warn(this.#emit, text);
    this.#told.add(text);
  }

  /** Gives the end of the run where Ralph has failed on this task twice, and so the fault is no machine's. */
  noteTrouble(worker: string, key: string, { message, hint, isThrown }: NonNullable<Result["trouble"]>): Ending | null {
    if (isThrown && this.#failedTasks.has(key)) return { reason: "error", message, hint };
    if (isThrown) this.#failedTasks.add(key);
    this.noteRefusal({ worker, message, hint, isLasting: true });
    return null;
  }

  noteRest(worker: string, { ms, cause, detail }: NonNullable<Result["rest"]>): void {
    const [{ name }, untilMs] = [machineOf(worker), Date.now() + ms];
    this.#rests.set(worker, { cause, untilMs, detail: `${name}: ${detail}` });
    inform(this.#emit, `${name} takes no task until ${formatClock(untilMs, Date.now())}: ${detail}`);
  }

  /** Of the workers that can take a task. */
  get slots(): number {
    return this.#ready().reduce((sum, worker) => sum + machineOf(worker).slots, 0);
  }

  get freeSlots(): number {
    const ready = new Set(this.#ready());
    return this.slots - [...this.holders.values()].filter((worker) => worker === null || ready.has(worker)).length;
  }

  /** Whether a worker that is none of these can take tasks, now or once it has a free slot. */
  hasOtherThan(workers: ReadonlySet<string>): boolean {
    return this.#ready().some((worker) => !workers.has(worker));
  }

  /** Why no worker at all can take a task: something to wait out, or the end of the run. Null where one can. */
  obstacle(): Extract<LoopEvent, { type: "waiting" }> | Ending | null {
    const known = this.#known();
    if (this.#ready().length > 0) return null;
    const [rest] = [...this.#rests.values()].filter(isCurrent).sort((a, b) => a.untilMs - b.untilMs);
    if (rest) return { type: "waiting", ...rest };
    const [worker = ""] = known;
    const trouble = this.#unfit.get(worker);
    if (trouble) {
      const message = `No worker can take this run's tasks. ${machineOf(worker).name}: ${trouble.message}`;
      return { reason: "error", message, hint: trouble.hint };
    }
    const detail = `no worker is connected. Start one with: ralph worker --fleet ${this.#access.address}`;
    return { type: "waiting", cause: "other_loop", untilMs: null, detail };
  }

  /** One with no free slot does not poll, and so drops off Temporal's list after a while. */
  #known(): string[] {
    const lately = [...this.#busyMs].flatMap(([worker, ms]) => (this.#listedMs - ms < LIST_LAG_MS ? worker : []));
    return [...new Set([...this.#polling, ...lately, ...[...this.holders.values()].flatMap((worker) => worker ?? [])])];
  }

  #ready(): string[] {
    return this.#known().filter((worker) => !isCurrent(this.#unfit.get(worker)) && !isCurrent(this.#rests.get(worker)));
  }
}

const isCurrent = (state?: { untilMs: number }): boolean => state !== undefined && state.untilMs > Date.now();
