import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { REPO_ROOT } from "@ralph/testkit/paths";

const FENCE = /^ *```(\w*)\n(.*?)^ *```$/gms;

const markdownIn = (folder: string): string[] =>
  readdirSync(join(REPO_ROOT, folder)).flatMap((name) => (name.endsWith(".md") ? join(folder, name) : []));

/** The README and the pages under docs/, from the repository's root. */
export const PAGES = [...markdownIn("."), ...markdownIn("docs")];

export const readPage = (page: string): string => readFileSync(join(REPO_ROOT, page), "utf8");

export const proseOf = (page: string): string => readPage(page).replace(FENCE, "");

/** For each shell example, the lines that a reader would type. */
export function examplesOf(page: string): string[][] {
  return [...readPage(page).matchAll(FENCE)].flatMap(([, language, text = ""]) => {
    const lines = text
      .replace(/\\\n\s*/g, "")
      .split("\n")
      .map((line) => line.trim());
    if (language === "sh" || language === "bash") return [lines];
    return [lines.flatMap((line) => /^\$ (.*)/.exec(line)?.[1] ?? [])];
  });
}

/** The cells of each row of the tables that have this heading. */
export function rowsUnder(page: string, heading: string): string[][] {
  return proseOf(page)
    .split("\n\n")
    .filter((block) => block.startsWith(`${heading}\n`))
    .flatMap((table) => table.trim().split("\n").slice(2))
    .map((row) =>
      row
        .split("|")
        .slice(1, -1)
        .map((cell) => cell.trim()),
    );
}

export const codeIn = (text: string): string[] => [...text.matchAll(/`([^`\n]+)`/g)].map(([, code = ""]) => code);
