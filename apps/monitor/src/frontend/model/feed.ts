import { type MonitorEvent, RING_SIZE } from "../../lib/protocol.ts";

/** Room for all that the server can send at once, and for some of what came before it. */
export const FEED_SIZE = RING_SIZE + 100;

/** The events that have come for one VM. Older ones are asked of the server. */
export interface LiveRows {
  /** In the order in which they first came. */
  rows: readonly MonitorEvent[];
  /** The highest `seq` among those that have made room. */
  droppedSeq: number;
  /** Another wherever `rows` do not follow on from the earlier ones, as after a restart of the monitor. */
  stretch: object;
}

export class Feed {
  readonly #byId = new Map<string, MonitorEvent>();
  readonly #stretch = {};
  #droppedSeq = 0;
  #live: LiveRows | null = null;

  /** A known id keeps its place. So a result whose call has already been dropped shows up as news, at the end. */
  put(row: MonitorEvent): void {
    this.#byId.set(row.id, row);
    this.#live = null;
    // Trimming in batches keeps a burst at a constant cost for each row.
    if (this.#byId.size >= 2 * FEED_SIZE) this.#trim();
  }

  removeLoop(loopId: string): void {
    for (const row of this.#byId.values()) if (row.loopId === loopId) this.#byId.delete(row.id);
    this.#live = null;
  }

  /** The same object until something changes. */
  get live(): LiveRows {
    this.#live ??= { rows: this.#trim(), droppedSeq: this.#droppedSeq, stretch: this.#stretch };
    return this.#live;
  }

  #trim(): MonitorEvent[] {
    const rows = [...this.#byId.values()];
    for (const row of rows.splice(0, rows.length - FEED_SIZE)) {
      this.#byId.delete(row.id);
      this.#droppedSeq = Math.max(this.#droppedSeq, row.seq);
    }
    return rows;
  }
}

/**
 * `rows` with `news` worked in. A known row is replaced where it stands. A new one goes to the end, or with `byTime`
 * before the later rows of other logs: one log's rows keep their order, whatever times they give.
 */
export function withNews(
  rows: readonly MonitorEvent[],
  news: readonly MonitorEvent[],
  byTime: boolean,
): MonitorEvent[] {
  const unplaced = new Map(news.map((row) => [row.id, row]));
  const merged = rows.map((row) => {
    const newer = unplaced.get(row.id);
    unplaced.delete(row.id);
    return newer && newer.seq >= row.seq ? newer : row;
  });
  for (const row of unplaced.values()) {
    const staysBefore = (other: MonitorEvent): boolean =>
      !byTime || other.timestamp <= row.timestamp || (other.loopId === row.loopId && other.worker === row.worker);
    merged.splice(merged.findLastIndex(staysBefore) + 1, 0, row);
  }
  return merged;
}
