import { crashAndResume } from "@ralph/testkit/crash";
import { expect, test } from "vitest";

test.each([1, 2, 3])("nothing is lost or redone when runs are killed at random (seed %i)", async (seed) => {
  const { kills, faults, story } = await crashAndResume({ seed, kills: 8 });

  expect(faults, story).toEqual([]);
  expect(kills).toBeGreaterThan(0);
});
