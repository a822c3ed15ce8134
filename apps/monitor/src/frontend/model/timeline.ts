import type { Stretch } from "../../lib/protocol.ts";

const MINUTE_MS = 60_000;
const TICK_MINUTES = [1, 2, 5, 10, 15, 30, 60, 120, 180, 360, 720, 1440];

export interface Timeline {
  /** One for each worker, and for the run itself. Places are shares of the whole, from 0 to 1. */
  lanes: { worker: number; bars: (Stretch & { to: number; left: number; width: number })[] }[];
  ticks: { at: number; left: number }[];
  /** How long each kind took, over all lanes. */
  totals: Map<Stretch["kind"], number>;
}

/** `until` ends the stretches that are still open: it is now, or when the loop was last heard of. */
export function layOutTimeline(stretches: readonly Stretch[], until: number, mostTicks: number): Timeline {
  const closed = stretches.map((stretch) => ({ ...stretch, to: stretch.to ?? Math.max(until, stretch.from) }));
  const start = closed[0]?.from ?? until;
  const length = Math.max(1, closed.reduce((last, { to }) => Math.max(last, to), start) - start);
  const totals: Timeline["totals"] = new Map();
  for (const { kind, from, to } of closed) totals.set(kind, (totals.get(kind) ?? 0) + to - from);

  const workers = [...new Set(closed.map(({ worker }) => worker))].sort((a, b) => a - b);
  const bars = closed.map((bar) => ({
    ...bar,
    left: (bar.from - start) / length,
    width: (bar.to - bar.from) / length,
  }));
  const step =
    MINUTE_MS *
    (TICK_MINUTES.find((minutes) => length / (minutes * MINUTE_MS) <= mostTicks) ?? Math.ceil(length / MINUTE_MS));
  // Round times are those of the reader's zone.
  const zone = new Date(start).getTimezoneOffset() * MINUTE_MS;
  const ticks = [];
  for (let at = Math.ceil((start - zone) / step) * step + zone; at < start + length; at += step)
    ticks.push({ at, left: (at - start) / length });
  return {
    lanes: workers.map((worker) => ({ worker, bars: bars.filter((bar) => bar.worker === worker) })),
    ticks,
    totals,
  };
}
