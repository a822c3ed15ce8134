import { configSchema } from "@ralph/core/config/schema";
import { expect, test } from "vitest";
import { AgentPool } from "./pool.ts";

const MINUTE_MS = 60_000;
const DOWN = { kind: "outage", message: "down" };

function createPool(fallback_agents = []) {
  const config = configSchema.parse({ loop: { agent: "claude", fallback_agents } });
  return new AgentPool({ config, env: {}, workspace: { root: "/" }, lenient: true });
}

test("the back-off doubles up to 15 minutes, and starts again after a success", () => {
  const pool = createPool();
  let now = 0;
  function fail() {
    const from = now;
    pool.rest(pool.main, "outage", DOWN, now);
    now = pool.next(now).untilMs;
    return (now - from) / MINUTE_MS;
  }

  expect(Array.from({ length: 7 }, fail)).toEqual([0.5, 1, 2, 4, 8, 15, 15]);
  pool.noteSuccess(pool.main, now);
  expect(fail()).toBe(0.5);
});

test("another worker's success does not lift a limit before its reset", () => {
  const pool = createPool();
  pool.rest(pool.main, "usage_limit", { kind: "usage_limit", message: "limit", resetAtMs: 60 * MINUTE_MS }, 0);

  pool.noteSuccess(pool.main, MINUTE_MS);

  expect(pool.next(MINUTE_MS).cause).toBe("usage_limit");
});

test.each([
  ["an outage", "outage", undefined],
  ["a limit with no reset", "usage_limit", undefined],
  ["a limit that is always about to lift", "usage_limit", MINUTE_MS],
])("%s is waited on for a day", (_, cause, resetInMs) => {
  const pool = createPool();
  let now = 0;

  while (pool.rest(pool.main, cause, { ...DOWN, resetAtMs: resetInMs && now + resetInMs }, now))
    now = pool.next(now).untilMs;

  expect(Math.floor(now / (60 * MINUTE_MS))).toBe(24);
});

test("neither a week's wait for a reset nor a weekend asleep is a day of failures", () => {
  const pool = createPool();
  const week = 7 * 24 * 60 * MINUTE_MS;
  pool.rest(pool.main, "usage_limit", { ...DOWN, resetAtMs: week }, 0);

  expect([week + MINUTE_MS, 2 * week].map((now) => pool.rest(pool.main, "outage", DOWN, now))).toEqual([true, true]);
});

test("an agent that two workers find unusable is dropped once, and the last one never", () => {
  const pool = createPool(["codex"]);

  expect([pool.main, pool.main, pool.named("codex")].map((agent) => pool.drop(agent))).toEqual([true, true, false]);
  expect(pool.next(0).name).toBe("codex");
});

test("the main agent takes over again at its reset, and with all resting the earliest reset counts", () => {
  const pool = createPool(["codex"]);
  const limit = (minutes) => ({ kind: "usage_limit", message: "limit", resetAtMs: minutes * MINUTE_MS });

  pool.rest(pool.main, "usage_limit", limit(60), 0);
  expect(pool.next(59 * MINUTE_MS).name).toBe("codex");
  expect(pool.next(61 * MINUTE_MS).name).toBe("claude");

  pool.rest(pool.named("codex"), "usage_limit", limit(30), 0);
  expect(pool.next(0).detail).toBe("codex: limit");
});

test("tasks with the same model share a driver, which remembers that the agent has worked", () => {
  const pool = createPool();
  const driverFor = (model) => pool.assignedTo({ task: { model }, record: { attempts: 0 } }).driver;

  expect(driverFor("small")).toBe(driverFor("small"));
  expect(driverFor("small")).not.toBe(driverFor("large"));
});
