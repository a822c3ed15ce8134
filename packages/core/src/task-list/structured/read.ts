import { RalphError } from "../../errors.ts";
import { parseJsonTree } from "../../source-text/json.ts";
import { plainKey } from "../../source-text/keys.ts";
import type { Entry, MapNode, SourceNode } from "../../source-text/tree.ts";
import { parseYamlTree } from "../../source-text/yaml.ts";
import { oneLine } from "../../system/text.ts";
import { readChoice } from "../choice.ts";
import { withoutCodeMarks } from "../commands.ts";
import { addCriterion, draftTask, groupName, parsePriority } from "../directives.ts";
import { formatOf, listError, withExample } from "../problems.ts";
import type { Task, TaskListFormat, TaskStatus } from "../task.ts";

/** Each field's spellings, in lower case and without `_`, `-` or spaces. The first one present is used. */
const SPELLINGS = {
  tasks: ["stories", "userstories", "tasks"],
  metadata: ["metadata"],
  branch: ["branchname", "branch"],
  id: ["id", "storyid", "key"],
  title: ["title", "name"],
  description: ["description"],
  criteria: ["acceptance", "acceptancecriteria", "criteria"],
  verify: ["verify"],
  dependsOn: ["dependson", "dependencies"],
  priority: ["priority"],
  group: ["group"],
  model: ["model"],
  agent: ["agent"],
  done: ["passes", "completed", "done"],
  status: ["status"],
  blocked: ["blocked"],
  blockedReason: ["blockedreason"],
  details: ["details"],
  testStrategy: ["teststrategy"],
  subtasks: ["subtasks"],
};

export type Field = keyof typeof SPELLINGS;

export interface StructuredList {
  root: SourceNode | null;
  /** The value that holds the tasks: a list, an empty scalar, or nothing. */
  container: SourceNode | null;
  items: { task: Task; node: MapNode }[];
  branch: string | null;
}

const entriesByKey = new WeakMap<MapNode, Map<string, Entry>>();

export function fieldOf(node: SourceNode | null | undefined, field: Field): Entry | undefined {
  if (node?.kind !== "map") return undefined;
  let entries = entriesByKey.get(node);
  if (!entries) {
    entries = new Map(node.entries.map((entry) => [plainKey(entry.key), entry]));
    entriesByKey.set(node, entries);
  }
  for (const key of SPELLINGS[field]) if (entries.has(key)) return entries.get(key);
  return undefined;
}

export function textOf(node: SourceNode | null | undefined, field: Field): string {
  const value = fieldOf(node, field)?.value;
  return value?.kind === "scalar" ? value.text.trim() : "";
}

