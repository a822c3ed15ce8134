import { type MonitorEvent, RING_SIZE } from "../../lib/protocol.ts";
import type { Draft } from "./pairing.ts";

/** An event, kept as JSON so that it holds on to no part of the line that it came from. */
export class StoredEvent {
  readonly loopId: string;
  readonly seq: number;
  readonly order: number;
  readonly #vmName: string;
  #content: Draft | string | Buffer;

  constructor(draft: Draft, place: Pick<MonitorEvent, "vmName" | "loopId" | "seq" | "order">) {
    this.#content = draft;
    this.#vmName = place.vmName;
    this.loopId = place.loopId;
    this.seq = place.seq;
    this.order = place.order;
  }

  json(): string {
    if (typeof this.#content === "string" || Buffer.isBuffer(this.#content)) return this.#content.toString();
    const { id, timestamp, nested, make } = this.#content;
    const { loopId, seq, order } = this;
    const event: MonitorEvent = Object.assign(make(), {
      id,
      seq,
      order,
      vmName: this.#vmName,
      loopId,
      timestamp,
      nested,
    });
    this.#content = JSON.stringify(event);
    return this.#content;
  }

  /** Every browser's snapshot shares these bytes. */
  bytes(): Buffer {
    if (Buffer.isBuffer(this.#content)) return this.#content;
    const json = this.json();
    // Not from Node's shared pool, where an event that stays would keep a whole slab alive.
    this.#content = Buffer.allocUnsafeSlow(Buffer.byteLength(json));
    this.#content.write(json);
    return this.#content;
  }

  settle(): void {
    if (typeof this.#content === "object" && !Buffer.isBuffer(this.#content)) this.json();
  }
}

/** One VM's latest events. A paired call takes the place of its row. */
export class Ring {
  readonly #vmName: string;
  readonly #events = new Map<string, StoredEvent>();
  /** A Map's iterator stays valid, and a fresh one would step over every deleted entry. */
  readonly #oldest = this.#events.entries();
  #lastLostSeq = 0;

  constructor(vmName: string) {
    this.#vmName = vmName;
  }

  add(loopId: string, draft: Draft, seq: number): StoredEvent {
    const order = this.#events.get(draft.id)?.order ?? seq;
    const event = new StoredEvent(draft, { vmName: this.#vmName, loopId, seq, order });
    this.#events.set(draft.id, event);
    if (this.#events.size > RING_SIZE) {
      const [id, lost] = this.#oldest.next().value as [string, StoredEvent];
      this.#events.delete(id);
      this.#lastLostSeq = Math.max(this.#lastLostSeq, lost.seq);
    }
    return event;
  }

  removeLoop(loopId: string): void {
    for (const [id, event] of this.#events) if (event.loopId === loopId) this.#events.delete(id);
  }

  /** Oldest row first. */
  all(): StoredEvent[] {
    return [...this.#events.values()];
  }

  hasLostAnyAfter(seq: number): boolean {
    return this.#lastLostSeq > seq;
  }
}
