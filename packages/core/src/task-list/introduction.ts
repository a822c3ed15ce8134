// What a list says beside its tasks, and that bears on each of them.

import { plainKey } from "../source-text/keys.ts";
import { splitBom } from "../source-text/splice.ts";
import type { Line } from "./markdown/lines.ts";
import { readMarkdown } from "./markdown/read.ts";
import { headingLevel } from "./markdown/sections.ts";
import { fieldOf, readStructured, wordsOf } from "./structured/read.ts";
import type { Task, TaskList } from "./task.ts";

/** A heading with the prose below it, and whose tasks stand there or under its subheadings. */
interface Passage {
  level: number;
  lines: Line[];
  holds: "own" | "others" | "none";
}

const ABOUT_THE_WHOLE =
  /^(?:project|name|title|goals?|description|overview|summary|context|introduction|assumptions|constraints|notes)$/;

/** For Markdown, the text outside the tasks, less that under other tasks' headings. For JSON and YAML, the fields at the top. */
export function introductionFor({ file, format, text }: TaskList, task: Task): string {
  const [, body] = splitBom(text);
  return format === "markdown" ? fromMarkdown(file, body, task) : fromFields(file, body);
}

function fromMarkdown(file: string, text: string, task: Task): string {
  const { lines, items } = readMarkdown(file, text);
  const heads = new Set(items.map(({ head }) => head));
  const ofTasks = new Set(items.flatMap(({ head, body }) => [head, ...body]));

  const root: Passage = { level: 0, lines: [], holds: "none" };
  const [parts, open] = [[root], [root]];
  for (const line of lines) {
    const level = ofTasks.has(line) ? 0 : headingLevel(line);
    if (level > 0) {
      while ((open.at(-1)?.level ?? 0) >= level) open.pop();
      open.push({ level, lines: [], holds: "none" });
      parts.push(open.at(-1) as Passage);
    }
    if (heads.has(line))
      for (const part of open) if (part.holds !== "own") part.holds = line.number === task.line ? "own" : "others";
    if (!ofTasks.has(line) && line.kind !== "comment") open.at(-1)?.lines.push(line);
  }
  const shown = parts.filter(({ holds }) => holds !== "others");
  const saysSomething = shown
    .flatMap((part) => part.lines)
    .some((line) => !/^#+\s*(?:tasks|project|plan|todo)$/i.test(line.text));
  const written = (part: Passage): string =>
    part.lines.map(({ start, end, indent }) => " ".repeat(indent) + text.slice(start, end)).join("\n");
  return saysSomething ? shown.map(written).filter(Boolean).join("\n\n") : "";
}

function fromFields(file: string, text: string): string {
  const { root } = readStructured(file, text);
  const entries = [root, fieldOf(root, "metadata")?.value].flatMap((node) =>
    node?.kind === "map" ? node.entries : [],
  );
  return entries
    .filter(({ key }) => ABOUT_THE_WHOLE.test(plainKey(key)))
    .map(({ key, value }) => [
      key,
      (value.kind === "list" ? value.items : [value]).map((node) => wordsOf(node, text)).join("; "),
    ])
    .flatMap(([key, words]) => (words ? `${key}: ${words}` : []))
    .join("\n");
}
