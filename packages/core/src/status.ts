import { loadConfig } from "./config/load.ts";
import { Ledger } from "./state/ledger.ts";
import { findSource, type ProjectStatus, statusOf } from "./state/status.ts";
import type { Workspace } from "./workspace.ts";

export type { ProjectStatus, TaskReport } from "./state/status.ts";

/**
 * A checkout's tasks and what became of each. A tick that Ralph has not checked yet reads as open.
 * `listFile` is a path from the root; by default it is the list that `ralph run` would take.
 */
export function readStatus(workspace: Workspace, options: { listFile?: string } = {}): ProjectStatus {
  const configured = loadConfig(workspace.root).config.files.prd;
  return statusOf(new Ledger(workspace, findSource(workspace, { ...options, configured })));
}
