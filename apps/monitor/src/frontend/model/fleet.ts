import type { Alert, LoopState, MonitorEvent, ServerMessage, Snapshot, Totals, VmState } from "../../lib/protocol.ts";
import { Feed, type LiveRows } from "./feed.ts";

export interface VmView {
  vm: VmState;
  loops: readonly LoopState[];
  alerts: readonly Alert[];
  live: LiveRows;
}

export interface FleetView {
  /** In the config's order. */
  vms: readonly VmView[];
  totals: Totals;
}

interface VmEntry {
  vm: VmState;
  loops: Map<string, LoopState>;
  /** `loops` as a list, until one of them changes. */
  listed: LoopState[] | null;
  alerts: readonly Alert[];
  feed: Feed;
}

/** Everything that the server has said. It is not reactive: a burst costs no drawing until `view` is called. */
export class Fleet {
  #vms = new Map<string, VmEntry>();
  #totals: Totals | null = null;
  #cursor: { epoch: string; seq: number } | null = null;

  /** The query with which a new connection goes on where the last one stopped. */
  get resumeQuery(): string {
    return this.#cursor ? `?epoch=${encodeURIComponent(this.#cursor.epoch)}&after=${this.#cursor.seq}` : "";
  }

  apply(message: ServerMessage): void {
    switch (message.type) {
      case "snapshot":
        this.#applySnapshot(message);
        break;
      case "event":
        this.#putEvent(message.event);
        break;
      case "loop_status":
        this.#putLoop(message.state);
        break;
      case "loop_removed":
        this.#removeLoop(message.loopId);
        break;
      case "vm_status":
        this.#putVm(message.vm);
        break;
      case "alerts":
        this.#putAlerts(message.vmName, message.alerts);
        break;
      case "totals":
        this.#totals = message.totals;
        break;
    }
  }

  /** Null before the first snapshot. Whatever has not changed keeps its identity, and so is not drawn again. */
  view(): FleetView | null {
    if (!this.#totals) return null;
    const vms = [...this.#vms.values()].map((entry) => {
      entry.listed ??= [...entry.loops.values()];
      return { vm: entry.vm, loops: entry.listed, alerts: entry.alerts, live: entry.feed.live };
    });
    return { vms, totals: this.#totals };
  }

  #applySnapshot(snapshot: Snapshot): void {
    if (snapshot.resumed) {
      const loopIds = [...this.#vms.values()].flatMap((entry) => [...entry.loops.keys()]);
      for (const loopId of loopIds) if (!Object.hasOwn(snapshot.loops, loopId)) this.#removeLoop(loopId);
    } else {
      this.#vms.clear();
    }
    for (const vm of snapshot.vms) this.#putVm(vm);
    for (const loop of Object.values(snapshot.loops)) this.#putLoop(loop);

    for (const [name, entry] of this.#vms) {
      entry.alerts = snapshot.alerts.filter(({ vmName }) => vmName === name);
      // What was missed is read from the logs.
      if (snapshot.gaps.includes(name)) entry.feed = new Feed();
    }

    this.#cursor = { epoch: snapshot.epoch, seq: snapshot.seq };
    this.#totals = snapshot.totals;
    const events = Object.values(snapshot.recentEvents).flat();
    for (const event of events.sort((a, b) => a.order - b.order)) this.#putEvent(event);
  }

  #putVm(vm: VmState): void {
    const entry = this.#vms.get(vm.name) ?? { loops: new Map(), listed: null, alerts: [], feed: new Feed() };
    this.#vms.set(vm.name, { ...entry, vm });
  }

  #putAlerts(vmName: string, alerts: Alert[]): void {
    const entry = this.#vms.get(vmName);
    if (entry) entry.alerts = alerts;
  }

  #putLoop(loop: LoopState): void {
    const entry = this.#vms.get(loop.vmName);
    if (!entry) return;
    entry.loops.set(loop.loopId, loop);
    entry.listed = null;
  }

  #removeLoop(loopId: string): void {
    for (const entry of this.#vms.values()) {
      if (!entry.loops.delete(loopId)) continue;
      entry.listed = null;
      entry.feed.removeLoop(loopId);
    }
  }

  #putEvent(event: MonitorEvent): void {
    this.#vms.get(event.vmName)?.feed.put(event);
    if (this.#cursor) this.#cursor.seq = Math.max(this.#cursor.seq, event.seq);
  }
}
