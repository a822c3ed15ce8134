import type { Config } from "@ralph/core/config/schema";
import type { Workspace } from "@ralph/core/workspace";
import type { Listener } from "./events.ts";
import type { RunControl } from "./exec/control.ts";

/** What every use of the engine needs to be told. */
export interface Surroundings {
  workspace: Workspace;
  config: Config;
  /** The files that `config` was read from. */
  configFiles: string[];
  /** The user's home folder. */
  home: string;
  env: NodeJS.ProcessEnv;
  /** The argv that starts `ralph`, for agents and for the watchdog. */
  ralphArgv: readonly string[];
  control: RunControl;
  listener: Listener;
}

export interface RunRequest extends Surroundings {
  /** Either of these makes the prompt the one task. The path is absolute. */
  promptText?: string;
  promptFile?: string;
  /** A task list that must be used; absolute. */
  listFile?: string;
  /** Work on this task alone. */
  taskId?: string;
  /** One iteration, which succeeds if its task is done. */
  step?: boolean;
  /** Start the cost and token totals from zero. */
  fresh?: boolean;
  /** Work in a worktree even where the checkout is free. */
  worktree?: boolean;
  /** Wait for a busy checkout. */
  exclusive?: boolean;
  /** Findings of the constraint scan, for the prompt. */
  promptNotes?: string[];
}
