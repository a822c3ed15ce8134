// Plans in which a heading such as "### Task 2: Add the parser" is the task, and its boxes are only steps.

import { RalphError } from "../../errors.ts";
import type { Span } from "../../source-text/splice.ts";
import { appendLines, insertLines, removeLines, splice, spliceAll } from "../../source-text/splice.ts";
import { count } from "../../system/text.ts";
import type { Dialect, Editor, ListText } from "../dialect.ts";
import { applyDirective, draftTask, parseDirective, partOf } from "../directives.ts";
import { defer, followAsides } from "../markdown/aside.ts";
import { bodyLines, singleLine } from "../markdown/edit.ts";
import type { Line } from "../markdown/lines.ts";
import { scanLines } from "../markdown/lines.ts";
import { proseAround } from "../markdown/prose.ts";
import { BOX, BULLET, findBranch, markOf, statusOf } from "../markdown/read.ts";
import { headingLevel, tasksSection } from "../markdown/sections.ts";
import type { Part, Task, TaskStatus } from "../task.ts";

const TASK_HEADING =
  /^#{1,6}\s+[^\p{L}]{0,12}?(?:\[.\] )?[*~]*(?:Task|Iteration)\s+#?([A-Z]{0,3}-?\d[\w.-]*?)[*]*\s*(?:\([^)]*\)\s*)?(?:[:：–—]|[.-](?=\s))\s*(.*)$/iu;
const SAYS_DONE =
  /\s*(?:[✅✔✓☑]\ufe0f?(?: ?\(?(?:done|completed?)\)?$)?|\[[xX]\]|~~|[([](?:done|completed?)[)\]]|[-–—] (?:DONE|COMPLETED?)$)/giu;
const STATUS_LINE = /^(?:[-*] )?\**status:?\**:?[^\p{L}]*(?:done|completed?)\b/iu;
/** The box that Ralph gives a task that has none. */
const OWN_BOX = /^- \[.\] (?:Done|Blocked)$/;

interface Section {
  task: Task;
  head: Line;
  body: Line[];
  boxes: { line: Line; status: TaskStatus }[];
  parts: Map<Line, Part>;
}

function findSections(lines: readonly Line[]): Section[] {
  const sections: Section[] = [];
  const asideAt = followAsides();
  let current: Section | undefined;
  for (const line of lines) {
    const [level, aside] = [headingLevel(line), asideAt(line)];
    const [, label, title = ""] = (level > 0 && TASK_HEADING.exec(line.text)) || [];
    const isInside = current !== undefined && (level === 0 || level > headingLevel(current.head));
    if (isInside && (!label || label.startsWith(`${current?.task.id}.`))) {
      current?.body.push(line);
      continue;
    }
    // A heading with other tasks below it is the title of those.
    if (isInside) sections.pop();
    current = undefined;
    if (!label) continue;
    const task = draftTask(
      label,
      title
        .replace(SAYS_DONE, "")
        .replace(/^\*\*|\*\*$/g, "")
        .trim() || `Task ${label}`,
      line.number,
    );
    if (aside) defer(task, `it stands under "${aside.title}"`);
    current = { task, head: line, body: [], boxes: [], parts: new Map() };
    sections.push(current);
  }
  return sections;
}

const boxOf = (line: Line): RegExpExecArray | null => (line.kind === "text" ? BOX.exec(line.text) : null);

function readSection(text: string, { task, head, body, boxes, parts }: Section, earlier: ReadonlySet<string>): void {
  for (const line of body.filter(({ kind }) => kind === "text")) {
    const box = boxOf(line);
    if (box) boxes.push({ line, status: statusOf(box[2] ?? "") });
    const directive = box ? null : parseDirective(line.text.replace(BULLET, ""));
    if (!directive?.value) continue;
    // Such plans are prose for a model, so only what is beyond doubt is taken as an order.
    if (directive.name === "depends")
      task.dependsOn.push(...(directive.value.match(/[\w.]*\w/g) ?? []).filter((id) => earlier.has(id)));
    else if (!applyDirective(draftTask("", "", 0), directive) || !applyDirective(task, directive)) continue;
    parts.set(line, partOf(directive));
  }
  const written = text.slice(head.end, body.at(-1)?.end ?? head.end).replace(/\r\n?/g, "\n");
  task.description = written
    .replace(/^- \[.\] (?:Done|Blocked)$/gm, "")
    .replace(/^([ \t]*[-*+] )\[.\] /gm, "$1")
    .replace(/\n-{3,}\s*$/, "")
    .trim();

  const open = boxes.filter(({ status }) => status !== "done");
  const isSaidDone = head.text.search(SAYS_DONE) >= 0 || body.some((line) => STATUS_LINE.test(line.text));
  if (isSaidDone || (boxes.length > 0 && open.length === 0)) task.status = "done";
  else if (open.some(({ status }) => status === "blocked")) task.status = "blocked";
  if (open.length > 0) task.openBoxes = open.length;
  if (boxes.every(({ line }) => OWN_BOX.test(line.text))) task.claim = "by promise";
}

