import type { Line } from "./lines.ts";

const TASKS_TITLE = /^[^\p{L}]{0,12}tasks(?![\p{L}\d-]|\.\p{L})/iu;

/** 1 to 6 for a `#` heading, else 0. */
export function headingLevel({ kind, text }: Line): number {
  if (kind !== "text" || text[0] !== "#") return 0;
  return /^#{1,6}(?=\s|$|tasks)/i.exec(text)?.[0].length ?? 0;
}

/** The lines under every `## Tasks` heading, headings included; null where the file has no such heading. */
export function tasksSection(lines: readonly Line[]): Line[] | null {
  const section: Line[] = [];
  let inside: "hashes" | "underlined" | null = null;
  for (let index = 0; index < lines.length; index++) {
    const line = lines[index] as Line;
    const level = headingLevel(line);
    if (level === 1 || level === 2) {
      inside = level === 2 && TASKS_TITLE.test(line.text.slice(2).trimStart()) ? "hashes" : null;
    } else if (level === 0 && inside !== "hashes" && isUnderlined(line, lines[index + 1])) {
      // In a file of `#` headings, dashes below a line are meant as a rule, and end nothing.
      inside = lines[index + 1]?.text[0] === "-" && TASKS_TITLE.test(line.text) ? "underlined" : null;
    }
    if (inside) section.push(line);
  }
  return section.length > 0 ? section : null;
}

function isUnderlined(line: Line, below: Line | undefined): boolean {
  return (
    line.indent === 0 &&
    below?.number === line.number + 1 &&
    /^(?:-{2,}|={2,})$/.test(below.text) &&
    /^\p{L}/u.test(line.text)
  );
}
