import { createHash } from "node:crypto";
import type { MonitorEvent, Row } from "../../lib/protocol.ts";

/** Where a row stands. It goes by what the files hold, so it outlasts a rotation and a restart of the monitor. */
export interface Position {
  /** Tells a VM's logs apart. */
  log: string;
  /** Tells a log's files apart: see `Heads`. */
  head: string;
  /** Where its line starts in that file. */
  offset: number;
  /** Among the rows of that line. */
  index: number;
  timestamp: number;
}

/** Where and when a line was read. */
export interface Place extends Position {
  /** Null for a line that was not seen as it was written. */
  arrivedAt: number | null;
  /** Set by the ring, so that a later draft for this place replaces the row. */
  row: number | null;
  worker: number | undefined;
}

/** A row's place in a feed, and the means to make it. Most rows of a long backlog are never made. */
export interface Draft {
  place: Place;
  nested: boolean | undefined;
  failed: boolean;
  /** Set for a result whose call has not been seen. */
  strayId?: string;
  /** `whole`: with nothing left out of its texts. */
  make(whole: boolean): Row;
}

const HEAD_LENGTH = 256;
/** Enough for that many characters. */
export const HEAD_BYTES = 1024;

export const shortHash = (text: string): string => createHash("sha256").update(text).digest("hex").slice(0, 10);

/** Names a log's files, oldest first, by how they begin. SFTP has no inodes, and a rotation changes every name. */
export class Heads {
  readonly all: string[] = [];

  add(firstLine: string): string {
    const hash = shortHash(firstLine.slice(0, HEAD_LENGTH));
    const alike = this.all.filter((head) => head.startsWith(hash)).length;
    this.all.push(alike > 0 ? `${hash}-${alike}` : hash);
    return this.all.at(-1) as string;
  }
}

export const idOf = ({ log, head, offset, index }: Position): string => `${log}.${head}.${offset}.${index}`;

export const cursorOf = (position: Position): string => `${position.timestamp}.${idOf(position)}`;

/** Null for a text that is no cursor. */
export function readCursor(text: string): Position | null {
  const match = text.match(/^(-?\d{1,16})\.([\da-f]{10})\.([\da-f]{10}(?:-\d{1,6})?)\.(\d{1,15})\.(\d{1,9})$/);
  const [, timestamp, log = "", head = "", offset, index] = match ?? [];
  return match && { log, head, offset: Number(offset), index: Number(index), timestamp: Number(timestamp) };
}

type Origin = Pick<MonitorEvent, "vmName" | "loopId" | "seq" | "order">;

export function eventOf({ place, nested, make }: Draft, origin: Origin, whole = false): MonitorEvent {
  // Spreading is several times slower, and this runs for every line.
  const event = make(whole) as MonitorEvent;
  event.id = idOf(place);
  event.cursor = `${place.timestamp}.${event.id}`;
  event.seq = origin.seq;
  event.order = origin.order;
  event.vmName = origin.vmName;
  event.loopId = origin.loopId;
  event.timestamp = place.timestamp;
  if (place.worker) event.worker = place.worker;
  if (nested) event.nested = true;
  return event;
}
