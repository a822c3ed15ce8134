import { addEntry } from "../../source-text/edit-tree.ts";
import { spliceAll } from "../../source-text/splice.ts";
import type { MapNode, SourceNode } from "../../source-text/tree.ts";
import { listSome } from "../../system/text.ts";
import type { Dialect, Editor, ListText } from "../dialect.ts";
import { defer } from "../markdown/aside.ts";
import { formatOf } from "../problems.ts";
import { structuredEditor } from "../structured/edit.ts";
import type { StructuredList } from "../structured/read.ts";
import { fieldOf, readStructured, statusOfWord, textOf } from "../structured/read.ts";
import { fieldsAbout, structuredDialect } from "./structured.ts";

const DEFAULT_TAG = "master";
/** Task Master's word for each status that Ralph writes. */
const WORDS = { open: "pending", done: "done", blocked: "blocked", deferred: "deferred" };

/** Each tag's list. None in the older layout, which has its tasks at the top. */
function tagsIn(top: SourceNode | null): Map<string, SourceNode> {
  const entries = top?.kind === "map" && fieldOf(top, "tasks")?.value.kind !== "list" ? top.entries : [];
  return new Map(entries.flatMap(({ key, value }) => (fieldOf(value, "tasks") ? [[key, value] as const] : [])));
}

function subtasksOf(node: MapNode): SourceNode[] {
  const value = fieldOf(node, "subtasks")?.value;
  return value?.kind === "list"
    ? value.items.filter((item) => statusOfWord(textOf(item, "status")) !== "deferred")
    : [];
}

const isDone = (node: SourceNode): boolean => statusOfWord(textOf(node, "status")) === "done";

function readList({ file, text, tag }: ListText): StructuredList & { otherTags: string[] } {
  let otherTags: string[] = [];
  function within(top: SourceNode | null): SourceNode | null {
    const tags = tagsIn(top);
    const chosen = [tag, DEFAULT_TAG, ...tags.keys()].find((name) => tags.has(name ?? ""));
    otherTags = [...tags.keys()].filter((name) => name !== chosen);
    return tags.get(chosen ?? "") ?? top;
  }
  const list = readStructured(file, text, { format: "json", within });
  const cancelled = new Set(
    list.items.flatMap(({ task, node }) => (/^cancel/i.test(textOf(node, "status")) ? task.id : [])),
  );
  const labelled = (label: string, words: string): string => words && `${label}: ${words}`;
  for (const { task, node } of list.items) {
    if (/^review$/i.test(textOf(node, "status"))) defer(task, "it waits for a review");
    const subtasks = subtasksOf(node);
    const open = subtasks.filter((subtask) => !isDone(subtask));
    const guidance = (of: SourceNode): string[] => [
      textOf(of, "details"),
      labelled("Test strategy", textOf(of, "testStrategy")),
    ];
    const ofSubtasks = subtasks.map((subtask) =>
      labelled(textOf(subtask, "title"), guidance(subtask).filter(Boolean).join("\n")),
    );
    task.description = [task.description, ...guidance(node), ...ofSubtasks].filter(Boolean).join("\n\n");
    task.criteria.push(
      ...subtasks.map((subtask) =>
        [textOf(subtask, "title"), textOf(subtask, "description")].filter(Boolean).join(": "),
      ),
    );
    if (open.length > 0) task.openBoxes = open.length;
    // "2.3" is a sub-task of task 2.
    task.dependsOn = task.dependsOn
      .map((id) => id.replace(/\.\d+$/, ""))
      .filter((id) => id !== task.id && !cancelled.has(id));
  }
  return { ...list, otherTags };
}

function editor(source: ListText): Editor {
  const general = structuredEditor(source.text, (text) => readList({ ...source, text }), true);
  return {
    ...general,
    setStatus(index, status) {
      const { task, node } = readList(source).items[index] as StructuredList["items"][number];
      if (task.status === status) return source.text;
      const nodes = [node, ...(status === "done" ? subtasksOf(node).filter((subtask) => !isDone(subtask)) : [])];
      const spans = nodes.flatMap((each) => fieldOf(each, "status")?.value ?? []).sort((a, b) => a.start - b.start);
      const word = JSON.stringify(WORDS[status]);
      return fieldOf(node, "status")
        ? spliceAll(source.text, spans, word)
        : addEntry(source.text, node, "status", word);
    },
  };
}

export const taskMaster: Dialect = {
  ...structuredDialect("json"),
  recognises: ({ file, text }) =>
    formatOf(file) === "json" &&
    (/(?:^|\/)\.taskmaster\//.test(file) || /"testStrategy"\s*:|^\s*\{\s*"master"\s*:\s*\{/.test(text)) &&
    !/"passes"\s*:/.test(text),
  read(source) {
    const { items, branch, otherTags } = readList(source);
    const passedOver =
      otherTags.length > 0 ? `the tag ${listSome(otherTags)}; task-master use-tag chooses another` : undefined;
    return { tasks: items.map(({ task }) => task), branch, passedOver };
  },
  editor,
  introduction: (source) => fieldsAbout(readList(source).root, source.text),
  howToTick: 'set its `"status"` to "done"',
};
