import { afterEach, expect, test, vi } from "vitest";
import { parseUntil } from "./until.ts";

const at = (text: string): number => new Date(text).getTime();
const EVENING = "2027-03-13T22:00";

afterEach(() => vi.unstubAllEnvs());

test.each([
  ...["07:00", "7:00", "7", "7am", " 7 AM ", "7 a.m.", "0700", "7.00", "7h00"].map((text) => [
    text,
    "2027-03-14T07:00",
  ]),
  ["11:30pm", "2027-03-13T23:30"],
  ["22:00:30", "2027-03-13T22:00:30"],
  ["22:00", "2027-03-14T22:00"],
  ...["12am", "midnight", "24:00"].map((text) => [text, "2027-03-14T00:00"]),
  ...["12pm", "noon"].map((text) => [text, "2027-03-14T12:00"]),
  ...["2027-03-15 7am", "2027-03-15T07:00"].map((text) => [text, "2027-03-15T07:00"]),
])("in the evening, %j is %s", (text, expected) => {
  expect(parseUntil(text, at(EVENING))).toBe(at(expected));
});

test("the night in which the clocks go forward is an hour shorter", () => {
  vi.stubEnv("TZ", "America/New_York");

  expect((parseUntil("07:00", at(EVENING)) - at(EVENING)) / 3_600_000).toBe(8);
});

test.each(["", "25:00", "7:60", "13pm", "8h", "7:5", "tomorrow", "2027-02-30 07:00", "2027-03-13 07:00"])(
  "%j is refused",
  (text) => {
    expect(() => parseUntil(text, at(EVENING))).toThrow("--until");
  },
);
