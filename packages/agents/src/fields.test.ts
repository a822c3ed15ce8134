import fc from "fast-check";
import { expect, test } from "vitest";
import { asTime } from "./fields.ts";

test("times read as Date does, whether or not they share a minute with the last", () => {
  const property = fc.property(fc.nat(), fc.array(fc.nat(120_000)), (seconds, offsets) => {
    const times = offsets.map((offset) => seconds * 1000 + offset);
    expect(times.map((ms) => asTime(new Date(ms).toISOString()))).toEqual(times);
  });
  fc.assert(property, { seed: 7 });
  expect(["1970-01-01T01:00:01+01:00", "2026-13-01T00:00:00.000Z", "soon", 5].map(asTime)).toEqual([
    1000,
    undefined,
    undefined,
    5,
  ]);
});
