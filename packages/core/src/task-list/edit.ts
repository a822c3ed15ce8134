import { isDeepStrictEqual } from "node:util";
import { RalphError } from "../errors.ts";
import { splitBom } from "../source-text/splice.ts";
import { listSome, oneLine } from "../system/text.ts";
import { requireNames } from "./choice.ts";
import type { Editor } from "./dialect.ts";
import { DIALECTS, sourceOf } from "./dialects/index.ts";
import { parseTaskList } from "./parse.ts";
import type { NewTask, Part, Task, TaskList, TaskStatus } from "./task.ts";

// Each edit gives a new list whose text differs only where it must.

/** Markdown has no place for `reason`. Throws where a reopened task depends on one that has left the list. */
export function setTaskStatus(list: TaskList, id: string, status: TaskStatus, reason?: string): TaskList {
  const index = indexOfTask(list, id);
  const next = edit(list, (editor) => editor.setStatus(index, status, reason));
  const now = next.tasks[index]?.status;
  // Whether a task that is not ticked is put aside can depend on where it stands.
  return checked(list, next, id, now === status || (now === "deferred" && status === "open"));
}

export function requireTitle(title: string): void {
  if (title.trim() !== "") return;
  throw new RalphError("A task needs a title.", { hint: 'Say what is to be done, such as "Export as CSV".' });
}

/** Adds an open task at the end. */
export function addTask(list: TaskList, task: NewTask): { list: TaskList; id: string } {
  requireTitle(task.title);
  requireNames(task);
  const next = edit(list, (editor) => editor.add(task));
  const id = next.tasks[list.tasks.length]?.id;
  return { list: checked(list, next, id ?? "", id !== undefined), id: id ?? "" };
}

/** No other task's id or dependencies change. */
export function removeTask(list: TaskList, id: string): TaskList {
  const index = indexOfTask(list, id);
  const waiting = list.tasks.filter((task) => task.status !== "done" && task.dependsOn.includes(id));
  if (waiting.length > 0) {
    const names = listSome(waiting.map((task) => `${task.id} (${oneLine(task.title, 40)})`));
    throw new RalphError(`Task ${id} cannot be removed: it is a dependency of ${names}.`, {
      hint: `Remove those tasks first, or take the dependency out in ${list.file}:${waiting[0]?.line}.`,
    });
  }
  const trial = edit(list, (editor) => editor.remove(index));
  const stillNaming = new Set(trial.tasks.filter((task) => task.dependsOn.includes(id)).map((task) => task.id));
  // A reference by title would mean nothing once the task is gone, so it becomes one by id.
  const base = list.tasks
    .filter((task) => task.id !== id && task.dependsOn.includes(id) && !stillNaming.has(task.id))
    .reduce((sofar, task) => setDependencies(sofar, task.id, task.dependsOn), list);
  const next = base === list ? trial : edit(base, (editor) => editor.remove(index));
  return checked(list, next, id, next.tasks.length === list.tasks.length - 1);
}

export function setDependencies(list: TaskList, id: string, ids: readonly string[]): TaskList {
  const index = indexOfTask(list, id);
  const wanted = [...new Set(ids)];
  const next = edit(list, (editor) => editor.setPart(index, "dependsOn", { dependsOn: wanted }));
  return checked(list, next, id, isDeepStrictEqual(next.tasks[index]?.dependsOn, wanted));
}

/** Replaces the parts of a task that `changes` gives. */
export function updateTask(list: TaskList, id: string, changes: Partial<NewTask>): TaskList {
  if (changes.title !== undefined) requireTitle(changes.title);
  requireNames(changes);
  const index = indexOfTask(list, id);
  // A reference by title would mean nothing under another title, so it becomes one by id.
  const isNamed = (task: Task): boolean => changes.title !== undefined && task.dependsOn.includes(id);
  const base = list.tasks
    .filter(isNamed)
    .reduce((sofar, task) => setDependencies(sofar, task.id, task.dependsOn), list);
  const next = (Object.keys(changes) as Part[])
    .filter((part) => changes[part] !== undefined)
    .reduce((sofar, part) => edit(sofar, (editor) => editor.setPart(index, part, changes)), base);
  const verify = changes.verify ?? list.tasks[index]?.verify ?? [];
  return checked(
    list,
    next,
    id,
    verify.every((command) => next.tasks[index]?.verify.includes(command.trim())),
  );
}

function indexOfTask({ file, tasks }: TaskList, id: string): number {
  const index = tasks.findIndex((task) => task.id === id);
  if (index >= 0) return index;
  throw new RalphError(`${file} has no task "${oneLine(id)}".`, {
    hint: tasks.length > 0 ? `Its ids are ${listSome(tasks.map((task) => task.id))}.` : "It has no tasks at all.",
  });
}

function edit(list: TaskList, change: (editor: Editor) => string): TaskList {
  const editor = DIALECTS[list.dialect].editor(sourceOf(list));
  return parseTaskList(list.file, splitBom(list.text)[0] + change(editor), list);
}

/** Refuses an edit that missed its aim or reached another task, as it can through a YAML anchor or a missing id. */
function checked(before: TaskList, after: TaskList, id: string, achieved: boolean): TaskList {
  const [old, now] = [before, after].map(({ tasks }) => tasks.filter((task) => task.id !== id)) as [Task[], Task[]];
  if (achieved && old.length === now.length && old.every((task, index) => isSame(task, now[index] as Task)))
    return after;
  const line = before.tasks.find((task) => task.id === id)?.line ?? before.tasks.at(-1)?.line ?? 1;
  throw new RalphError(`${before.file}:${line}: this change cannot be made without changing other tasks.`, {
    hint: "Make it in an editor. Tasks with no id, YAML anchors and unclosed code fences are the usual causes.",
  });
}

function isSame(one: Task, other: Task): boolean {
  const sameTexts = (key: "criteria" | "verify" | "dependsOn"): boolean =>
    one[key].length === other[key].length && one[key].every((text, index) => text === other[key][index]);
  return (
    (["id", "title", "status", "description", "priority", "group", "model", "agent"] as const).every(
      (key) => one[key] === other[key],
    ) && (["criteria", "verify", "dependsOn"] as const).every(sameTexts)
  );
}
