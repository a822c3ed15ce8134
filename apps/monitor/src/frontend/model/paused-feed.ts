import { RING_SIZE } from "../../lib/protocol.ts";
import type { Row } from "./feed.ts";

export const MOST_PAUSED_ROWS = 2 * RING_SIZE;

/** What a reader who has scrolled up sees. No row ever leaves it or moves, whatever the live feed drops. */
export interface PausedFeed {
  rows: readonly Row[];
  /** Rows added since the pause. */
  added: number;
  /** The live feed has gone further than `rows` can follow. */
  behind: boolean;
}

export function pause(rows: readonly Row[]): PausedFeed {
  return { rows, added: 0, behind: false };
}

/** Takes in results and new rows, for as long as they join on without a hole. */
export function catchUp(paused: PausedFeed, live: readonly Row[]): PausedFeed {
  const liveById = new Map(live.map((row) => [row.id, row]));
  const known = new Set(paused.rows.map((row) => row.id));
  const joint = live.findLastIndex((row) => row.id === paused.rows.at(-1)?.id);
  // A slow tool's result can be back at the end of the live feed while its call is still here.
  const fresh = live.slice(joint + 1).filter((row) => !known.has(row.id));
  const taken = paused.behind || joint < 0 ? [] : fresh.slice(0, MOST_PAUSED_ROWS - paused.rows.length);
  return {
    rows: [...paused.rows.map((row) => liveById.get(row.id) ?? row), ...taken],
    added: paused.added + taken.length,
    behind: paused.behind || taken.length < fresh.length,
  };
}
