import { expect, onTestFinished, test, vi } from "vitest";
import { RunControl } from "./control.ts";

const HOUR_MS = 3_600_000;

test("a sleep ends when the wall clock says so, though timers stood still during a suspend", async () => {
  vi.useFakeTimers({ toFake: ["Date"] });
  onTestFinished(() => void vi.useRealTimers());
  const untilMs = Date.now() + 5 * HOUR_MS;
  const clockReadings = [untilMs - HOUR_MS, untilMs + HOUR_MS];

  // Each time the sleeper looks up, the lid has been shut for hours.
  await new RunControl().sleepUntil(untilMs, () => void vi.setSystemTime(clockReadings.shift()) || false);

  expect(clockReadings).toEqual([]);
});

test("a stop ends a sleep", async () => {
  const control = new RunControl();
  const sleep = control.sleepUntil(Date.now() + HOUR_MS, () => false);

  control.stopNow("interrupted");

  await expect(sleep).resolves.toBeUndefined();
});
