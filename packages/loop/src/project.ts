import type { Config } from "@ralph/core/config/schema";
import type { HeldSettings } from "@ralph/core/state/held-settings";
import type { Workspace } from "@ralph/core/workspace";

export interface Project {
  workspace: Workspace;
  config: Config;
}

/** A project, as the command that was started in it sees it. */
export interface Environment extends Project {
  /** The files that `config` was read from. */
  configFiles: string[];
  /** What is read in place of the files that changed during an earlier run. */
  held?: HeldSettings;
  /** The user's home folder. */
  home: string;
  env: NodeJS.ProcessEnv;
  /** The argv that starts `ralph`, for agents and for the watchdog. */
  ralphArgv: readonly string[];
}
