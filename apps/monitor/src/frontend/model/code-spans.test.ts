import { expect, test } from "vitest";
import { splitCode } from "./code-spans.ts";

test.each([
  ["Running echo `date`", true, ["Running ", "echo `date`"]],
  ["Silent for 9m. Last seen: Editing a.ts", true, ["Silent for 9m. Last seen: Editing ", "a.ts"]],
  ["The gate `npm test` failed", true, ["The gate ", "npm test", " failed"]],
  ["Reading the docs first", false, ["Reading the docs first"]],
  ["Cut short in `npm te…", false, ["Cut short in `npm te…"]],
])("code in %j", (text, mayBeStep, pieces) => {
  expect(splitCode(text, mayBeStep)).toEqual(pieces);
});
