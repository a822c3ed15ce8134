import {
  addEntry,
  addItem,
  removeEntry,
  removeItem,
  replaceValue,
  startBlockList,
} from "../../source-text/edit-tree.ts";
import { appendLines, indentAt } from "../../source-text/splice.ts";
import type { ListNode, MapNode } from "../../source-text/tree.ts";
import { loadYaml } from "../../source-text/yaml.ts";
import type { Editor } from "../dialect.ts";
import { applyDirective, draftTask, parseDirective, partOf, spellPriority } from "../directives.ts";
import type { NewTask, Part, TaskStatus } from "../task.ts";
import { type Field, fieldOf, type StructuredList, statusOfWord, textOf, wordsOf } from "./read.ts";

const OPPOSITES = [
  ["false", "true"],
  ["False", "True"],
  ["FALSE", "TRUE"],
  ["no", "yes"],
  ["No", "Yes"],
  ["NO", "YES"],
  ["0", "1"],
] as const;

export function structuredEditor(
  original: string,
  readList: (text: string) => StructuredList,
  isJson: boolean,
): Editor {
  let text = original;
  // Each splice moves what follows it, so the next one starts from a fresh reading.
  let reading: { text: string; list: StructuredList } | undefined;
  function read(): StructuredList {
    if (reading?.text !== text) reading = { text, list: readList(text) };
    return reading.list;
  }
  const { items, root } = read();
  const nodeAt = (index: number): MapNode => read().items[index]?.node as MapNode;

  /** The key as this list spells it. */
  function keyFor(field: Field, usual: string): string {
    return items.map(({ node }) => fieldOf(node, field)).find(Boolean)?.key ?? usual;
  }
  const doneKey = keyFor("done", isJson ? "passes" : "completed");

  function set(index: number, field: Field, usualKey: string, source: string): void {
    const node = nodeAt(index);
    const entry = fieldOf(node, field);
    text =
      entry && !entry.inherited
        ? replaceValue(text, entry, source)
        : addEntry(text, node, entry?.key ?? keyFor(field, usualKey), source);
  }

  /** Keeps the quotes that the old value had, or did not have. */
  function setWord(index: number, field: Field, usualKey: string, word: string): void {
    const value = fieldOf(nodeAt(index), field)?.value;
    const quote = (value && /^["']/.exec(text.slice(value.start, value.end))?.[0]) ?? "";
    set(index, field, usualKey, isJson && field === "status" ? JSON.stringify(word) : quote + word + quote);
  }

  function setFlag(index: number, field: Field, usualKey: string, on: boolean): void {
    const old = textOf(nodeAt(index), field);
    const [no, yes] = OPPOSITES.find((pair) => pair.some((word) => word === old)) ?? OPPOSITES[0];
    if (old !== (on ? yes : no)) setWord(index, field, usualKey, on ? yes : no);
  }

  function unset(index: number, field: Field): void {
    const node = nodeAt(index);
    const entry = fieldOf(node, field);
    if (entry && !entry.inherited) text = removeEntry(text, node, entry);
  }

  /** The word that the list's other tasks use for a status, such as "todo". */
  function wordFor(status: TaskStatus): string {
    const words = items.map(({ node }) => textOf(node, "status"));
    const usable = (word: string): boolean => /^[a-z][\w -]*$/i.test(word) && !/progress|doing|active/i.test(word);
    return words.find((word) => usable(word) && statusOfWord(word) === status) ?? status;
  }

  function clearBlock(index: number): void {
    if (!/^[ty1]/i.test(textOf(nodeAt(index), "blocked"))) return;
    setFlag(index, "blocked", "blocked", false);
    const listSpellsFalse = items.some(({ node }) => /^[fn0]/i.test(textOf(node, "blocked")));
    if (!listSpellsFalse) unset(index, "blocked");
  }

  /** Ids are numbers only in a list that writes them so. */
  function idValue(id: string): string | number {
    const sample = fieldOf(items[0]?.node, "id")?.value;
    const numeric = sample?.kind === "scalar" ? typeof sample.value === "number" : !isJson;
    return numeric && /^[1-9]\d{0,14}$/.test(id) ? Number(id) : id;
  }

  /** Each part of a task, with its usual key and the value to write. */
  function fieldsFor(task: NewTask): Record<Part, [string, unknown]> {
    const userStories = /^user/i.test(fieldOf(root, "tasks")?.key ?? "");
    return {
      title: ["title", task.title.trim()],
      description: ["description", task.description || null],
      criteria: [userStories ? "acceptanceCriteria" : "acceptance", task.criteria],
      verify: ["verify", task.verify],
      dependsOn: ["depends_on", task.dependsOn?.map(idValue)],
      priority: ["priority", task.priority == null ? null : spellPriority(task.priority)],
      group: ["group", task.group],
      model: ["model", task.model || null],
      agent: ["agent", task.agent || null],
    };
  }

  function newItem(task: NewTask): Record<string, unknown> {
    const last = items.at(-1)?.node;
    const byStatus = fieldOf(last, "status") && !fieldOf(last, "done");
    const fields = Object.entries({
      id: ["id", idValue(nextId(items))],
      ...fieldsFor(task),
      ...(byStatus ? { status: ["status", wordFor("open")] } : { done: [doneKey, false] }),
    }) as [Field, [string, unknown]][];
    const given = fields.filter(([, [, value]]) => (Array.isArray(value) ? value.length > 0 : value != null));
    return Object.fromEntries(given.map(([field, [usual, value]]) => [keyFor(field, usual), value]));
  }

  return {
    setStatus(index, status, reason) {
      const node = nodeAt(index);
      const was = items[index]?.task.status;
      if (was !== status) {
        const named = statusOfWord(textOf(node, "status"));
        const byStatus = fieldOf(node, "status") && !fieldOf(node, "done");
        if (byStatus || (named !== "open" && named !== status)) setWord(index, "status", "status", wordFor(status));
        if (!byStatus && (status === "done" || was === "done")) setFlag(index, "done", doneKey, status === "done");
        if (status !== "blocked") clearBlock(index);
        else if (!byStatus) setFlag(index, "blocked", "blocked", true);
        if (was === "blocked") unset(index, "blockedReason");
      }
      if (status === "blocked" && reason) set(index, "blockedReason", "blocked_reason", JSON.stringify(reason));
      return text;
    },

    add(task) {
      if (!root) text = appendLines(text, isJson ? ["{", '  "stories": []', "}"] : ["version: 1", "tasks: []"]);
      else if (root.kind === "map" && !read().container)
        text = addEntry(text, root, isJson ? "stories" : "tasks", "[]");
      const holder = read().root;
      const entry = fieldOf(holder, "tasks");
      const asYaml = (): string[] => loadYaml().stringify(newItem(task), { lineWidth: 0 }).slice(0, -1).split("\n");
      if (entry && items.length === 0) {
        if (holder?.kind === "map" && !holder.flow) return startBlockList(text, entry, asYaml());
        if (entry.value.kind === "scalar") text = replaceValue(text, entry, "[]");
      }
      const list = read().container as ListNode;
      if (!list.flow) return addItem(text, list, asYaml());
      const last = items.at(-1)?.node;
      const step = last ? indentAt(text, last.entries[0]?.start ?? 0).slice(indentAt(text, last.start).length) : "  ";
      return addItem(text, list, JSON.stringify(newItem(task), null, step).split("\n"));
    },

    remove: (index) => removeItem(text, read().container as ListNode, index),

    setPart(index, part, values) {
      const criteria = (): ListNode | undefined => {
        const value = fieldOf(nodeAt(index), "criteria")?.value;
        return value?.kind === "list" ? value : undefined;
      };
      // A criterion can give another part, as in "Verify: npm test".
      const written = criteria()?.items.map((item) => wordsOf(item, text)) ?? [];
      const given = written.map((words) => partGivenBy(words));
      for (let position = given.length - 1; position >= 0; position--) {
        if (given[position] === part && part !== "criteria") text = removeItem(text, criteria() as ListNode, position);
      }
      const kept = written.filter((_, position) => given[position] !== "criteria");
      const [usualKey, value] = fieldsFor({
        ...values,
        title: values.title ?? "",
        criteria: [...(values.criteria ?? []), ...kept],
      })[part];
      const source = Array.isArray(value)
        ? `[${value.map((item) => JSON.stringify(item)).join(", ")}]`
        : JSON.stringify(value);
      if (value == null) unset(index, part);
      else if (source !== "[]" || fieldOf(nodeAt(index), part)) set(index, part, usualKey, source);
      return text;
    },
  };
}

function partGivenBy(criterion: string): Part {
  const [task, directive] = [draftTask("", "", 0), parseDirective(criterion)];
  return directive && (applyDirective(task, directive) || task.verify.length > 0) ? partOf(directive) : "criteria";
}

/** Counts on in the list's own style: 7, US-007 or task-7. An id that a task still depends on is never used again. */
function nextId(items: StructuredList["items"]): string {
  const prefixOf = (id: string): string => id.replace(/\d{1,15}$/, "");
  const last = items.at(-1)?.task.id ?? "0";
  const numbered = /\d$/.test(last);
  const prefix = numbered ? prefixOf(last) : "task-";
  const used = items.flatMap(({ task }) => [task.id, ...task.dependsOn]).filter((id) => prefixOf(id) === prefix);
  const highest = used.reduce((most, id) => Math.max(most, Number(id.slice(prefix.length))), 0);
  return prefix + String(highest + 1).padStart(numbered ? last.length - prefix.length : 0, "0");
}
