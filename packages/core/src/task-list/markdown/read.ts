import type { Span } from "../../source-text/splice.ts";
import { applyDirective, type DirectiveName, draftTask, parseDirective, partOf } from "../directives.ts";
import type { Part, Task, TaskStatus } from "../task.ts";
import { type Line, scanLines } from "./lines.ts";
import { headingLevel, tasksSection } from "./sections.ts";

/** A task, and where its parts stand in the text. */
export interface MarkdownItem {
  task: Task;
  head: Line;
  /** What is between the brackets. */
  mark: Span;
  /** The lines indented below it. */
  body: Line[];
  /** Which part of the task each of them gives. */
  parts: Map<Line, Part>;
}

export interface MarkdownList {
  items: MarkdownItem[];
  branch: string | null;
  lines: Line[];
  /** Null where the whole file counts. */
  section: Line[] | null;
  /** The last line of the last task, or the placeholder of a removed one that follows it. */
  last: Line | null;
}

/** Ids are positions, so a removed task leaves this behind. */
export const PLACEHOLDER = "<!-- removed task: this line keeps the ids below it unchanged -->";

/** Markdown's own, and those that a word processor or a CJK keyboard puts in their place. */
const MARKER = String.raw`(?:[-*+•◦▪‣·–—・－]|\d{1,9}[.)．）、])`;

export const BOX = new RegExp(
  String.raw`^(${MARKER}\s*\[)( *[xX] *| *|[^\]\d]\ufe0f?)\](?:\s+|$|(?=[\p{L}\d*\x60]))`,
  "u",
);
export const BULLET = new RegExp(String.raw`^${MARKER}\s+`);
const BRANCH = /^\*{0,2}branch\*{0,2}:\*{0,2}\s*`?([^\s`]+)`?$/i;

export function readMarkdown(file: string, text: string): MarkdownList {
  const lines = scanLines(file, text);
  const section = tasksSection(lines);
  const items: MarkdownItem[] = [];
  let current: MarkdownItem | null = null;
  let last: Line | null = null;
  let position = 0;

  for (const line of section ?? lines) {
    const depth: number = current ? line.indent - current.head.indent : 0;
    // One space is a slip of the hand, and still renders as the next item.
    const box: RegExpExecArray | null = line.kind === "text" && depth < 2 ? BOX.exec(line.text) : null;
    if (box) {
      const title = line.text.slice(box[0].length);
      current =
        title === "" ? null : startItem(text, line, box[2] ?? "", draftTask(String(++position), title, line.number));
      if (current) items.push(current);
      last = line;
    } else if (line.kind === "comment" && /^<!--\s*removed task\b/i.test(line.text)) {
      position++;
      current = null;
      last = line;
    } else if (current && depth > 0) {
      current.body.push(line);
      last = line;
    } else if (headingLevel(line) > 0 || (line.kind === "text" && BULLET.test(line.text))) {
      current = null;
    }
  }
  for (const item of items) readBody(item);
  return { items, branch: findBranch(lines), lines, section, last };
}

function startItem(text: string, head: Line, mark: string, task: Task): MarkdownItem {
  // Colour codes hold brackets too, and shift the box from where it stands in `head.text`.
  let start = text.indexOf("[", head.start) + 1;
  while (text[start - 2] === "\x1b") start = text.indexOf("[", start) + 1;
  task.status = statusOf(mark);
  return { task, head, mark: { start, end: text.indexOf("]", start) }, body: [], parts: new Map() };
}

function statusOf(mark: string): TaskStatus {
  if (/[xXｘＸ✓✔✅☑☒]/u.test(mark)) return "done";
  return mark === "-" || mark === "!" ? "blocked" : "open";
}

function readBody({ task, body, parts }: MarkdownItem): void {
  const description: string[] = [];
  /** A directive with nothing after its colon takes the bullets or the fence below it. */
  let awaiting: { name: DirectiveName; indent: number } | null = null;
  let criterion: Line | null = null;

  for (const line of body) {
    if (line.kind === "comment") continue;
    if (line.kind === "fence") {
      const isCommand = awaiting?.name === "verify" && line.text.trim() !== "";
      if (isCommand) task.verify.push(line.text.trim());
      else description.push("```", line.text, "```");
      parts.set(line, isCommand ? "verify" : "description");
      awaiting = null;
      continue;
    }
    const bullet = (BOX.exec(line.text) ?? BULLET.exec(line.text))?.[0];
    const text = bullet ? line.text.slice(bullet.length) : line.text;
    if (awaiting && line.indent <= awaiting.indent) awaiting = null;
    const own = parseDirective(text);
    const directive = own ?? (awaiting && { name: awaiting.name, value: text });
    if (own?.value === "") awaiting = { name: own.name, indent: bullet ? line.indent : line.indent - 1 };
    const commandsBefore = task.verify.length;

    if (text === "" || (directive && applyDirective(task, directive))) {
      if (directive) parts.set(line, partOf(directive));
      criterion = null;
    } else if (bullet || directive) {
      task.criteria.push(text);
      parts.set(line, task.verify.length > commandsBefore ? "verify" : "criteria");
      criterion = line;
    } else if (criterion && line.indent > criterion.indent) {
      task.criteria[task.criteria.length - 1] += ` ${text}`;
      parts.set(line, parts.get(criterion) ?? "criteria");
    } else {
      description.push(text);
      parts.set(line, "description");
      criterion = null;
    }
  }
  task.description = description.join("\n");
}

function findBranch(lines: readonly Line[]): string | null {
  for (const line of lines) {
    if (line.number > 60) break;
    const name = line.kind === "text" ? BRANCH.exec(line.text)?.[1] : undefined;
    if (name) return name;
  }
  return null;
}
