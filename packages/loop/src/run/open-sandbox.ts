import { rmSync } from "node:fs";
import { resolve } from "node:path";
import { RalphError } from "@ralph/core/errors";
import { recordPath, rereadSandboxRecords, sandboxRecordOf } from "@ralph/core/sandbox/record";
import { insideRoot } from "@ralph/core/system/paths";
import { type Emit, warn } from "../events.ts";
import type { SandboxRequest } from "../exec/sandbox/policy.ts";
import type { Sandbox } from "../exec/sandbox/sandbox.ts";
import { LOOP_WORKTREES } from "../git/own-files.ts";
import { requireGit } from "../git/preflight.ts";
import type { Environment } from "../project.ts";
import { settingsFilesOf } from "../settings.ts";
import { AGENT_FILES } from "../workplace/worktree/prepare.ts";

export function sandboxRequestOf(environment: Environment): SandboxRequest {
  const { workspace, config } = environment;
  const { wrap, write, hide, network } = config.sandbox;
  if (wrap && (write.length + hide.length > 0 || (network !== "on" && network !== true))) {
    throw new RalphError("With wrap under [sandbox], Ralph cannot keep to write, hide or network.", {
      hint: "Take those out, and say the same in the wrap command's own flags.",
    });
  }
  const folders = [LOOP_WORKTREES, config.parallel.worktree_root];
  const worktreeFolders = folders.map((folder) => resolve(workspace.root, folder));
  return { ...environment, settingsFiles: settingsFilesOf(environment), worktreeFolders };
}

/** Not yet opened. `file` is the task list or the prompt. */
export async function sandboxFor(environment: Environment, file: string | null, emit: Emit): Promise<Sandbox> {
  const { workspace, config } = environment;
  requireGit(workspace);
  const { prd_dialect: _, ...files } = config.files;
  const named = [file, ...Object.values(files), ...config.parallel.copy_files, ...AGENT_FILES];
  const ownFiles = named.flatMap((path) => (path && insideRoot(workspace.root, path)) || []);
  const { Sandbox } = await import("../exec/sandbox/sandbox.ts");
  return new Sandbox(sandboxRequestOf(environment), ownFiles, emit);
}

/** For a run without the sandbox, in a project whose last run had it. */
export function leaveSandbox({ workspace }: Environment, emit: Emit): void {
  const record = sandboxRecordOf(workspace);
  if (!record) return;
  warn(emit, "The last run here was in the sandbox, and this one is not. --sandbox keeps it there.");
  rmSync(recordPath(record.commonDir));
  rereadSandboxRecords();
}
