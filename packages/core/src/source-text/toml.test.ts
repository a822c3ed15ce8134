import { expect, test } from "vitest";
import { parseToml } from "./toml.ts";

test.for([
  ["after a byte order mark", "\ufeff[a]\nb = 1", ["a", "b"], 2],
  ["after text that looks like it", '[a]\nx = """\nb = 1\n"""\nb = 2', ["a", "b"], 5],
  ["after a list that looks like a table", '[a]\nx = [\n["c"]\n]\nb = 2', ["a", "b"], 5],
  ["in the second of two tables with one name", "[[a]]\nb = 1\n[[a]]\nb = 2", ["a", 1, "b"], 4],
  ["as the first where the parser of positions refuses the file", "[a]\nb = 2023-02-30", ["a", "b"], 1],
] as const)("a key's line is given %s", ([, text, path, line]) => {
  expect(parseToml("ralph.toml", text).lineOf(path)).toBe(line);
});
