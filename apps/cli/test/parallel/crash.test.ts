import { crashAndResume } from "@ralph/testkit/crash";
import { expect, test } from "vitest";

test.for([
  { flag: "--parallel", workers: 3, seed: 1 },
  { flag: "--worktree", workers: 1, seed: 2 },
])(
  "a run with $flag that is killed again and again loses nothing",
  { timeout: 600_000 },
  async ({ flag, workers, seed }) => {
    const { kills, faults, story } = await crashAndResume({ seed, kills: 6, args: [flag], workers });

    expect(faults, story).toEqual([]);
    expect(kills).toBeGreaterThan(0);
  },
);

test("a run that is killed during its batches loses nothing", { timeout: 600_000 }, async () => {
  const options = { seed: 3, kills: 4, batches: true, args: ["--max-workers", "2"], workers: 2 };
  const { killsInBatches, faults, story } = await crashAndResume(options);

  expect(faults, story).toEqual([]);
  expect(killsInBatches).toBeGreaterThan(0);
});
