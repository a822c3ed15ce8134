import { expect, test } from "vitest";
import { matcherOf } from "./globs.ts";

const FILES = ["web/.env", "web/docs/a.md", "api/a.go", "go.mod"];

test.for([
  [["web/**"], ["web/.env", "web/docs/a.md"]],
  [["./web/"], ["web/.env", "web/docs/a.md"]],
  [
    ["*.go", "/go.mod"],
    ["api/a.go", "go.mod"],
  ],
  [["web", "!*.md"], ["web/.env"]],
  [["!web/**"], ["api/a.go", "go.mod"]],
  [["."], FILES],
  [[], []],
])("%j matches %j", ([globs, matched]) => {
  expect(FILES.filter((file) => matcherOf(globs)(file))).toEqual(matched);
});
