import {
  endOfLine,
  indentAt,
  insertAt,
  insertLines,
  lineEnding,
  removeLines,
  type Span,
  splice,
  startOfLine,
} from "./splice.ts";
import type { Entry, ListNode, MapNode } from "./tree.ts";

// Printing a parsed document again would change the user's spacing, quotes and comments. These splice the text.

/** Gives `entry` the value that `source` spells. */
export function replaceValue(text: string, { keyEnd, value }: Entry, source: string): string {
  if (value.start === value.end) {
    const colon = /^[ \t]*:?/.exec(text.slice(keyEnd))?.[0] ?? "";
    return splice(text, { start: keyEnd, end: keyEnd + colon.length }, `: ${source}`);
  }
  const isBlock = value.kind !== "scalar" && !value.flow;
  return isBlock ? splice(text, { start: keyEnd, end: value.end }, `: ${source}`) : splice(text, value, source);
}

export function addEntry(text: string, map: MapNode, key: string, source: string): string {
  if (map.flow) return addToFlow(text, map, ownEntries(map), [`${JSON.stringify(key)}: ${source}`]);
  return insertLines(text, map.end, [`${columnOf(text, map)}${key}: ${source}`]);
}

export function removeEntry(text: string, map: MapNode, entry: Entry): string {
  const entries = ownEntries(map);
  if (map.flow) return removeFromFlow(text, map, entries, entry);
  // The first key shares its line with the item's dash.
  const next = entry.start === map.start ? entries[1] : undefined;
  return next ? splice(text, { start: entry.start, end: next.start }, "") : removeLines(text, entry);
}

/** `lines` spell the new item with no indentation of their own, and in a block list with no dash. */
export function addItem(text: string, list: ListNode, lines: readonly string[]): string {
  if (list.flow) return addToFlow(text, list, list.items, lines);
  return insertLines(text, list.end, asBlockItem(lines, columnOf(text, list)));
}

/** Turns a YAML key that holds nothing, or `[]`, into a block list of one item. */
export function startBlockList(text: string, entry: Entry, lines: readonly string[]): string {
  const filled = insertLines(text, entry.end, asBlockItem(lines, `${columnOf(text, entry)}  `));
  return entry.value.start === entry.end ? filled : splice(filled, { start: entry.keyEnd, end: entry.end }, ":");
}

export function removeItem(text: string, list: ListNode, index: number): string {
  const item = list.items[index] as Span;
  if (list.flow) return removeFromFlow(text, list, list.items, item);
  let start = startOfLine(text, item.start);
  while (start > list.start && !/^\s*-/.test(text.slice(start, endOfLine(text, start)))) {
    start = startOfLine(text, start - 1);
  }
  return removeLines(text, { start, end: item.end });
}

function ownEntries(map: MapNode): Entry[] {
  return map.entries.filter((entry) => !entry.inherited);
}

function columnOf(text: string, { start }: Span): string {
  return " ".repeat(start - startOfLine(text, start));
}

function asBlockItem(lines: readonly string[], indent: string): string[] {
  return lines.map((line, index) => (line === "" ? "" : `${indent}${index === 0 ? "- " : "  "}${line}`));
}

function addToFlow(text: string, parent: Span, members: readonly Span[], lines: readonly string[]): string {
  const eol = lineEnding(text);
  const last = members.at(-1);
  if (!last) {
    const outer = indentAt(text, parent.start);
    const inside = lines.map((line) => `${eol}${outer}${outer || "  "}${line}`).join("");
    const close = text.slice(parent.start, parent.end).includes("\n") ? "" : eol + outer;
    return insertAt(text, parent.start + 1, inside + close);
  }
  const indent = indentAt(text, last.start);
  const ownLine = startOfLine(text, last.start) + indent.length === last.start;
  const addition = ownLine ? lines.map((line) => eol + indent + line) : lines.map((line) => ` ${line.trim()}`);
  return insertAt(text, last.end, `,${addition.join("")}`);
}

/** Takes one comma with the member, and leaves the comments around it. */
function removeFromFlow(text: string, parent: Span, members: readonly Span[], member: Span): string {
  const index = members.indexOf(member);
  const before = { start: members[index - 1]?.end ?? parent.start + 1, end: member.start };
  const after = { start: member.end, end: members[index + 1]?.start ?? parent.end - 1 };
  const [head, tail] = [before, after].map(({ start, end }) => text.slice(start, end)) as [string, string];
  const kept = index > 0 ? commentsIn(head) + tail : head + commentsIn(tail).trimStart();
  return splice(text, { start: before.start, end: after.end }, members.length === 1 ? kept.replace(/^\s+$/, "") : kept);
}

/** The gap between two members without its comma; "" where it holds no comment. */
function commentsIn(gap: string): string {
  const rest = gap.replace(/(\/\/.*|#.*|\/\*[\s\S]*?\*\/)|,/g, "$1");
  return rest.trim() === "" ? "" : rest;
}
