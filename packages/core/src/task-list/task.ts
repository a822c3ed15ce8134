export type TaskStatus = "open" | "done" | "blocked";

export type TaskListFormat = "markdown" | "json" | "yaml";

export interface Task {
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
  blockedReason: string | null;
  /** 1-based line where the task starts. */
  line: number;
}

export interface TaskList {
  /** The name that messages use; its ending decides the format. */
  file: string;
  format: TaskListFormat;
  /** The whole file, BOM and line ends included. */
  text: string;
  /** In file order. */
  tasks: Task[];
  /** The branch that the list asks for. */
  branch: string | null;
}

export type NewTask = Pick<Task, "title"> &
  Partial<Pick<Task, "description" | "criteria" | "verify" | "dependsOn" | "priority" | "group">>;

export type Part = keyof NewTask;
