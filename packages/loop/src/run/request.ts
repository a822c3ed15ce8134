import type { Listener } from "../events.ts";
import type { RunControl } from "../exec/control.ts";
import type { Environment } from "../project.ts";

/** What a caller gives to anything that starts agents or gates. */
export interface Surroundings extends Environment {
  control: RunControl;
  listener: Listener;
}

export interface FleetAccess {
  address: string;
  /** Ralph's own. A run and its workers must have the same. */
  version: string;
}

export interface RunRequest extends Surroundings {
  /** Either of these makes the prompt the one task. The path is absolute. */
  promptText?: string;
  promptFile?: string;
  /** A task list that must be used; absolute. */
  listFile?: string;
  /** Take the tasks with this label from the tracker. */
  issues?: string;
  /** Deliver by pull requests. */
  pr?: boolean;
  /** Hand the iterations to other machines, through this Temporal server. */
  fleet?: FleetAccess;
  /** The id that the loop is to have, in place of a new one. */
  loopId?: string;
  /** Work on this task alone. */
  taskId?: string;
  /** One iteration, which succeeds if its task is done. */
  step?: boolean;
  /** Stay up when no task is ready. */
  watch?: boolean;
  /** Start no iteration after this moment. */
  untilMs?: number;
  /** Start the cost and token totals from zero. */
  fresh?: boolean;
  /** Work in a worktree even where the checkout is free. */
  worktree?: boolean;
  /** Wait for a busy checkout. */
  exclusive?: boolean;
  /** Findings of the constraint scan, for the prompt. */
  promptNotes?: string[];
}
