import type { Choice } from "./choice.ts";

/** A `deferred` task is one that the plan puts aside. */
export type TaskStatus = "open" | "done" | "blocked" | "deferred";

export const DIALECT_NAMES = [
  "checklist",
  "headings",
  "spec-kit",
  "kiro",
  "openspec",
  "backlog",
  "task-master",
  "json",
  "yaml",
] as const;
/** `tracker` is known by its file alone, and nobody chooses it. */
export type DialectName = (typeof DIALECT_NAMES)[number] | "tracker";

/** What a list's own text does not say of how to read it. */
export interface Reading {
  /** Default: the one that its name and text suggest. */
  dialect?: DialectName;
  /** Which of a Task Master file's lists. */
  tag?: string;
}

export type TaskListFormat = "markdown" | "json" | "yaml";

export interface Task extends Choice {
  /** The list's own id in JSON and YAML; the 1-based position in Markdown. */
  id: string;
  title: string;
  status: TaskStatus;
  /** Free text that belongs to the task; "" where there is none. */
  description: string;
  /** Acceptance criteria, without the `Verify:` and `Depends on:` ones. */
  criteria: string[];
  /** Shell commands that must pass before the task counts as done. */
  verify: string[];
  /** Ids of tasks that must be done first. */
  dependsOn: string[];
  /** Lower goes first; ties keep the file's order. */
  priority: number | null;
  /** Tasks of one named group never run at the same time. */
  group: string | null;
  /** A `Checkpoint:` task, which is for a person. */
  checkpoint: boolean;
  /** Why it is blocked or deferred, where the list says. */
  blockedReason: string | null;
  /** Its `model` and `agent` fields that hold no name, as "model: User". */
  unread?: string[];
  /** It waits for every task of a lower stage. */
  stage?: number;
  /** How many required boxes below it are not ticked. */
  openBoxes?: number;
  /** It has no mark to set, or all of its boxes are ticked though its status is not done. */
  claim?: "by promise" | "made";
  /** Its own file, in a list that is a folder. */
  file?: string;
  /** 1-based line where the task starts. */
  line: number;
}

export interface TaskList {
  /** The name that messages use. */
  file: string;
  /** In Markdown a task is known by its title, and otherwise by its id. */
  format: TaskListFormat;
  dialect: DialectName;
  tag?: string;
  /** The whole file, BOM and line ends included. */
  text: string;
  /** In file order. */
  tasks: Task[];
  /** The branch that the list asks for. */
  branch: string | null;
  /** What the file holds that is no task, and that its user may take for one. */
  passedOver?: string;
}

export type NewTask = Pick<Task, "title"> &
  Partial<Pick<Task, "description" | "criteria" | "verify" | "dependsOn" | "priority" | "group" | "model" | "agent">>;

export type Part = keyof NewTask;
