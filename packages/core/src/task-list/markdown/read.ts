import type { Span } from "../../source-text/splice.ts";
import { applyDirective, type DirectiveName, draftTask, parseDirective, partOf } from "../directives.ts";
import type { Part, Task, TaskStatus } from "../task.ts";
import type { Aside } from "./aside.ts";
import { defer, followAsides } from "./aside.ts";
import { type Line, scanLines } from "./lines.ts";
import { headingLevel, tasksSection } from "./sections.ts";

/** A task, and where its parts stand in the text. */
export interface MarkdownItem {
  task: Task;
  head: Line;
  /** What is between the brackets. */
  mark: Span;
  /** The same for each required box below it that is not ticked. */
  openMarks: Span[];
  /** The heading that it stands under. */
  heading: Line | null;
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
  /** What has put that line aside. */
  lastAside: Aside | null;
}

/** How a dialect of checkboxes differs from the others. */
export interface Flavour {
  marks: Record<"open" | "done" | "blocked", string>;
  /** A tick covers the required boxes below the task too. */
  ticksSubtasks: boolean;
  refine?(list: MarkdownList): void;
  titleFor?(title: string, items: readonly MarkdownItem[]): string;
}

export const PLAIN: Flavour = { marks: { open: " ", done: "x", blocked: "-" }, ticksSubtasks: false };

/** Ids are positions, so a removed task leaves this behind. */
export const PLACEHOLDER = "<!-- removed task: this line keeps the ids below it unchanged -->";

/** Markdown's own, and those that a word processor or a CJK keyboard puts in their place. */
const MARKER = String.raw`(?:[-*+•◦▪‣·–—・－]|\d{1,9}[.)．）、])`;

export const BOX = new RegExp(
  String.raw`^(${MARKER}\s*\[)( *[xX] *| *|[^\]\d]\ufe0f?)\](?:\s+|$|(?=[\p{L}\d*\x60]|\\\*))`,
  "u",
);
export const BULLET = new RegExp(String.raw`^${MARKER}\s+`);
/** Follows the box of an optional task. */
const STAR = /^\\?\* +/;
const BRANCH = /^\*{0,2}branch\*{0,2}:\*{0,2}\s*`?([^\s`]+)`?$/i;

export function readMarkdown(file: string, text: string, flavour: Flavour = PLAIN): MarkdownList {
  const lines = scanLines(file, text);
  const section = tasksSection(lines);
  const items: MarkdownItem[] = [];
  let current: MarkdownItem | null = null;
  let last: Line | null = null;
  let position = 0;
  let heading: Line | null = null;
  const asideAt = followAsides();
  const asides = new Map(lines.map((line) => [line, asideAt(line)]));

  for (const line of section ?? lines) {
    const depth: number = current ? line.indent - current.head.indent : 0;
    // One space is a slip of the hand, and still renders as the next item.
    const box: RegExpExecArray | null = line.kind === "text" && depth < 2 ? BOX.exec(line.text) : null;
    if (box) {
      const written = line.text.slice(box[0].length);
      const title = written.replace(STAR, "");
      current = null;
      last = line;
      if (title === "") continue;
      const task = { ...draftTask(String(++position), title, line.number), status: statusOf(box[2] ?? "", flavour) };
      const aside = asides.get(line);
      if (aside || title !== written) defer(task, aside ? `it stands under "${aside.title}"` : "it is marked optional");
      current = { task, head: line, heading, mark: markOf(text, line), openMarks: [], body: [], parts: new Map() };
      items.push(current);
    } else if (line.kind === "comment" && /^<!--\s*removed task\b/i.test(line.text)) {
      position++;
      current = null;
      last = line;
    } else if (current && depth > 0) {
      current.body.push(line);
      last = line;
    } else if (headingLevel(line) > 0 || (line.kind === "text" && BULLET.test(line.text))) {
      current = null;
      if (headingLevel(line) > 0) heading = line;
    }
  }
  for (const item of items) readBody(text, item);
  const list = {
    items,
    branch: findBranch(lines),
    lines,
    section,
    last,
    lastAside: (last && asides.get(last)) ?? null,
  };
  flavour.refine?.(list);
  return list;
}

/** What is between the brackets of a line's box. */
export function markOf(text: string, line: Line): Span {
  // Colour codes hold brackets too, and shift the box from where it stands in `line.text`.
  let start = text.indexOf("[", line.start) + 1;
  while (text[start - 2] === "\x1b") start = text.indexOf("[", start) + 1;
  return { start, end: text.indexOf("]", start) };
}

export function statusOf(mark: string, { marks }: Flavour = PLAIN): TaskStatus {
  if (/[xXｘＸ✓✔✅☑☒]/u.test(mark)) return "done";
  return mark === marks.blocked || mark === "!" ? "blocked" : "open";
}

function readBody(source: string, { task, body, parts, openMarks }: MarkdownItem): void {
  const description: string[] = [];
  /** A directive with nothing after its colon takes the bullets or the fence below it. */
  let awaiting: { name: DirectiveName; indent: number } | null = null;
  let criterion: Line | null = null;
  /** The indentation of the optional sub-task that the line belongs to. */
  let optionalAt = Infinity;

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
    const box = BOX.exec(line.text);
    const bullet = (box ?? BULLET.exec(line.text))?.[0];
    const text = bullet ? line.text.slice(bullet.length) : line.text;
    if (line.indent <= optionalAt) optionalAt = box && STAR.test(text) ? line.indent : Infinity;
    if (line.indent === optionalAt) description.push(`Optional, and no part of this task: ${text.replace(STAR, "")}`);
    if (line.indent >= optionalAt) continue;
    if (box && statusOf(box[2] ?? "") !== "done") openMarks.push(markOf(source, line));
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
  if (openMarks.length > 0) task.openBoxes = openMarks.length;
}

export function findBranch(lines: readonly Line[]): string | null {
  for (const line of lines) {
    if (line.number > 60) break;
    const name = line.kind === "text" ? BRANCH.exec(line.text)?.[1] : undefined;
    if (name) return name;
  }
  return null;
}