function readPlan({ file, text }: ListText): { lines: Line[]; sections: Section[]; strayBoxes: Line[] } {
  const lines = scanLines(file, text);
  const sections = findSections(lines);
  const hasOwnIds = new Set(sections.map(({ task }) => task.id)).size === sections.length;
  const earlier = new Set<string>();
  for (const [index, section] of sections.entries()) {
    if (!hasOwnIds) section.task.id = String(index + 1);
    readSection(text, section, hasOwnIds ? earlier : new Set());
    earlier.add(section.task.id);
  }
  const inTasks = new Set(sections.flatMap(({ body }) => body));
  return { lines, sections, strayBoxes: lines.filter((line) => !inTasks.has(line) && boxOf(line)) };
}

/** A checklist may describe its tasks under such headings. It then has its boxes elsewhere. */
function recognises(source: ListText): boolean {
  if (!/^#+ .*(?:Task|Iteration)\s/im.test(source.text)) return false;
  const { lines, sections, strayBoxes } = readPlan(source);
  const steps = sections.flatMap(({ boxes }) => boxes.filter(({ line }) => !OWN_BOX.test(line.text))).length;
  const listed = new Set(tasksSection(lines));
  const rivals = strayBoxes.filter((line) => listed.has(line) || /\] \W*Task \d/.test(line.text));
  return sections.length > 0 && rivals.length <= steps;
}

function withStatus(text: string, { task, head, body, boxes }: Section, status: TaskStatus): string {
  if (task.status === status) return text;
  const own = boxes.find(({ line }) => OWN_BOX.test(line.text))?.line;
  const marks = (wanted: (each: TaskStatus) => boolean): Span[] =>
    boxes.flatMap((box) => (wanted(box.status) ? markOf(text, box.line) : []));
  if (task.claim === "by promise" && (status === "done" || status === "blocked")) {
    const line = status === "done" ? "- [x] Done" : "- [-] Blocked";
    return own ? splice(text, own, line) : insertLines(text, head.end, [line]);
  }
  if (status === "done")
    return spliceAll(
      text,
      marks((each) => each !== "done"),
      "x",
    );
  if (status === "blocked") return spliceAll(text, marks((each) => each !== "done").slice(0, 1), "-");
  // From the end of the section to its start, so that no offset moves before it is used.
  const said = body.findLast((line) => STATUS_LINE.test(line.text));
  const edits: [Span, (before: string) => string][] = marks((each) => each === task.status).map((span) => [
    span,
    (before) =>
      own && span.start > own.start && span.end < own.end ? removeLines(before, own) : splice(before, span, " "),
  ]);
  if (said)
    edits.push([
      said,
      (before) => splice(before, said, said.text.replace(/[✅✔✓] ?/gu, "").replace(/done|completed?/i, "pending")),
    ]);
  edits.push([
    head,
    (before) => splice(before, head, head.text.replace(SAYS_DONE, "").replace(/^#+(?=[^#\s])/, "$& ")),
  ]);
  return edits.sort(([a], [b]) => b.start - a.start).reduce((result, [, edit]) => edit(result), text);
}

function editor(source: ListText): Editor {
  const { file, text } = source;
  const { sections } = readPlan(source);
  const at = (index: number): Section => sections[index] as Section;
  const endOf = ({ head, body }: Section): Line => body.findLast((line) => !/^-{3,}$/.test(line.text)) ?? head;
  return {
    setStatus: (index, status) => withStatus(text, at(index), status),
    add({ title, ...task }) {
      const last = sections.at(-1);
      const number = sections.reduce((most, { task: { id } }) => Math.max(most, Number.parseInt(id, 10) || 0), 0) + 1;
      const heading = `${"#".repeat(last ? headingLevel(last.head) : 3)} Task ${number}: ${singleLine(title)}`;
      const box = last?.task.claim ? [] : [`- [ ] ${singleLine(title)}`];
      const lines = ["", heading, "", ...bodyLines({ title, ...task }), ...box];
      return last ? insertLines(text, endOf(last).end, lines) : appendLines(text, lines);
    },
    remove: (index) => removeLines(text, { start: at(index).head.start, end: endOf(at(index)).end }),
    setPart(index, part, values) {
      const { task, head, parts } = at(index);
      if (part === "title")
        return splice(
          text,
          head,
          head.text.replace(task.title, () => singleLine(values.title ?? "")),
        );
      if (part === "description" || part === "criteria") {
        throw new RalphError(`${file}:${head.number}: all that stands below this heading is the task's text.`, {
          hint: "Change it in an editor.",
        });
      }
      const rest = [...parts].reduceRight(
        (result, [line, its]) => (its === part ? removeLines(result, line) : result),
        text,
      );
      return insertLines(rest, head.end, bodyLines({ title: "", [part]: values[part] }));
    },
  };
}

export const headings: Dialect = {
  format: "markdown",
  recognises,
  read(source) {
    const { lines, sections, strayBoxes } = readPlan(source);
    const open = strayBoxes.filter((line) => statusOf(boxOf(line)?.[2] ?? "") === "open");
    const passedOver =
      open[0] && `${count(open.length, "open box", "open boxes")} outside its tasks, from line ${open[0].number}`;
    return { tasks: sections.map(({ task }) => task), branch: findBranch(lines), passedOver };
  },
  editor,
  introduction(source, task) {
    const { lines, sections } = readPlan(source);
    return proseAround(source.text, lines, sections, task);
  },
  howToTick: "change every box below its heading to `[x]`",
  howToWrite: "A task is a numbered heading, and all that stands below it.",
};
