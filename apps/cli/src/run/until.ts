import { RalphError } from "@ralph/core/errors";
import { oneLine } from "@ralph/core/system/text";

const DATE = /^(\d{4})-(\d\d)-(\d\d)[ t]+/;
const TIME = /^(\d\d?)(?:[:.h]?(\d\d)(?::(\d\d))?)? ?(?:([ap])\.?m\.?)?$/;

/** Hours, minutes and seconds; null for text that is no time of day. */
function readTime(text: string): [number, number, number] | null {
  const match = TIME.exec(text.replace(/^noon$/, "12:00").replace(/^(?:midnight|24:00)$/, "0:00"));
  if (!match) return null;
  const [hours = 0, minutes = 0, seconds = 0] = match.slice(1, 4).map((digits) => Number(digits ?? 0));
  const half = match[4];
  if (minutes > 59 || seconds > 59 || (half ? hours < 1 || hours > 12 : hours > 23)) return null;
  return [half ? (hours % 12) + (half === "p" ? 12 : 0) : hours, minutes, seconds];
}

/** The moment that `--until` names: the next time that the local clock shows it, unless it has a date. */
export function parseUntil(typed: string, nowMs: number): number {
  const text = typed.trim().toLowerCase();
  const date = DATE.exec(text);
  const time = readTime(text.slice(date?.[0].length));
  const refuse = (problem: string): RalphError =>
    new RalphError(`--until "${oneLine(typed, 60)}" ${problem}.`, {
      hint: 'Give a local time, such as 07:00 or 7am, or put a date before it: "YYYY-MM-DD 07:00". For a duration, use --max-runtime.',
    });
  if (!time) throw refuse("is no time of day");
  if (!date) {
    const now = new Date(nowMs);
    // Not 24 hours more, since the clocks may change tonight.
    const inDays = (days: number): number =>
      new Date(now.getFullYear(), now.getMonth(), now.getDate() + days, ...time).getTime();
    return inDays(0) > nowMs ? inDays(0) : inDays(1);
  }
  const [year = 0, month = 0, day = 0] = date.slice(1).map(Number);
  const moment = new Date(year, month - 1, day, ...time);
  if (moment.getMonth() !== month - 1) throw refuse("is no date");
  if (moment.getTime() <= nowMs) throw refuse("is in the past");
  return moment.getTime();
}
