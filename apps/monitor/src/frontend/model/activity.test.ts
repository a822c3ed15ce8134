import { expect, test } from "vitest";
import { barsOf } from "./activity.ts";

const activity = {
  lastBucketAt: 600_000,
  toolCalls: [...Array(28).fill(0), 40, 20],
  errors: [...Array(29).fill(0), 10],
};
const lastHeights = (until) =>
  barsOf(activity, until)
    .slice(-4)
    .map((bar) => bar.height);

test("bars are scaled to the busiest minute, and move left while the loop is silent", () => {
  expect(lastHeights(659_000)).toEqual([0, 0, 1, 0.5]);
  expect(lastHeights(720_000)).toEqual([1, 0.5, 0, 0]);
  expect(barsOf(activity, 600_000).at(-1).errorHeight).toBe(0.25);
});
