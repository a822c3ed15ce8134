import {
  appendLines,
  insertLines,
  lineEnding,
  removeLines,
  splice,
  spliceAll,
  startOfLine,
} from "../../source-text/splice.ts";
import type { Editor } from "../dialect.ts";
import { parseDirective, spellPriority } from "../directives.ts";
import type { NewTask } from "../task.ts";
import type { Line } from "./lines.ts";
import type { Flavour } from "./read.ts";
import { BOX, BULLET, type MarkdownItem, type MarkdownList, PLACEHOLDER } from "./read.ts";

export function markdownEditor(text: string, list: MarkdownList, { marks, ticksSubtasks, titleFor }: Flavour): Editor {
  const itemAt = (index: number): MarkdownItem => list.items[index] as MarkdownItem;
  return {
    setStatus(index, status) {
      const { task, mark, openMarks } = itemAt(index);
      const spans = [mark, ...(status === "done" && ticksSubtasks ? openMarks : [])];
      return task.status === status ? text : spliceAll(text, spans, marks[status === "deferred" ? "open" : status]);
    },
    add: (task) => addItem(text, list, { ...task, title: titleFor?.(task.title, list.items) ?? task.title }),
    remove(index) {
      const { head, body } = itemAt(index);
      return splice(withoutLines(text, body), head, PLACEHOLDER);
    },
    setPart(index, part, values) {
      const item = itemAt(index);
      const { head, body, mark, parts } = item;
      const start = mark.end + (/^\]\\?\*(?= )/.exec(text.slice(mark.end, head.end))?.[0].length ?? 1);
      if (part === "title") return splice(text, { start, end: head.end }, ` ${singleLine(values.title ?? "")}`);
      const old = body.filter((line) => parts.get(line) === part);
      const [first, ...others] = old;
      const lines = bodyLines({ title: "", [part]: values[part] });
      const indent = first ? indentOf(text, first) : bodyIndent(text, item);
      if (lines.length === 0) return withoutLines(text, old);
      // Below a criterion, indented prose would read as more of it.
      const after = part === "description" ? head : (body.at(-1) ?? head);
      if (!first)
        return insertLines(
          text,
          after.end,
          lines.map((line) => indent + line),
        );
      const bullet = part === "description" ? "" : (BULLET.exec(first.text)?.[0] ?? "");
      const restyled = lines.map((line) => (lines.length === 1 || bullet ? line.replace(/^- /, bullet) : line));
      return splice(withoutLines(text, others), first, restyled.join(lineEnding(text) + indent));
    },
  };
}

/** Lines that stand next to each other go in one piece, with the blank lines between them. */
function withoutLines(text: string, lines: readonly Line[]): string {
  const spans: { start: number; end: number }[] = [];
  for (const { start, end } of lines) {
    const previous = spans.at(-1);
    if (previous && text.slice(previous.end, start).trim() === "") previous.end = end;
    else spans.push({ start, end });
  }
  return spans.reduceRight(removeLines, text);
}

function indentOf(text: string, line: Line): string {
  return text.slice(startOfLine(text, line.start), line.start).replace(/[^ \t\u00a0\u3000]/g, "");
}

function bodyIndent(text: string, { head, body }: MarkdownItem): string {
  const sample = body.find((line) => line.indent >= head.indent + 2);
  return sample ? indentOf(text, sample) : indentOf(text, head) + " ".repeat(Math.max(2, head.text.indexOf("[")));
}

/** The new task looks like the last one: the same bullet, or the next number, and the same indentation. */
function addItem(text: string, { items, section, last, lastAside }: MarkdownList, task: NewTask): string {
  const model = items.at(-1);
  const bullet = (model && BOX.exec(model.head.text)?.[1]?.replace(/\d+/, (n) => String(Number(n) + 1))) ?? "- [";
  const indent = model ? bodyIndent(text, model) : "  ";
  const lines = [
    `${model ? indentOf(text, model.head) : ""}${bullet} ] ${singleLine(task.title)}`,
    ...bodyLines(task).map((line) => (line === "" ? "" : indent + line)),
  ];
  // A heading of its own ends the section that is put aside, and no id has to change.
  const heading =
    lastAside &&
    (lastAside.level > 6 ? "**More tasks**" : `${"#".repeat(lastAside.level)} ${section ? "Tasks" : "More tasks"}`);
  if (last) return insertLines(text, last.end, [...(heading ? ["", heading, ""] : []), ...lines]);
  const sectionEnd = section?.at(-1)?.end;
  if (sectionEnd !== undefined) return insertLines(text, sectionEnd, ["", ...lines]);
  return appendLines(text, [...(text.trim() === "" ? [] : [""]), "## Tasks", "", ...lines]);
}

export function bodyLines({
  description = "",
  criteria = [],
  verify = [],
  dependsOn = [],
  ...task
}: NewTask): string[] {
  return [
    ...description
      .split(/[\r\n]+/)
      .map((line) => line.trim())
      .filter(Boolean)
      .map(asProse),
    ...criteria.map((criterion) => `- ${singleLine(criterion).replace(/^(?=```|~~~)/, "\\")}`),
    ...verify.flatMap(verifyLines),
    ...(dependsOn.length > 0 ? [`- Depends on: ${dependsOn.join(", ")}`] : []),
    ...(task.priority == null ? [] : [`- Priority: ${spellPriority(task.priority)}`]),
    ...(task.group ? [`- Group: ${singleLine(task.group)}`] : []),
    ...(task.model ? [`- Model: ${singleLine(task.model)}`] : []),
    ...(task.agent ? [`- Agent: ${singleLine(task.agent)}`] : []),
  ];
}

/** A line of a description must not open a block, start a list or give an order. */
function asProse(line: string): string {
  const special = /^(?:```|~~~|<!--|#)/.test(line) || BULLET.test(line) || BOX.test(line) || parseDirective(line);
  return special ? `> ${line}` : line;
}

function verifyLines(command: string): string[] {
  const lines = command.trim().split(/\r\n|\n|\r/);
  const longest = (command.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length), 0);
  if (lines.length > 1) {
    const fence = "`".repeat(Math.max(3, longest + 1));
    return ["- Verify:", ...[fence, ...lines, fence].map((line) => `  ${line}`)];
  }
  const ticks = "`".repeat(longest + 1);
  const padding = longest > 0 ? " " : "";
  return [`- Verify: ${ticks}${padding}${lines[0]}${padding}${ticks}`];
}

export function singleLine(text: string): string {
  return text.trim().replace(/\s+/g, (space) => (/[\r\n]/.test(space) ? " " : space));
}
