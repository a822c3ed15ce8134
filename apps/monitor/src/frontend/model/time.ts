import { formatDuration } from "@ralph/core/system/format";

const MINUTE_MS = 60_000;

/** "12s", "4m", "2h 10m": past a minute the seconds are left out, so that the page does not tick all over. */
export function roughDuration(ms: number): string {
  return formatDuration(ms < MINUTE_MS ? Math.max(1000, ms) : ms - (ms % MINUTE_MS));
}

export function ago(ms: number, nowMs: number): string {
  return nowMs - ms < 5000 ? "just now" : `${roughDuration(nowMs - ms)} ago`;
}

/** Local "03:10:59", or on another day than `nowMs` "Feb 17 03:10:59". */
export function timeOfRow(ms: number, nowMs: number): string {
  const date = new Date(ms);
  const [day, time] = [date.toDateString(), date.toTimeString().slice(0, 8)];
  return day === new Date(nowMs).toDateString() ? time : `${day.slice(4, 10)} ${time}`;
}
