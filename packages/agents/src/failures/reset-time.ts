import parseDuration from "parse-duration";

const MONTHS = ["jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"];
const DAY_MS = 86_400_000;
/** Agents round the time down, so one that has only just passed does not mean tomorrow. */
const JUST_PASSED_MS = 15 * 60_000;

const EPOCH = /limit reached\|(\d{10})\b/i;
const DURATION =
  /(?:resets?|try again|retry) (?:in|after) ((?:\d+(?:\.\d+)? ?(?:days?|hours?|minutes?|mins?|seconds?|secs?|ms|[dhms])(?![a-z])[, ]*(?:and )?)+)/i;
const LIFTS = "(?:resets?|try again|regain access|renews?|until)(?: at| on)? ";
const ISO_DATE = String.raw`(?<year>\d{4})-(?<month>\d\d)-(?<day>\d\d)(?:T|,? (?:at )?)?`;
const NAMED_DATE = String.raw`(?<month>${MONTHS.join("|")})[a-z]*\.? (?<day>\d{1,2})(?:st|nd|rd|th)?\b(?:,? (?<year>\d{4}))?(?:,? (?:at )?)?`;
const TIME = String.raw`(?<hour>\d{1,2})(?=:\d\d|\s?[ap]m)(?::(?<minute>\d\d)(?::(?<second>\d\d)(?:\.\d+)?)?)?\s?(?<half>[ap]m)?`;
const ZONE = String.raw`(?: ?(?:\((?<zone>[\w/+-]+)\)|(?<offset>[+-]\d\d:?\d\d)|(?<utc>Z|UTC|GMT)\b))?`;
const CLOCKS = [`${ISO_DATE}(?:${TIME})?`, `${NAMED_DATE}(?:${TIME})?`, TIME].map(
  (when) => new RegExp(`${LIFTS}${when}${ZONE}`, "i"),
);

/** What a zone's clocks show at an instant, as if that reading were UTC. */
type WallClock = (ms: number) => number;

function wallClockOf(timeZone: string | undefined): WallClock {
  const format = new Intl.DateTimeFormat("en-US", {
    timeZone,
    dateStyle: "medium",
    timeStyle: "medium",
    hourCycle: "h23",
  });
  return (ms) => Date.parse(`${format.format(ms)} UTC`);
}

function instantOf(reading: number, wallClock: WallClock): number {
  // Twice, because the offset may change between the first guess and the instant.
  const guess = reading - (wallClock(reading) - reading);
  return reading - (wallClock(guess) - guess);
}

const monthOf = (text: string): number => (Number(text) || MONTHS.indexOf(text.toLowerCase()) + 1) - 1;

function nextClockTime(stated: Record<string, string | undefined>, nowMs: number): number | undefined {
  const offsetMs = stated.offset ? -Date.parse(`1970-01-01T00:00${stated.offset}`) : null;
  const wallClock: WallClock =
    offsetMs === null ? wallClockOf(stated.utc ? "UTC" : stated.zone) : (ms) => ms + offsetMs;
  const today = new Date(wallClock(nowMs));
  const hour = stated.half ? (Number(stated.hour) % 12) + (/p/i.test(stated.half) ? 12 : 0) : Number(stated.hour ?? 0);
  const minute = Number(stated.minute ?? 0);
  const month = stated.month ? monthOf(stated.month) : today.getUTCMonth();
  if (month < 0 || month > 11 || hour > 23 || minute > 59) return undefined;
  const year = Number(stated.year ?? today.getUTCFullYear());
  const day = Number(stated.day ?? today.getUTCDate());
  const on = (inYear: number, onDay: number): number =>
    instantOf(Date.UTC(inYear, month, onDay, hour, minute, Number(stated.second ?? 0)), wallClock);

  const first = on(year, day);
  if (!stated.month && nowMs - on(year, day - 1) < JUST_PASSED_MS) return undefined;
  if (first > nowMs) return first;
  if (stated.year || nowMs - first < JUST_PASSED_MS) return undefined;
  if (!stated.month) return on(year, day + 1);
  return nowMs - first > 180 * DAY_MS ? on(year + 1, day) : undefined;
}

/** When a limit lifts, from an agent's error message. A time with no zone is local. */
export function parseResetTime(message: string, nowMs: number): number | undefined {
  const epoch = EPOCH.exec(message)?.[1];
  if (epoch) return Number(epoch) * 1000;
  const wait = parseDuration(DURATION.exec(message)?.[1] ?? "");
  if (wait !== null) return wait < 366 * DAY_MS ? nowMs + Math.ceil(wait) : undefined;
  const stated = CLOCKS.map((clock) => clock.exec(message)?.groups).find(Boolean);
  try {
    return stated && nextClockTime(stated, nowMs);
  } catch (error) {
    // A zone that this machine does not know. Backing off is safer than a guess.
    if (error instanceof RangeError) return undefined;
    throw error;
  }
}
