import { randomUUID } from "node:crypto";
import { sumKnown } from "@ralph/agents/fields";
import { HEARTBEAT_MS, type LoopState, type Totals } from "../../lib/protocol.ts";
import type { VmSettings } from "../config/settings.ts";
import { type Audience, VmFeed } from "./vm-feed.ts";

/** A loop's state is sent at most this often, however fast its lines come. */
const TICK_MS = 100;
const REVIEW_EVERY_TICKS = 10;

/** Everything that the monitor knows. */
export class Fleet {
  readonly epoch = randomUUID();
  readonly vms: VmFeed[];
  /** Of the latest event. */
  seq = 0;
  readonly #audience: Audience;
  readonly #timer: NodeJS.Timeout;
  #ticks = 0;
  #sent = { totals: "", at: 0 };

  constructor(vms: readonly VmSettings[], audience: Audience) {
    this.#audience = audience;
    this.vms = vms.map((vm) => new VmFeed(vm, audience, () => ++this.seq));
    this.#timer = setInterval(() => this.#tick(Date.now()), TICK_MS).unref();
  }

  loops(now: number): Record<string, LoopState> {
    return Object.fromEntries(
      this.vms.flatMap((vm) => [...vm.loops].map(([loopId, loop]) => [loopId, vm.stateOf(loop, now)])),
    );
  }

  close(): void {
    clearInterval(this.#timer);
  }

  #tick(now: number): void {
    for (const vm of this.vms) {
      vm.announceTouched(now);
      vm.ring.settle();
    }
    if (++this.#ticks % REVIEW_EVERY_TICKS !== 0) return;
    for (const vm of this.vms) vm.review(now);
    const totals = totalsOf(this.vms, now);
    const text = JSON.stringify(totals);
    const isHeartbeatDue = Math.abs(now - this.#sent.at) >= HEARTBEAT_MS - 2 * REVIEW_EVERY_TICKS * TICK_MS;
    if (text === this.#sent.totals && !isHeartbeatDue) return;
    this.#sent = { totals: text, at: now };
    this.#audience.message({ type: "totals", totals, now });
  }
}

export function totalsOf(vms: readonly VmFeed[], now: number): Totals {
  const totals: Totals = { toolCallsPerMinute: 0, commitsPerHour: 0, errorsPerHour: 0, costUsd: null };
  for (const { isForFleet, logs, costUsd } of vms.flatMap((vm) => [...vm.loops.values()])) {
    for (const { counts } of logs) {
      totals.toolCallsPerMinute += counts.callsBySecond.recent(now);
      totals.commitsPerHour += counts.commits.recent(now);
      totals.errorsPerHour += counts.errors.recent(now);
    }
    if (isForFleet) continue;
    totals.costUsd = sumKnown(totals.costUsd, costUsd);
    if (costUsd === null && logs.some(({ story }) => story.hasCalledAgent)) totals.costIsPartial = true;
  }
  if (vms.some((vm) => !vm.hasCaughtUp)) totals.costIsPartial = true;
  if (totals.costUsd === null) delete totals.costIsPartial;
  return totals;
}
