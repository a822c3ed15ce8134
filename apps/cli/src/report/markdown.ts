import { oneLine } from "@ralph/core/system/text";
import { showPath } from "../output/layout.ts";
import type { Overview } from "./overview.ts";
import { columnsOf, type Page, type Section } from "./page.ts";

/** Titles and reasons come from agents, and must not become links, images, HTML or table cells. */
const text = (words: string): string => words.replace(/[\\`*_[\]<>|~&]/g, "\\$&");

function code(words: string): string {
  const ticks = "`".repeat(1 + Math.max(0, ...(words.match(/`+/g) ?? []).map((run) => run.length)));
  return ticks.length > 1 ? `${ticks} ${words} ${ticks}` : `\`${words}\``;
}

function table(heading: string[], rows: string[][], commands: string[] = []): string {
  const hasCommands = commands.some(Boolean);
  const all = rows.map((cells, index) => [...cells.map(text), ...(hasCommands ? [commands[index] ?? ""] : [])]);
  const names = [...heading, ...(hasCommands ? ["Shown by"] : [])];
  return [names, names.map(() => "---"), ...all].map((cells) => `| ${cells.join(" | ")} |`).join("\n");
}

export function markdownOverview({ headline, pages, details }: Overview): string {
  const rows = pages.map(({ name, state, totals }) => [name, state, totals]);
  const top = [`# ${text(headline)}`, table(["Project", "State", "Progress"], rows)];
  return [...top, ...details.map((page) => markdownPage(page, 2))].join("\n\n");
}

/** `level` is that of the page's own heading. */
export function markdownPage({ name, path, state, totals, lastRun, sections, steps }: Page, level = 1): string {
  const heading = (depth: number, words: string): string => `${"#".repeat(level + depth)} ${text(words)}`;
  const next = steps.map(
    ({ command, why }, index) => `${index + 1}. ${code(oneLine(command, 2000))}: ${text(oneLine(why))}`,
  );
  return [
    heading(0, `${name}: ${state}`),
    [code(showPath(path)), text(totals)].filter(Boolean).join(" · "),
    text(lastRun ?? ""),
    ...sections.flatMap((section) => [
      heading(1, section.title),
      sectionTable(section),
      section.more && `And ${text(section.more)}`,
    ]),
    ...(next.length > 0 ? [heading(1, "Next"), next.join("\n")] : []),
  ]
    .filter(Boolean)
    .join("\n\n");
}

function sectionTable(section: Section): string {
  const { rows, heading = ["Id", "Title"] } = section;
  const columns = columnsOf(section);
  const hasNotes = rows.some(({ notes }) => notes.length > 0);
  const cells = rows.map(({ id, title, facts, notes }) => [
    id,
    title,
    ...columns.map((name) => facts[name] ?? ""),
    ...(hasNotes ? [notes.map((note) => note.replace(/\.$/, "")).join("; ")] : []),
  ]);
  const commands = rows.map(({ command }) => (command ? code(oneLine(command, 2000)).replaceAll("|", "\\|") : ""));
  return rows.length > 0 ? table([...heading, ...columns, ...(hasNotes ? ["Notes"] : [])], cells, commands) : "";
}
