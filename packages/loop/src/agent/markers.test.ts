import { configSchema } from "@ralph/core/config/schema";
import { expect, test } from "vitest";
import { joinEndings, markersOf } from "./markers.ts";

const isMarker = markersOf(configSchema.parse({ loop: { completion_promise: "all set" } }));
const join = (certain, ...texts) =>
  joinEndings(
    texts.slice(0, -1).map((text) => ({ text, certain })),
    texts.at(-1),
    isMarker,
  );

test.for([
  "all set",
  "<promise>all set</promise>",
  "**BLOCKED:** Which key?",
  "__BLOCKED__: Why?",
  "JUDGE_SIGNAL: false",
  "SHIP",
])("%s stays the last line after a hook's turn", (marker) => {
  expect(join(true, `COMMIT: Add a\n${marker}\n`, "Yes.")).toBe(`COMMIT: Add a\n\nYes.\n\n${marker}`);
});

test("a later marker stands", () => {
  expect(join(true, "all set", "BLOCKED: The linter is broken.")).toMatch(/\nBLOCKED: The linter is broken.$/);
});

test("what may be a mere remark is kept only for its marker or its commit message", () => {
  expect(join(false, "I will say all set later.", "COMMIT: Add a", "all set", "Yes.")).toBe(
    "COMMIT: Add a\n\nYes.\n\nall set",
  );
});
