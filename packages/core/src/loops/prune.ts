import { existsSync, rmSync } from "node:fs";
import type { Problem } from "../errors.ts";
import { unlessMissing } from "../system/errno.ts";
import { forgetUnknownProcesses, removeDeadProcesses } from "../system/show-life.ts";
import { resolveWorkspace } from "../workspace.ts";
import { listLoops } from "./list.ts";
import { removeLiveFiles } from "./live-status.ts";
import { lockFile, readLoopRecords, registryFile } from "./registry.ts";
import { updateRegistry } from "./update-registry.ts";

/**
 * Drops the records of loops whose process is gone, and gives their ids. Worktrees and branches stay.
 * `force` is the user's word that the processes whose life cannot be told have ended.
 */
export async function pruneLoops(
  projectRoot: string,
  { force = false } = {},
): Promise<{ pruned: string[]; problems: Problem[] }> {
  const workspace = unlessMissing(() => resolveWorkspace(projectRoot));
  if (workspace && force) forgetUnknownProcesses(workspace);
  const unread: Problem[] = [];
  const records = readLoopRecords(projectRoot, unread);
  const foreign = records.find((record) => record.foreign && record.process);
  if (foreign) {
    const message = `Left ${projectRoot} as it is: ralph-orchestrator runs a loop there (process ${foreign.pid}).`;
    return { pruned: [], problems: [{ path: projectRoot, message }] };
  }
  const staleLock = listLoops(projectRoot).loops.some(({ primary, status }) => primary && status === "stale");
  if (staleLock) rmSync(lockFile(projectRoot), { force: true });
  const problems = existsSync(registryFile(projectRoot)) ? await updateRegistry(projectRoot, {}) : unread;
  const stale = records.filter((record) => !record.process && (staleLock || !record.primary));
  for (const { id } of stale.filter((record) => !record.foreign)) removeLiveFiles(projectRoot, id);
  if (workspace) removeDeadProcesses(workspace);
  return { pruned: stale.map(({ id }) => id), problems };
}
