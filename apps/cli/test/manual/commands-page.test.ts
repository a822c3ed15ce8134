import { createSandbox } from "@ralph/testkit/sandbox";
import { afterAll, beforeAll, expect, test } from "vitest";
import { type HelpPage, pagesIn, readCommandTree } from "./command-tree.ts";
import { codeIn, examplesOf, PAGES, proseOf, rowsUnder } from "./pages.ts";

const PAGE = "docs/commands.md";
const sandbox = createSandbox();
let tree: HelpPage;
beforeAll(async () => {
  tree = await readCommandTree(sandbox.project({}, { git: false }));
});
afterAll(sandbox.dispose);

const commands = () => pagesIn(tree).filter(({ children }) => children.length === 0);

test("every command that reports has a JSON shape on the page", () => {
  const shaped = rowsUnder(PAGE, "| Command | Prints |").flatMap(([names]) => codeIn(names));
  const without = commands().filter(
    ({ path, spellings }) => spellings.includes("--format") && !shaped.includes(path.join(" ")),
  );
  expect(commands().length).toBeGreaterThan(40);
  expect(without.map(({ path }) => path.join(" "))).toEqual([]);
});

/** The unknown commands and flags in each call of ralph in a line. */
function mistakesIn(line: string): string[] {
  const bare = line
    .replace(/"\$\((.*?)\)"/g, "($1)")
    .replace(/"[^"]*"|'[^']*'/g, "TEXT")
    .replace("mcp add ralph", "mcp add NAME")
    .replace(/ #.*/, "");
  return [...bare.matchAll(/(?<=^|[ (])ralph((?: [^ |;&>)][^ ;)]*)+)/g)].flatMap(([, call]) => {
    const words = call.replace(/ -- .*/, "").match(/--?[a-zA-Z][\w-]*|<.*?>|[^ [\]=]+/g);
    let page = tree;
    for (const word of words.slice(words[0] === "help" ? 1 : 0)) {
      if (page.children.length === 0 || !/^[a-z]/.test(word)) break;
      page = page.children.find(({ path, aliases }) => [path.at(-1), ...aliases].includes(word));
      if (!page) return `${word} in: ${line}`;
    }
    const known = pagesIn(page).flatMap(({ spellings }) => spellings);
    return words
      .filter((word) => /^--?[a-zA-Z]/.test(word) && !known.includes(word))
      .map((flag) => `${flag} in: ${line}`);
  });
}

test("a misspelt command or flag would be noticed", () => {
  expect(mistakesIn("ssh vm ralph run --detatch && ralph loops stpo")).toHaveLength(2);
});

test.for(PAGES)("%s names only commands and flags that exist", (page) => {
  const spans = codeIn(proseOf(page)).filter((code) => /^ralph |\(ralph /.test(code));
  expect([...spans, ...examplesOf(page).flat()].flatMap(mistakesIn)).toEqual([]);
});

test("the help's examples name only commands and flags that exist", () => {
  expect(pagesIn(tree).flatMap(({ examples }) => examples.flatMap(mistakesIn))).toEqual([]);
});
