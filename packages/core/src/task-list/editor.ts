import type { NewTask, TaskStatus } from "./task.ts";

/** One format's edits to a list without its BOM. Each gives the new text; `index` counts tasks in file order. */
export interface Editor {
  setStatus(index: number, status: TaskStatus, reason: string | undefined): string;
  add(task: NewTask): string;
  remove(index: number): string;
  setDependencies(index: number, ids: readonly string[]): string;
}
