import { oneLine } from "@ralph/core/system/text";
import { hanging } from "../output/hanging.ts";
import { indentedTable, showPath } from "../output/layout.ts";
import type { Output, Style } from "../output/output.ts";
import type { Overview } from "./overview.ts";
import { columnsOf, type Page, type Section, type Tone } from "./page.ts";

const LOOKS: Record<Tone, { mark: string; style: Style }> = {
  good: { mark: "✓", style: "green" },
  doubtful: { mark: "?", style: "yellow" },
  bad: { mark: "✗", style: "red" },
  plain: { mark: "·", style: "dim" },
};

/** One line for each project, then their pages. */
export function terminalOverview(output: Output, { headline, pages, details }: Overview): string {
  const rows = pages.map(({ name, state, totals }) => [name, state, totals]);
  const paint = (text: string, row: number, column: number): string =>
    column === 1 ? output.style(LOOKS[pages[row]?.tone ?? "plain"].style, text) : text;
  const top = [output.style("bold", headline), ...indentedTable(output, rows, { paint })].join("\n");
  const rule = `\n\n${output.style("dim", "─".repeat(Math.min(output.columns ?? 80, 80)))}\n`;
  return [top, ...details.map((page) => terminalPage(output, page))].join(rule);
}

export function terminalPage(output: Output, page: Page): string {
  const { name, path, state, tone, totals, lastRun, sections, steps } = page;
  const title = `${output.style("bold", name)}  ${output.style(LOOKS[tone].style, state)}  ${output.style("dim", showPath(path))}`;
  // A command is never cut, so that it can be copied.
  const width = Math.max(0, ...steps.map(({ command }) => command.length));
  const next = steps.map(
    ({ command, why }) => `  ${output.style("cyan", oneLine(command, 2000).padEnd(width))}  ${oneLine(why)}`,
  );
  const blocks = [
    [title, totals, hanging(output, 0, lastRun ?? "")].filter(Boolean),
    ...sections.map((section) => sectionLines(output, section)),
    ...(next.length > 0 ? [[output.style("bold", "Next"), ...next]] : []),
  ];
  return blocks.map((lines) => lines.join("\n")).join("\n\n");
}

function sectionLines(output: Output, section: Section): string[] {
  const { title, rows, more } = section;
  const columns = columnsOf(section);
  const cells = rows.map(({ tone, id, title, facts }) => [
    `${LOOKS[tone].mark} ${id}`,
    title,
    ...columns.map((name) => facts[name] ?? ""),
  ]);
  const lines = indentedTable(output, cells, {
    shrink: [1],
    paint(text, row, column) {
      if (column === 1 || text === "") return text;
      return output.style(
        column === 0 || text === "unverified" ? LOOKS[rows[row]?.tone ?? "plain"].style : "dim",
        text,
      );
    },
  });
  return [
    output.style("bold", title),
    ...rows.flatMap(({ notes, command }, index) => [
      lines[index] ?? "",
      ...notes.map((note) => `    ${output.style("dim", "↳")} ${hanging(output, 6, note)}`),
      ...(command ? [`      ${output.style("cyan", oneLine(command, 2000))}`] : []),
    ]),
    ...(more ? [output.style("dim", `  … ${more}`)] : []),
  ];
}
