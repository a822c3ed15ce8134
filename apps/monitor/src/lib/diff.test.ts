import { expect, test } from "vitest";
import { countChanges, readDiff } from "./diff.ts";

test("file headers are not changes, though changed lines may look like them", () => {
  const diff = "--- a/x.sql\r\n+++ b/x.sql\r\n@@ -1,2 +1,2 @@\r\n select 1;\r\n--- old\r\n+++ new\r\n";
  expect(readDiff(diff).map(({ kind }) => kind)).toEqual(["header", "header", "header", "context", "removed", "added"]);
  expect(countChanges(diff)).toEqual({ added: 1, removed: 1 });
});
