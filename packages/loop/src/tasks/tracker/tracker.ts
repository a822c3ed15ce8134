import type { TrackerTask } from "@ralph/core/task-list/dialects/tracker";

export type Wording = Pick<
  TrackerTask,
  "title" | "description" | "criteria" | "verify" | "priority" | "model" | "agent"
>;

export interface Blocker {
  /** A task's id, where it is or could be one. */
  id: string;
  /** How the tracker has it. Only looked at where it is no task. */
  state: "open" | "done" | "dropped";
}

export type Tracked = { id: string } & (
  | { state: "open"; url: string | null; wording: Wording; blockers: Blocker[]; approval?: string }
  | { state: "done" }
  /** It is no task, or none any more. `needsPerson` where someone may be expecting it to be done. */
  | { state: "withdrawn"; reason: string; needsPerson?: boolean }
);

/** A task that an earlier reading gave. */
export interface Known {
  id: string;
  isDone: boolean;
  approval?: string;
}

/** Where tasks come from. All of its texts are from people who may give the project work. Every step may be repeated. */
export interface Tracker {
  /** The open tasks, and what became of the known ones that are not done. */
  read(known: readonly Known[]): Promise<Tracked[]>;
  /** Takes the task for this checkout, and says so with `note`. False where it cannot be had. */
  claim(id: string, note: string): Promise<boolean>;
  /** Replaces Ralph's one note on the task. With `release`, another loop may claim it. */
  note(id: string, text: string, options: { release: boolean }): Promise<void>;
  /** Oldest first, with rising ids. With `ifChanged`, it may give none where it has given them all before. */
  replies(id: string, options: { ifChanged: boolean }): Promise<{ id: number; text: string }[]>;
  close(id: string): Promise<void>;
}
