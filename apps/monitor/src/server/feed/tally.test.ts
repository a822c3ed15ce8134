import fc from "fast-check";
import { expect, test } from "vitest";
import { Tally } from "./tally.ts";

test("it counts what a list of all the times would", () => {
  fc.assert(
    fc.property(fc.array(fc.integer({ min: -50, max: 300 })), fc.nat(80), (times, later) => {
      const tally = new Tally(10, 6);
      for (const time of times) tally.add(time);
      const now = Math.max(100, ...times) + later;
      const inBucket = (back: number) =>
        times.filter((time) => Math.floor(time / 10) === Math.floor(now / 10) - back).length;
      const expected = [5, 4, 3, 2, 1, 0].map(inBucket);

      expect(tally.series(now)).toEqual(expected);
      expect(tally.recent(now)).toBe(expected.reduce((sum, count) => sum + count));
      expect(tally.total).toBe(times.length);
    }),
    { seed: 1 },
  );
});
