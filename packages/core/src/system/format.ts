// No Node imports here: the monitor's page uses this file too.
import prettyMilliseconds from "pretty-ms";

/** "0.4s", "12s", "3m 5s", "2h 10m". */
export function formatDuration(ms: number): string {
  if (ms < 1000) return `${(Math.max(0, ms) / 1000).toFixed(1)}s`;
  return prettyMilliseconds(ms, { unitCount: 2, secondsDecimalDigits: 0 });
}

/** Unknown cost is never shown as zero, nor a small one as nothing. */
export function formatCost(usd: number | null): string {
  if (usd === null) return "cost unknown";
  return usd > 0 && usd < 0.005 ? "<$0.01" : `$${usd.toFixed(2)}`;
}

/** Local "03:10", with the date in front when it is a day or more from `nowMs`. */
export function formatClock(ms: number, nowMs: number): string {
  const date = new Date(ms);
  const time = date.toTimeString().slice(0, 5);
  return Math.abs(ms - nowMs) < 86_400_000 ? time : `${date.toDateString().slice(0, 10)} ${time}`;
}

/** "20260301-100000", in UTC, for the name of a file. */
export function formatStamp(ms: number): string {
  return new Date(ms).toISOString().slice(0, 19).replace(/[-:]/g, "").replace("T", "-");
}