export function statusOfWord(word: string): TaskStatus {
  if (/^(?:done|completed?|finished|passed)$/i.test(word)) return "done";
  if (/^(?:deferred|cancell?ed|skipped|postponed|dropped|icebox|won'?t[ _-]?(?:do|fix))$/i.test(word))
    return "deferred";
  return /^(?:blocked|stuck)$/i.test(word) ? "blocked" : "open";
}

/** YAML reads the criterion `Verify: npm test` as a map, so a map is put back into words. */
export function wordsOf(node: SourceNode, source: string): string {
  if (node.kind === "scalar") return node.text.trim();
  if (node.kind === "map") {
    const [only, second] = node.entries;
    if (only?.value.kind === "scalar" && !second) return `${only.key}: ${only.value.text.trim()}`;
  }
  return source.slice(node.start, node.end).replace(/\s+/g, " ");
}

/** Reads prd.json or tasks.yaml, given without its BOM. `within` picks the part that holds the list. */
export function readStructured(
  file: string,
  text: string,
  {
    format = formatOf(file),
    within = (top) => top,
  }: { format?: TaskListFormat; within?(top: SourceNode | null): SourceNode | null } = {},
): StructuredList {
  const root = within(parseRoot(file, text, format));
  const lineOf = lineCounter(text);
  const container = root?.kind === "map" ? (fieldOf(root, "tasks")?.value ?? null) : root;
  if (container && container.kind !== "list" && !(container.kind === "scalar" && container.value === null)) {
    throw listError(file, lineOf(container.start), "the tasks are not a list.", "Make each task an item of a list.");
  }
  const items = (container?.kind === "list" ? container.items : []).map((node, index) => {
    const line = lineOf(node.start);
    const title = textOf(node, "title") || textOf(node, "description");
    if (node.kind !== "map" || title === "") {
      throw listError(file, line, "this task has no title.", 'Give it an "id" and a "title".');
    }
    const task = draftTask(textOf(node, "id") || String(index + 1), title, line);
    readDetails(task, node, text);
    task.status = readStatus(node, (entry) => {
      const problem = `"${entry.key}" must be true or false, not ${oneLine(wordsOf(entry.value, text), 40)}.`;
      return listError(file, lineOf(entry.start), problem, "Correct that line.");
    });
    if (task.status === "blocked") task.blockedReason = textOf(node, "blockedReason") || null;
    if (task.status === "deferred") task.blockedReason = `its status is "${textOf(node, "status")}"`;
    return { task, node };
  });
  const branch = textOf(root, "branch") || textOf(fieldOf(root, "metadata")?.value, "branch") || null;
  return { root, container, items, branch };
}

let lastParsed: { format: string; text: string; root: SourceNode | null } | undefined;

/** An edit starts from the text that was just read, and YAML is slow to parse, so the last tree is kept. */
function parseRoot(file: string, text: string, format: TaskListFormat): SourceNode | null {
  if (lastParsed?.format === format && lastParsed.text === text) return lastParsed.root;
  try {
    lastParsed = { format, text, root: (format === "json" ? parseJsonTree : parseYamlTree)(file, text) };
    return lastParsed.root;
  } catch (error) {
    throw error instanceof RalphError ? new RalphError(error.message, { hint: withExample(file, error.hint) }) : error;
  }
}

function readDetails(task: Task, node: MapNode, source: string): void {
  const texts = (field: Field): string[] => {
    const value = fieldOf(node, field)?.value;
    const nodes = value?.kind === "list" ? value.items : value ? [value] : [];
    return nodes.map((item) => wordsOf(item, source)).filter(Boolean);
  };
  task.description = texts("description").join("\n");
  task.verify = texts("verify").map(withoutCodeMarks);
  task.dependsOn = texts("dependsOn");
  task.priority = parsePriority(textOf(node, "priority"));
  task.group = groupName(textOf(node, "group"));
  Object.assign(
    task,
    readChoice((part) => textOf(node, part)),
  );
  const isOneText = fieldOf(node, "criteria")?.value.kind === "scalar";
  const criteria = isOneText ? textOf(node, "criteria").split("\n").map(withoutBullet) : texts("criteria");
  for (const criterion of criteria.filter(Boolean)) addCriterion(task, criterion);
}

function withoutBullet(line: string): string {
  return line.trim().replace(/^[-*+] +/, "");
}

function readStatus(node: MapNode, notAFlag: (entry: Entry) => Error): TaskStatus {
  function flag(field: Field): boolean | undefined {
    const entry = fieldOf(node, field);
    const word = textOf(node, field);
    if (!entry || (entry.value.kind === "scalar" && word === "")) return undefined;
    if (!/^(?:true|yes|1|false|no|0)$/i.test(word)) throw notAFlag(entry);
    return /^[ty1]/i.test(word);
  }
  const named = statusOfWord(textOf(node, "status"));
  const blocked = flag("blocked") || named === "blocked";
  if (flag("done") ?? named === "done") return "done";
  return blocked ? "blocked" : named === "deferred" ? named : "open";
}

/** Counts on from the last offset asked for, so that a whole list takes one pass. */
function lineCounter(text: string): (offset: number) => number {
  let line = 1;
  let newline = text.indexOf("\n");
  return (offset) => {
    for (; newline >= 0 && newline < offset; newline = text.indexOf("\n", newline + 1)) line++;
    return line;
  };
}
