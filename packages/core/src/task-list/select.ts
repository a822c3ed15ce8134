import { DEFAULT_PRIORITY } from "./directives.ts";
import type { Task } from "./task.ts";

/** The open tasks whose dependencies are done, in the order to take them. */
export function readyTasks(tasks: readonly Task[]): Task[] {
  const done = new Set(tasks.filter((task) => task.status === "done").map((task) => task.id));
  return tasks
    .filter((task) => task.status === "open" && task.dependsOn.every((id) => done.has(id)))
    .sort((one, other) => (one.priority ?? DEFAULT_PRIORITY) - (other.priority ?? DEFAULT_PRIORITY));
}

export function progressOf(tasks: readonly Task[]): { done: number; total: number; blocked: number } {
  const having = (status: Task["status"]): number => tasks.filter((task) => task.status === status).length;
  return { done: having("done"), total: tasks.length, blocked: having("blocked") };
}

/** The dependencies of `task` that are not done. */
export function waitingOn(task: Task, tasks: readonly Task[]): Task[] {
  if (task.dependsOn.length === 0) return [];
  return tasks.filter((other) => other.status !== "done" && task.dependsOn.includes(other.id));
}
