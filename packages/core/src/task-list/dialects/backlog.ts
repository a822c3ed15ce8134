// Backlog.md keeps each task in a file: its fields in front matter, and its criteria as boxes.

import { basename } from "node:path";
import { RalphError } from "../../errors.ts";
import { insertLines } from "../../source-text/splice.ts";
import { parseJson } from "../../system/fields.ts";
import { readChoice } from "../choice.ts";
import type { Dialect, Editor, ListText } from "../dialect.ts";
import { addCriterion, draftTask, parseDirective, parsePriority } from "../directives.ts";
import { isFolderText, joinFiles, splitFiles } from "../folder-text.ts";
import { formatOf } from "../problems.ts";
import { statusOfWord } from "../structured/read.ts";
import type { Task, TaskStatus } from "../task.ts";

const FRONT_MATTER = /^\ufeff?---[ \t]*\r?\n([\s\S]*?\n)---[ \t]*(?:\r?\n|$)/;
const BOX_LINE = /^[ \t]*[-*] \[([ xX])\] (?:#\d+ )?(.*)\r?\n?/gm;
const CRITERIA = /^## (?:Acceptance Criteria|Definition of Done)[\s\S]*?(?=^## |(?![\s\S]))/gim;
const FENCED = /^(```|~~~)[\s\S]*?^\1/gm;
const WORDS = { open: "To Do", done: "Done", blocked: "Blocked", deferred: "Draft" };

const unquoted = (value: string): string =>
  /^'.*'$/.test(value)
    ? value.slice(1, -1).replaceAll("''", "'")
    : /^".*"$/.test(value)
      ? String(parseJson(value) ?? value.slice(1, -1))
      : value;

/** A field's values. The YAML library would take most of a second over a folder of some hundred files. */
function valuesOf(fields: string, key: string): string[] {
  const written = new RegExp(`^${key}:(.*(?:\\r?\\n(?:[ \\t]|- ).*)*)`, "m").exec(fields)?.[1]?.trim() ?? "";
  const isList = key === "dependencies";
  const values = isList ? written.replace(/^\[|\]$/g, "").split(/,|(?:^|\s)- /) : [written.replace(/^[>|][+-]?\s/, "")];
  return values.map((value) => unquoted(value.trim().replace(/\s*\n\s*/g, " "))).filter(Boolean);
}

function statusOfField(word: string): TaskStatus {
  if (/^(?:closed|shipped|released|resolved)$/i.test(word)) return "done";
  return /^(?:draft|archived|on hold)$/i.test(word) ? "deferred" : statusOfWord(word);
}

function readFile(name: string, content: string): { task: Task; parent?: string; word: string } {
  const [matter = "", fields = ""] = FRONT_MATTER.exec(content) ?? [];
  const field = (key: string): string => valuesOf(fields, key)[0] ?? "";
  const [idInName = name, titleInName = name] = name.replace(/\.md$/i, "").split(" - ");
  const task = draftTask(field("id") || idInName, field("title") || titleInName, 1);
  const word = field("status");
  Object.assign(task, { status: statusOfField(word), priority: parsePriority(field("priority")) });
  if (task.status === "deferred") task.blockedReason = `its status is "${word}"`;
  task.dependsOn = valuesOf(fields, "dependencies");

  const marks: string[] = [];
  const rest = content.slice(matter.length).replace(CRITERIA, (section) => {
    for (const [, mark = "", words = ""] of section.matchAll(BOX_LINE)) {
      marks.push(mark);
      addCriterion(task, words.trim());
    }
    const others = section.replace(BOX_LINE, "").replace(/<!--.*-->/g, "");
    return /\n\s*\S/.test(others) ? others : "";
  });
  task.description = rest
    .replace(/<!--.*-->\r?\n?/g, "")
    .replaceAll("\r\n", "\n")
    .trim();
  // Backlog.md's own commands cannot set these two fields, so a line of the text does as well.
  const lines = task.description.replace(FENCED, "").match(/^.{0,6}(?:model|agent).*/gim) ?? [];
  const directives = lines.map((line) => parseDirective(line.replace(/^[-*+] +/, "")));
  Object.assign(
    task,
    readChoice((part) => field(part) || directives.find((each) => each?.name === part)?.value),
  );
  const open = marks.filter((mark) => mark === " ").length;
  if (open > 0) task.openBoxes = open;
  else if (marks.length > 0) task.claim = "made";
  return { task, parent: field("parent_task_id") || undefined, word };
}

const filesIn = ({ file, text }: ListText): [string, string][] =>
  isFolderText(text) ? splitFiles(text) : [[basename(file), text]];

function read(source: ListText): Task[] {
  const files = filesIn(source);
  const items = files.map(([name, content]) => readFile(name, content));
  const byId = new Map<string, Task>();
  for (const [index, { task }] of items.entries()) {
    if (isFolderText(source.text)) task.file = files[index]?.[0];
    const twin = byId.get(task.id.toLowerCase());
    if (twin)
      throw new RalphError(`${source.file}: "${twin.file}" and "${task.file}" have the same id, ${task.id}.`, {
        hint: "Give one of them another.",
      });
    byId.set(task.id.toLowerCase(), task);
  }
  // Backlog.md moves finished tasks to another folder, so a dependency that is not here is met.
  for (const { task } of items) task.dependsOn = task.dependsOn.flatMap((id) => byId.get(id.toLowerCase())?.id ?? []);
  for (const { task, parent = "" } of items) {
    const above = byId.get(parent.toLowerCase());
    if (above && task.status !== "deferred" && !task.dependsOn.includes(above.id)) above.dependsOn.push(task.id);
  }
  return items.map(({ task }) => task);
}

function editor(source: ListText): Editor {
  const refuse = (): never => {
    throw new RalphError(`${source.file} belongs to Backlog.md, and Ralph only sets statuses there.`, {
      hint: "Use backlog task create, or backlog task edit.",
    });
  };
  return {
    setStatus(index, status) {
      const files = filesIn(source);
      const [name, content] = files[index] as [string, string];
      if (readFile(name, content).task.status === status) return source.text;
      // A project may have its own name for the last column.
      const words = status === "done" ? files.map(([, other]) => valuesOf(other, "status")[0] ?? "") : [];
      const line = `status: ${words.find((word) => statusOfField(word) === status) ?? WORDS[status]}`;
      const marked = content.replace(FRONT_MATTER, (matter) =>
        /^status:/m.test(matter) ? matter.replace(/^status:.*/m, line) : insertLines(matter, 0, [line]),
      );
      const edited =
        status === "done"
          ? marked.replace(CRITERIA, (section) => section.replace(/^([ \t]*[-*] )\[ \]/gm, "$1[x]"))
          : marked;
      return isFolderText(source.text) ? joinFiles(files.with(index, [name, edited])) : edited;
    },
    add: refuse,
    remove: refuse,
    setPart: refuse,
  };
}

export const backlog: Dialect = {
  format: "yaml",
  recognises({ file, text }) {
    const fields = formatOf(file) === "markdown" ? (FRONT_MATTER.exec(text)?.[1] ?? "") : "";
    const isOneTask =
      /(?:^|\/)\.?backlog\//.test(file) ||
      (/<!-- AC:BEGIN|^## Acceptance Criteria/m.test(text) && !/^## Tasks/m.test(text));
    return (
      isFolderText(text) || (isOneTask && ["id", "title", "status"].every((key) => valuesOf(fields, key).length > 0))
    );
  },
  read: (source) => ({ tasks: read(source), branch: null }),
  editor,
  introduction: () => "",
  howToTick: "set `status: Done` in its front matter, and tick its criteria",
  howToWrite: "",
};
