import { RING_SIZE } from "../../lib/protocol.ts";
import { type Draft, eventOf, idOf, type Position } from "./place.ts";
import { Slabs } from "./slabs.ts";

/** An event. It is kept as JSON, so that it holds on to no part of the line that it came from. */
export class StoredEvent {
  readonly loopId: string;
  readonly seq: number;
  readonly order: number;
  readonly #ring: Ring;
  readonly #position: Position;
  #content: Draft | Buffer;

  constructor(ring: Ring, draft: Draft, loopId: string, seq: number, order: number) {
    this.#ring = ring;
    this.#content = draft;
    this.#position = draft.place;
    this.loopId = loopId;
    this.seq = seq;
    this.order = order;
  }

  get id(): string {
    return idOf(this.#position);
  }

  /** Made on first use, and then shared by every browser. */
  json(): Buffer {
    if (this.#content instanceof Uint8Array) return this.#content;
    const { loopId, seq, order } = this;
    const event = eventOf(this.#content, { vmName: this.#ring.vmName, loopId, seq, order });
    if (this.#content.place.arrivedAt === null) event.late = true;
    this.#content = this.#ring.slabs.store(JSON.stringify(event));
    return this.#content;
  }
}

/** One VM's latest events. A paired call takes the place of its row. */
export class Ring {
  readonly vmName: string;
  readonly slabs = new Slabs();
  /** Row `n` is at `n % RING_SIZE`. */
  readonly #events: (StoredEvent | undefined)[] = [];
  #rows = 0;
  #lastLostSeq = 0;
  #addedSinceSettling = 0;

  constructor(vmName: string) {
    this.vmName = vmName;
  }

  add(loopId: string, draft: Draft, seq: number): StoredEvent {
    const { place } = draft;
    const isInRing = place.row !== null && place.row >= this.#rows - RING_SIZE;
    if (place.row === null || !isInRing) place.row = this.#rows++;
    const previous = this.#events[place.row % RING_SIZE];
    if (previous && !isInRing) this.#lastLostSeq = Math.max(this.#lastLostSeq, previous.seq);
    const event = new StoredEvent(this, draft, loopId, seq, isInRing && previous ? previous.order : seq);
    this.#events[place.row % RING_SIZE] = event;
    this.#addedSinceSettling++;
    return event;
  }

  /** Turns drafts into JSON, unless rows come so fast that these are about to be pushed out. Call it regularly. */
  settle(): void {
    if (this.#addedSinceSettling === 0) return;
    const isInBurst = this.#addedSinceSettling > 2 * RING_SIZE;
    this.#addedSinceSettling = Number(isInBurst);
    if (!isInBurst) for (const event of this.#events) event?.json();
  }

  removeLoop(loopId: string): void {
    for (const [index, event] of this.#events.entries()) if (event?.loopId === loopId) this.#events[index] = undefined;
  }

  /** Oldest row first. */
  all(): StoredEvent[] {
    const oldest = this.#rows % RING_SIZE;
    return [...this.#events.slice(oldest), ...this.#events.slice(0, oldest)].filter((event) => event !== undefined);
  }

  hasLostAnyAfter(seq: number): boolean {
    return this.#lastLostSeq > seq;
  }
}
