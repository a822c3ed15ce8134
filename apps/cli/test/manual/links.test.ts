import { existsSync } from "node:fs";
import { dirname, join } from "node:path";
import { REPO_ROOT } from "@ralph/testkit/paths";
import { expect, test } from "vitest";
import { PAGES, proseOf, readPage } from "./pages.ts";

/** As GitHub makes them from the headings. */
const anchorsOf = (page: string): string[] =>
  (proseOf(page).match(/(?<=^#+ ).*/gm) ?? []).map((heading) =>
    heading
      .toLowerCase()
      .replace(/[^\p{L}\d _-]/gu, "")
      .replaceAll(" ", "-"),
  );

function linksOf(page: string): { file: string; anchor: string | undefined }[] {
  const targets =
    proseOf(page)
      .replace(/`[^`\n]*`/g, "")
      .match(/(?<=\]\()(?!https?:)[^)\s]+/g) ?? [];
  return targets.map((target) => {
    const [path, anchor] = target.split("#");
    return { file: path ? join(dirname(page), path) : page, anchor };
  });
}

test.for(PAGES)("each link in %s leads to a file and a heading", (page) => {
  const broken = linksOf(page).filter(
    ({ file, anchor }) => !existsSync(join(REPO_ROOT, file)) || (anchor && !anchorsOf(file).includes(anchor)),
  );
  expect(broken).toEqual([]);
});

test("the README links to every page", () => {
  const linked = linksOf("README.md").map(({ file }) => file);
  expect(PAGES.filter((page) => page.startsWith("docs/") && !linked.includes(page))).toEqual([]);
});

test("the installed package has every page, and all that they link to", () => {
  const packed: string[] = ["README.md", "LICENSE", ...JSON.parse(readPage("package.json")).files];
  const needed = [...PAGES, ...PAGES.flatMap(linksOf).map(({ file }) => file)];
  expect(needed.filter((file) => !packed.some((entry) => `${file}/`.startsWith(`${entry}/`)))).toEqual([]);
});
