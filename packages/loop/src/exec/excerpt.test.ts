import { expect, test } from "vitest";
import { excerptOf, gistOf } from "./excerpt.ts";

const TAP = `# Subtest: gives the expected sum
ok 1 - gives the expected sum
# Subtest: dates
not ok 2 - dates
  error: '0 !== 1'

1..2
# pass 1
# fail 1
# duration_ms 60
`;

test.for([
  [TAP, "dates: error: '0 !== 1'"],
  ["✔ throws an Error: as it should\n✖ dates (3ms)\n  Error: no\nℹ fail 1", "dates: Error: no"],
  ["test expected_sum ... ok\nerror: test failed\n1 target failed", "error: test failed"],
  ["error: one\nTimed out after 5s.\n", "Timed out after 5s."],
  ["one\ntwo\n", "two"],
  ["", ""],
])("the gist of %j", ([output, gist]) => {
  expect(gistOf(output)).toBe(gist);
});

test("an excerpt starts at the fault, and is full also where that comes last", () => {
  expect(excerptOf(TAP, 2)).toEqual(["not ok 2 - dates", "  error: '0 !== 1'"]);
  expect(excerptOf("a\nb\nError: c", 2)).toEqual(["b", "Error: c"]);
  expect(excerptOf("a", 2)).toEqual(["a"]);
});
