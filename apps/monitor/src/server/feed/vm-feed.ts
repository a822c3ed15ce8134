import { hostname } from "node:os";
import { basename } from "node:path";
import type { RalphError } from "@ralph/core/errors";
import { oneLine } from "@ralph/core/system/text";
import type { LoopState, ServerMessage, VmState } from "../../lib/protocol.ts";
import type { VmSettings } from "../config/settings.ts";
import type { LineSink } from "../follow/cursor.ts";
import type { Link } from "../follow/link.ts";
import type { ListedLog } from "../follow/listing.ts";
import type { VmListener } from "../follow/supervise.ts";
import { readOwner } from "./log-name.ts";
import { Loop } from "./loop.ts";
import { Ring, type StoredEvent } from "./ring.ts";

/** Whoever shows the fleet. */
export interface Audience {
  event(event: StoredEvent): void;
  message(message: ServerMessage): void;
  pace: LineSink["pace"];
}

/** One VM's connection, loops and ring. */
export class VmFeed implements VmListener {
  state: VmState;
  /** Holds the password, so it is never sent. */
  readonly settings: VmSettings;
  readonly ring: Ring;
  readonly loops = new Map<string, Loop>();
  readonly #audience: Audience;
  readonly #nextSeq: () => number;
  readonly #touched = new Set<Loop>();
  /** The health and status that each loop was last announced with. */
  readonly #announced = new WeakMap<Loop, string>();

  constructor(vm: VmSettings, audience: Audience, nextSeq: () => number) {
    this.settings = vm;
    this.ring = new Ring(vm.name);
    this.#audience = audience;
    this.#nextSeq = nextSeq;
    this.state = {
      name: vm.name,
      host: vm.local ? hostname() : (vm.host ?? ""),
      user: vm.user ?? "",
      local: vm.local,
      watchDir: vm.watchDir,
      connection: "connecting",
      since: Date.now(),
      error: null,
      hint: null,
      nextRetryAt: null,
    };
  }

  get #isConnected(): boolean {
    return this.state.connection === "connected";
  }

  stateOf(loop: Loop, now: number): LoopState {
    return loop.state(this.state, this.#isConnected, now);
  }

  logOpened(log: ListedLog): LineSink {
    const loopId = this.#loopIdOf(log);
    const loop = this.loops.get(loopId) ?? new Loop(loopId);
    const sink = loop.addLog(`${this.state.name}:${log.name}`, log, {
      publish: (draft) => this.#audience.event(this.ring.add(loopId, draft, this.#nextSeq())),
      touched: () => void this.#touched.add(loop),
      pace: () => this.#audience.pace(),
    });
    this.loops.set(loopId, loop);
    this.#announce(loop, Date.now());
    return sink;
  }

  logRemoved(log: ListedLog): void {
    const loopId = this.#loopIdOf(log);
    const loop = this.loops.get(loopId);
    if (!loop) return;
    loop.removeLog(log.path);
    this.#touched.add(loop);
    if (!loop.isEmpty) return;
    this.loops.delete(loopId);
    this.ring.removeLoop(loopId);
    this.#audience.message({ type: "loop_removed", loopId });
  }

  connected(address: Link["address"], problem: RalphError | null): void {
    if (this.#isConnected && this.state.error === describe(problem, this.settings).error) return;
    this.#change({
      connection: "connected",
      user: address?.user ?? this.state.user,
      ...describe(problem, this.settings),
      nextRetryAt: null,
    });
  }

  disconnected(problem: RalphError, nextRetryAt: number): void {
    this.#change({ connection: "disconnected", ...describe(problem, this.settings), nextRetryAt });
  }

  /** Announces the loops that have had new lines. */
  announceTouched(now: number): void {
    for (const loop of this.#touched) if (this.loops.get(loop.loopId) === loop) this.#announce(loop, now);
    this.#touched.clear();
  }

  /** Announces the loops whose health has changed through silence, or with the connection. */
  reviewHealth(now: number): void {
    for (const loop of this.loops.values()) {
      const { health, status } = loop.verdict(this.#isConnected, now);
      if (this.#announced.get(loop) !== health + status) this.#announce(loop, now);
    }
  }

  #loopIdOf(log: ListedLog): string {
    return `${this.state.name}:${readOwner(log.name).loopName}`;
  }

  #change(change: Partial<VmState>): void {
    const now = Date.now();
    const since = change.connection === this.state.connection ? this.state.since : now;
    this.state = { ...this.state, ...change, since };
    this.#audience.message({ type: "vm_status", vm: this.state });
    this.reviewHealth(now);
  }

  #announce(loop: Loop, now: number): void {
    const state = this.stateOf(loop, now);
    this.#announced.set(loop, state.health + state.status);
    this.#audience.message({ type: "loop_status", loopId: loop.loopId, state });
  }
}

/** A browser is not told where the key lies. `--check` says. */
function describe(problem: RalphError | null, { key }: VmSettings): Pick<VmState, "error" | "hint"> {
  const shown = (text: string): string => oneLine(key ? text.split(key).join(`…/${basename(key)}`) : text, 1000);
  return { error: problem && shown(problem.message), hint: problem && shown(problem.hint) };
}
