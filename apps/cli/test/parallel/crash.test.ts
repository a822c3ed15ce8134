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
