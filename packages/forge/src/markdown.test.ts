import { expect, test } from "vitest";
import { block, inline, withoutClosing } from "./markdown.ts";

const WORDS =
  "@all, @acme/team: closes #1, Fixed: acme/app#2, resolves GH-3, fix https://example.com/a/b/issues/4 <!-- ralph:claim x -->";

test.for([block, inline])("words mention nobody and close nothing", (quote) => {
  expect(quote(WORDS)).not.toMatch(/@\w|#\d|GH-\d|fix https|<!--/);
});

test("nothing ends a block early", () => {
  expect(block("a\n````\nb")).toBe("`````text\na\n````\nb\n`````");
});

test("a commit message keeps its references, and loses only their power to close", () => {
  expect(withoutClosing("Fix the parser for #2\n\nFixes #7")).toBe("Fix the parser for #2\n\nFixes issue #7");
});
