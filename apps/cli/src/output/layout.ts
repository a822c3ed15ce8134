import { oneLine } from "@ralph/core/system/text";
import type { Output } from "./output.ts";
import { formatTable } from "./table.ts";

type TableOptions = Omit<Parameters<typeof formatTable>[1], "columns">;

export const INDENT = "  ";

/** "45s", "3m", "2h", "1d", rounded down; null where the time cannot be read. */
export function formatAge(since: string | null, nowMs: number): string | null {
  const seconds = Math.max(0, Math.floor((nowMs - Date.parse(since ?? "")) / 1000));
  if (Number.isNaN(seconds)) return null;
  if (seconds < 60) return `${seconds}s`;
  if (seconds < 3600) return `${Math.floor(seconds / 60)}m`;
  return seconds < 86_400 ? `${Math.floor(seconds / 3600)}h` : `${Math.floor(seconds / 86_400)}d`;
}

/** A path as one plain line. Unlike `oneLine`, it keeps runs of spaces. */
export const showPath = (path: string): string => path.replace(/[\p{Cc}\u202a-\u202e\u2066-\u2069]/gu, "?");

/** A table's lines under a heading line. `paint` counts rows from the first one below the heading. */
export function headedTable(output: Output, heading: string[], rows: string[][], options: TableOptions = {}): string[] {
  return formatTable([heading, ...rows], {
    ...options,
    columns: output.columns,
    paint: (text, row, column) =>
      row === 0 ? output.style("bold", text) : (options.paint?.(text, row - 1, column) ?? text),
  });
}

/** Indented lines for a global view, lined up across all of its projects. */
export function indentedTable(output: Output, rows: string[][], options: TableOptions = {}): string[] {
  const columns = output.columns && output.columns - INDENT.length;
  return formatTable(rows, { ...options, columns }).map((line) => INDENT + line);
}

/** Puts each project's lines under its title, with a blank line between projects. */
export function underTitles(output: Output, lines: readonly { title: string; text: string }[]): string {
  return lines
    .map(({ title, text }, index) => {
      if (title === lines[index - 1]?.title) return text;
      return `${index > 0 ? "\n" : ""}${output.style("bold", showPath(title))}\n${text}`;
    })
    .join("\n");
}

/** Local "14:23:05", with the date in front unless it is today's. */
export function formatTime(ts: string, nowMs: number): string {
  const date = new Date(ts);
  if (Number.isNaN(date.getTime())) return oneLine(ts, 20);
  const time = date.toTimeString().slice(0, 8);
  if (date.toDateString() === new Date(nowMs).toDateString()) return time;
  return `${new Date(date.getTime() - date.getTimezoneOffset() * 60_000).toISOString().slice(0, 10)} ${time}`;
}
