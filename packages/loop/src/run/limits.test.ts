import { configSchema } from "@ralph/core/config/schema";
import { expect, onTestFinished, test, vi } from "vitest";
import { Limits } from "./limits.ts";

test("waits do not count against the time limit, and work does", async () => {
  vi.useFakeTimers({ toFake: ["performance"] });
  onTestFinished(() => void vi.useRealTimers());
  const limits = new Limits(configSchema.parse({ loop: { max_runtime_seconds: 60 } }).loop);
  const spent = { cost_usd: null, tokens: 0 };

  vi.advanceTimersByTime(59_000);
  await limits.whileWaiting(async () => void vi.advanceTimersByTime(3_600_000));
  expect(limits.reached(spent)).toBeNull();

  vi.advanceTimersByTime(1000);
  expect(limits.reached(spent)?.reason).toBe("max_runtime");
});
