import { afterEach, expect, test, vi } from "vitest";
import { parseResetTime } from "./reset-time.ts";

const NOON = "2026-12-25T12:00:00Z";

afterEach(() => vi.unstubAllEnvs());

test.for([
  ["Claude AI usage limit reached|1762952400", NOON, "2025-11-12T13:00:00Z"],
  ["Claude usage limit reached. Your limit will reset at 5pm (Europe/Warsaw).", NOON, "2026-12-25T16:00:00Z"],
  ["Weekly limit reached · resets 10am (Asia/Seoul)", NOON, "2026-12-26T01:00:00Z"],
  ["You've hit your limit · resets 4pm (Asia/Kuala_Lumpur)", NOON, "2026-12-26T08:00:00Z"],
  ["You're out of extra usage · resets 1pm (America/Los_Angeles)", NOON, "2026-12-25T21:00:00Z"],
  ["resets 12am (UTC)", NOON, "2026-12-26T00:00:00Z"],
  ["resets 12:30pm (UTC)", NOON, "2026-12-25T12:30:00Z"],
  ["resets 18:00 (Asia/Kolkata)", NOON, "2026-12-25T12:30:00Z"],
  ["resets Dec 28, 9pm (UTC)", NOON, "2026-12-28T21:00:00Z"],
  ["resets Jan 1 at 9am (UTC)", NOON, "2027-01-01T09:00:00Z"],
  ["resets 9am (America/New_York)", "2027-03-14T03:00:00Z", "2027-03-14T13:00:00Z"],
  ["resets 9am (America/New_York)", "2026-11-01T02:00:00Z", "2026-11-01T14:00:00Z"],
  ["try again at 11:41 AM.", NOON, "2026-12-25T19:41:00Z"],
  ["try again at 11:41\u202fPM.", NOON, "2026-12-26T07:41:00Z"],
  ["try again at Dec 28th, 2026 9:01 PM.", NOON, "2026-12-29T05:01:00Z"],
  ["try again in 5 days 22 hours 11 minutes.", NOON, "2026-12-31T10:11:00Z"],
  ["Your quota will reset after 5s.", NOON, "2026-12-25T12:00:05Z"],
  ["Your quota will reset after 83h20m0s.", NOON, "2026-12-28T23:20:00Z"],
  ["You will regain access on 2027-01-01 at 00:00 UTC.", NOON, "2027-01-01T00:00:00Z"],
  ["It will reset at 2026-12-26 08:30:15 +0800.", NOON, "2026-12-26T00:30:15Z"],
  ["Blocked until 2026-12-25T18:00:00.000Z", NOON, "2026-12-25T18:00:00Z"],
  ["Your budget resets on 2027-02-01.", NOON, "2027-02-01T08:00:00Z"],
  ["resets Jan 3 (UTC)", NOON, "2027-01-03T00:00:00Z"],
  ["You will regain access on January 1, 2027 at 09:00 UTC", NOON, "2027-01-01T09:00:00Z"],
  ["Please retry in 34.5s.", NOON, "2026-12-25T12:00:34.500Z"],
])("%s, read in Los Angeles at %s, is %s", ([message, now, expected]) => {
  vi.stubEnv("TZ", "America/Los_Angeles");

  expect(parseResetTime(message, Date.parse(now))).toBe(Date.parse(expected));
});

test.for([
  "You've hit your org's monthly usage limit",
  "Please try again later.",
  "resets 5pm (Mars/Olympus)",
  "resets 2027-13-01",
  "resets 25:00 (UTC)",
  "resets 11:59am (UTC)",
  "resets Dec 24, 9pm (UTC)",
  "Your quota will reset after 99999999999999999999h.",
])("%s gives no time to wait for", (message) => {
  expect(parseResetTime(message, Date.parse(NOON))).toBeUndefined();
});

test("a time just before midnight, read just after it, does not mean a day's wait", () => {
  expect(parseResetTime("resets 11:59pm (UTC)", Date.parse("2026-12-26T00:00:05Z"))).toBeUndefined();
});
