import fc from "fast-check";
import { expect, test } from "vitest";
import { event } from "../../../test/page/protocol-values.ts";
import { Feed } from "./feed.ts";
import { catchUp, MOST_PAUSED_ROWS, pause } from "./paused-feed.ts";

test("a paused feed only grows at its end, without a hole and within its bound, and knows when it is behind", () => {
  const bursts = fc.array(fc.integer({ min: 0, max: 700 }), { maxLength: 8 });
  const property = fc.property(bursts, (sizes) => {
    const feed = new Feed();
    let seq = 1;
    feed.put(event(seq));
    let paused = pause(feed.rows);
    for (const size of sizes) {
      for (let left = size; left > 0; left--) feed.put(event(++seq));
      paused = catchUp(paused, feed.rows);
      expect(paused.rows.every((row, index) => row.seq === index + 1)).toBe(true);
      expect(paused.rows.length).toBeLessThanOrEqual(MOST_PAUSED_ROWS);
      expect(paused.added).toBe(paused.rows.length - 1);
      expect(paused.behind).toBe(paused.rows.length < seq);
    }
  });
  fc.assert(property, { seed: 4, numRuns: 60 });
});

test("a call that is paused on still gets its result", () => {
  const paired = event(3, { id: "e1" });
  expect(catchUp(pause([event(1), event(2)]), [paired, event(2)]).rows).toEqual([paired, event(2)]);
});

test("a late result for a call that the live feed has dropped leaves no hole, and no second row", () => {
  const paired = event(4, { id: "e1" });
  const { rows } = catchUp(pause([event(1), event(2)]), [event(2), event(3), paired, event(5)]);
  expect(rows).toEqual([paired, event(2), event(3), event(5)]);
});
