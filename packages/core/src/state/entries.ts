import { createHash } from "node:crypto";
import { RalphError } from "../errors.ts";
import { listSome } from "../system/text.ts";
import type { Task, TaskListFormat } from "../task-list/task.ts";
import { matchTasks } from "./match-tasks.ts";
import { newRecord, type TaskRecord } from "./schema.ts";

/** A task as the list has it, with what Ralph remembers of it. */
export interface Entry {
  task: Task;
  record: TaskRecord;
}

export const shortHash = (text: string): string => createHash("sha256").update(text).digest("hex").slice(0, 10);

/** Gives each task its record, whose id, title and outcome are brought in line with the list. */
export function pairWithRecords(
  tasks: readonly Task[],
  records: readonly TaskRecord[],
  format: TaskListFormat,
): Entry[] {
  const pairs = matchTasks(records, tasks, format);
  const recordOf = new Map([...pairs].map(([record, task]) => [task, record]));
  const keys = new Set([...pairs.keys()].map((record) => record.key)).add("");
  return tasks.map((task) => {
    const record = recordOf.get(task) ?? newRecord(task.id, task.title);
    if (record.key === "") {
      // Made from the title, so that unfinished work still finds its task after state.json was deleted.
      for (let round = 0; keys.has(record.key); round++) record.key = shortHash(`${round}:${task.title}`);
      keys.add(record.key);
    }
    follow(record, task);
    return { task, record };
  });
}

function follow(record: TaskRecord, task: Task): void {
  if (task.status === "open" && (record.completed || record.blocked)) {
    // Reopened: it starts with all of its attempts, and what proved it done no longer holds.
    Object.assign(record, {
      attempts: 0,
      iterations: 0,
      verified: undefined,
      proof: undefined,
      commit: undefined,
      completed_at: undefined,
    });
  }
  if (task.status !== "blocked" && record.blocked) record.blocked = undefined;
  record.id = task.id;
  record.title = task.title;
  record.completed = task.status === "done";
}

/** The task that the user named. */
export function requireEntry(entries: readonly Entry[], id: string): Entry {
  const entry =
    entries.find(({ task }) => task.id === id) ??
    entries.find(({ task }) => task.id.toLowerCase() === id.toLowerCase());
  if (entry) return entry;
  throw noSuchTask(entries, id);
}

export function noSuchTask(entries: readonly Entry[], id: string): RalphError {
  const ids = entries.map(({ task }) => task.id);
  return new RalphError(`There is no task ${id}.`, { hint: `The ids are: ${listSome(ids, 20) || "none"}` });
}
