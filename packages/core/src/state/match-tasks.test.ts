import fc from "fast-check";
import { expect, test } from "vitest";
import { matchTasks } from "./match-tasks.ts";

const numbered = (titles) => titles.map((title, index) => ({ id: String(index + 1), title }));
const pairsOf = (before, after, format = "markdown") =>
  [...matchTasks(before, after, format)].map(([old, now]) => `${old.title}>${now.title}`).sort();

test("in Markdown, a task is found again wherever it moves and whatever is put around it", () => {
  const lists = fc
    .uniqueArray(fc.stringMatching(/^[a-c]{1,2}( [a-c]{1,2}){0,2}$/), { maxLength: 12 })
    .chain((all) => fc.tuple(fc.subarray(all), fc.shuffledSubarray(all, { minLength: all.length })));
  fc.assert(
    fc.property(lists, ([before, after]) => {
      expect(pairsOf(numbered(before), numbered(after))).toEqual(before.map((title) => `${title}>${title}`).sort());
    }),
    { seed: 1 },
  );
});

test("a rewording is the same task, but a task that merely takes its place is not", () => {
  const before = numbered(["Add the login form", "Export to CSV"]);

  expect(pairsOf(before, numbered(["Add the login form, with validation", "Add a footer"]))).toEqual([
    "Add the login form>Add the login form, with validation",
  ]);
});

test("in JSON, the id carries a task through a new title", () => {
  expect(
    pairsOf(
      [{ id: "x", title: "Old" }],
      [
        { id: "y", title: "Other" },
        { id: "x", title: "New" },
      ],
      "json",
    ),
  ).toEqual(["Old>New"]);
});
