import { count, listSome } from "../system/text.ts";
import { hasDoubtfulChoice } from "./choice.ts";
import { DEFAULT_PRIORITY } from "./directives.ts";
import type { Task, TaskList } from "./task.ts";

/** The loop owes it nothing: it is done, or the plan puts it aside. */
export const needsNoWork = ({ status }: Pick<Task, "status">): boolean => status === "done" || status === "deferred";

/** The open tasks whose dependencies are done, in the order to take them. */
export function readyTasks(tasks: readonly Task[]): Task[] {
  const done = new Set(tasks.filter((task) => task.status === "done").map((task) => task.id));
  const stage = tasks.find((task) => !needsNoWork(task))?.stage ?? 0;
  return tasks
    .filter(
      (task) => task.status === "open" && (task.stage ?? 0) <= stage && task.dependsOn.every((id) => done.has(id)),
    )
    .sort((one, other) => (one.priority ?? DEFAULT_PRIORITY) - (other.priority ?? DEFAULT_PRIORITY));
}

export function progressOf(tasks: readonly Task[]): { done: number; total: number; blocked: number } {
  const having = (status: Task["status"]): number => tasks.filter((task) => task.status === status).length;
  return { done: having("done"), total: tasks.length, blocked: having("blocked") };
}

/** The dependencies of `task` that are not done, or else the first task of an earlier stage. */
export function waitingOn(task: Task, tasks: readonly Task[]): Task[] {
  const needed =
    task.dependsOn.length > 0
      ? tasks.filter((other) => other.status !== "done" && task.dependsOn.includes(other.id))
      : [];
  const earlier = needed.length === 0 && task.stage !== undefined && tasks.find((other) => !needsNoWork(other));
  return earlier && (earlier.stage ?? 0) < (task.stage ?? 0) ? [earlier] : needed;
}

/**
 * The open tasks that a checkpoint holds, each with that checkpoint. It holds those after it: by priority if it has
 * one, else in the file. One that tasks name as a dependency holds only those, as any dependency does.
 */
export function checkpointsHolding(tasks: readonly Task[]): Map<Task, Task> {
  const holders = new Map<Task, Task>();
  const open = tasks.filter((task) => task.status === "open");
  for (const [place, checkpoint] of open.entries()) {
    if (!checkpoint.checkpoint || tasks.some((task) => task.dependsOn.includes(checkpoint.id))) continue;
    const needed = new Set(checkpoint.dependsOn);
    for (const id of needed) for (const next of open.find((task) => task.id === id)?.dependsOn ?? []) needed.add(next);
    for (const [index, task] of open.entries()) {
      const rank = checkpoint.priority === null ? 0 : (task.priority ?? DEFAULT_PRIORITY) - checkpoint.priority;
      const isAfter = (rank || index - place) > 0;
      if (isAfter && !needed.has(task.id) && !holders.has(task) && holders.get(checkpoint) !== task)
        holders.set(task, checkpoint);
    }
  }
  return holders;
}

/** The checkpoints that the loop has reached, and that only a person can pass. */
export function reachedCheckpoints(tasks: readonly Task[]): Task[] {
  const holders = checkpointsHolding(tasks);
  const ready = readyTasks(tasks).filter((task) => !holders.has(task));
  const workAt = ready.findIndex((task) => !task.checkpoint);
  return workAt < 0 ? ready : ready.slice(0, workAt);
}

/** Points out the Model and Agent lines of open tasks that choose nothing, and may have been meant to. */
export function noteOnModelLines(tasks: readonly Task[]): string | null {
  const ids = listSome(tasks.flatMap((task) => (!needsNoWork(task) && hasDoubtfulChoice(task) ? task.id : [])));
  if (!ids) return null;
  return `Read as text: the Model or Agent line of task ${ids}. To choose one, write its name as one word in lower case.`;
}

/** What a person should know of a list, beside how far its tasks have come. */
export function notesOn({ file, tasks, dialect, passedOver }: TaskList): string[] {
  if (dialect === "tracker") return [];
  const deferred = tasks.filter(({ status }) => status === "deferred");
  const hollow = tasks.filter(({ status, openBoxes }) => status === "done" && openBoxes);
  const places = hollow.map(({ id, line, file: own }) => `task ${id} (${own ?? `${file}:${line}`})`);
  return [
    noteOnModelLines(tasks),
    deferred.length > 0 &&
      `Left ${count(deferred.length, "task")} that the plan puts aside as optional, future or out of scope: ${listSome(
        deferred.map(({ id }) => id),
        10,
      )}.`,
    hollow.length > 0 &&
      `Marked done, but with open sub-tasks: ${listSome(places)}. To have those done, reopen the task.`,
    passedOver && `${file} also has ${passedOver}.`,
  ].flatMap((note) => note || []);
}
