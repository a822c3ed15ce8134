import { type MonitorEvent, RING_SIZE } from "../../lib/protocol.ts";

/** Room for all that the server can send after a gap, for the gap's mark, and for some of what came before it. */
export const FEED_SIZE = RING_SIZE + 100;

/** Marks a place where the feed is not continuous. */
interface Gap {
  type: "gap";
  id: string;
  summary: string;
}

export type Row = MonitorEvent | Gap;

/** One VM's latest rows, oldest first. */
export class Feed {
  #byId = new Map<string, Row>();
  #rows: readonly Row[] | null = null;

  /** A known id keeps its place. So a result whose call has already been dropped shows up as news, at the end. */
  put(row: Row): void {
    this.#byId.set(row.id, row);
    this.#rows = null;
    // Trimming in batches keeps a burst at a constant cost for each row.
    if (this.#byId.size >= 2 * FEED_SIZE) this.#trim();
  }

  removeLoop(loopId: string): void {
    this.#keep(this.rows.filter((row) => row.type === "gap" || row.loopId !== loopId));
  }

  /** The same array until something changes. */
  get rows(): readonly Row[] {
    if (!this.#rows) this.#rows = this.#trim();
    return this.#rows;
  }

  #trim(): Row[] {
    const rows = [...this.#byId.values()];
    for (const row of rows.splice(0, rows.length - FEED_SIZE)) this.#byId.delete(row.id);
    return rows;
  }

  #keep(rows: readonly Row[]): void {
    this.#byId = new Map(rows.map((row) => [row.id, row]));
    this.#rows = rows;
  }
}
