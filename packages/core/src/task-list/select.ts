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
