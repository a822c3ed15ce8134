import { awakeMs } from "@ralph/core/system/awake-clock";
import { expect, onTestFinished, test, vi } from "vitest";
import { RunControl } from "./control.ts";
import { Lifetime } from "./lifetime.ts";

function passSeconds(seconds) {
  for (let second = 0; second < seconds; second++) {
    vi.advanceTimersByTime(1000);
    awakeMs();
  }
}

test("waits and sleep do not count against the time limit, and work does", async () => {
  vi.useFakeTimers({ toFake: ["performance"] });
  onTestFinished(() => void vi.useRealTimers());
  const lifetime = new Lifetime(new RunControl(), 60, () => false);

  passSeconds(58);
  vi.advanceTimersByTime(3_600_000);
  await lifetime.whileWaiting(async () => passSeconds(3600));
  expect(lifetime.timeLimit()).toBeNull();

  passSeconds(1);
  expect(lifetime.timeLimit()?.reason).toBe("max_runtime");
});

test("the first reason to end stands, unless an error follows", () => {
  const lifetime = new Lifetime(new RunControl(), 0, () => false);
  expect(lifetime.isEnding()).toBe(false);

  lifetime.end({ reason: "max_cost", message: "first" });
  lifetime.end({ reason: "no_progress", message: "second" });
  expect(lifetime.ending?.message).toBe("first");

  lifetime.fail(new Error("disk full"));
  lifetime.fail(new Error("a consequence"));
  expect(lifetime.ending).toMatchObject({ reason: "error", message: "disk full" });
});
