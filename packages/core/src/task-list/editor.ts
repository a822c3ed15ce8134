import type { NewTask, Part, TaskStatus } from "./task.ts";

/** One format's edits to a list without its BOM. Each gives the new text; `index` counts tasks in file order. */
export interface Editor {
  setStatus(index: number, status: TaskStatus, reason: string | undefined): string;
  add(task: NewTask): string;
  remove(index: number): string;
  /** Replaces one part of a task. An empty value takes it out. */
  setPart(index: number, part: Part, values: Partial<NewTask>): string;
}
