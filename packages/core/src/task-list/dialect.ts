import type { NewTask, Part, Reading, Task, TaskList, TaskListFormat, TaskStatus } from "./task.ts";

/** One format's edits to a list without its BOM. Each gives the new text; `index` counts tasks in file order. */
export interface Editor {
  setStatus(index: number, status: TaskStatus, reason: string | undefined): string;
  add(task: NewTask): string;
  remove(index: number): string;
  /** Replaces one part of a task. An empty value takes it out. */
  setPart(index: number, part: Part, values: Partial<NewTask>): string;
}

/** A list's text without its BOM. */
export interface ListText extends Pick<Reading, "tag"> {
  file: string;
  text: string;
}

/** One tool's way to write a plan. */
export interface Dialect {
  format: TaskListFormat;
  recognises(source: ListText): boolean;
  read(source: ListText): Pick<TaskList, "tasks" | "branch" | "passedOver">;
  editor(source: ListText): Editor;
  /** The text beside the tasks that bears on this one. */
  introduction(source: ListText, task: Task): string;
  /** For an agent: how to mark its task as done. */
  howToTick: string;
  /** For a planner: what a task is. */
  howToWrite: string;
}
