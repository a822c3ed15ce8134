import { loadConfig } from "./config/load.ts";
import { Ledger } from "./state/ledger.ts";
import { findSource, type ProjectStatus, statusOf } from "./state/status.ts";
import { resolveWorkspace } from "./workspace.ts";

export type { Flag, ProofLevel } from "./state/proof.ts";
export type { ProjectStatus, TaskReport } from "./state/status.ts";

/**
 * The tasks of the checkout at `root`, and what became of each. A tick that Ralph has not checked yet reads as open.
 * `listFile` is a path from the root; by default it is the list that `ralph run` would take.
 */
export function readStatus(root: string, options: { listFile?: string } = {}): ProjectStatus {
  const workspace = resolveWorkspace(root);
  const { files } = loadConfig(workspace.root).config;
  return statusOf(new Ledger(workspace, findSource(workspace, files, options.listFile)));
}
