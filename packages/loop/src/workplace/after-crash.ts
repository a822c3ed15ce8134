import { dirname, join, relative, resolve } from "node:path";
import { lastScanPath } from "@ralph/core/guidance/scan-record";
import { gateWrites, lanes, type RunNote, runNotes } from "@ralph/core/state/journal";
import { attemptOf } from "@ralph/core/state/lane";
import { storePath } from "@ralph/core/state/store";
import { isAlive, isSameProcess } from "@ralph/core/system/process-identity";
import { trackProcessTree } from "@ralph/core/system/process-tree";
import { sweepScratch } from "@ralph/core/system/scratch";
import { count, listSome } from "@ralph/core/system/text";
import type { Workspace } from "@ralph/core/workspace";
import { type Emit, inform, warn } from "../events.ts";
import { clearStaleLocks, letGitFinish } from "../git/stale-locks.ts";
import { undoCrashedSwaps } from "../git/swap.ts";
import { Lane } from "../journal/lane.ts";
import { withNotesLock } from "../journal/locks.ts";
import type { Environment } from "../project.ts";

/** Ends the processes that crashed runs have left, frees git's locks, and gives the ids of those runs. */
export async function clearUpAfterCrashes(workspace: Workspace, mayFreeLocks: boolean, emit: Emit): Promise<string[]> {
  const { root, projectRoot } = workspace;
  const dead = runNotes.all(workspace).filter((note) => !isAlive(note.owner));
  const ids = dead.map((note) => note.id);
  if (dead.length > 0) {
    inform(emit, `Picking up after ${listSome(ids)}, which did not end cleanly.`);
    for (const note of dead) await endSurvivors(workspace, note, emit);
    await letGitFinish(root);
  }
  await undoCrashedSwaps(workspace, emit);
  const onWait = (lock: string, pid: number): void =>
    inform(emit, `Waiting for git (process ${pid}), which may hold ${relative(root, lock)}.`);
  for (const lock of mayFreeLocks
    ? await clearStaleLocks(root, projectRoot, { ownOnly: dead.length === 0, onWait })
    : []) {
    warn(emit, `Removed ${relative(root, lock)}, left by a git that was killed.`);
  }
  return ids;
}

/** They are known by their tag or their start time, so no stranger with a reused pid is hit. */
async function endSurvivors(workspace: Workspace, note: RunNote, emit: Emit): Promise<void> {
  const survivors = await trackProcessTree(note).end();
  if (survivors > 0) warn(emit, `Ended ${count(survivors, "process", "processes")} that it had left running.`);
  const cutOffMs = survivors > 0 || note.quietMs > Date.now() ? Date.now() : note.quietMs;
  // Kept with the iteration, which may outlast this note if the run that recovers it crashes too.
  await withNotesLock(workspace, () => {
    for (const { round, ...writes } of gateWrites.all(workspace)) {
      if (round) gateWrites.put(workspace, { ...writes, round: { cutOffMs, ...round } });
    }
    for (const lane of lanes.all(workspace)) {
      const attempt = attemptOf(lane);
      if (!attempt || attempt.cutOffMs !== undefined || !isSameProcess(lane.owner, note.owner)) continue;
      new Lane(workspace, lane).markCutOff(cutOffMs);
    }
  });
}

/** Removes the temporary files of writes that a kill cut off. `files` are those that may lie outside .ralph/. */
export function sweepHalfWritten({ workspace, home }: Environment, files: readonly string[]): void {
  const { root, projectRoot } = workspace;
  sweepScratch(storePath(workspace), { recursive: true });
  const folders = [
    ...[root, projectRoot, home].map((base) => join(base, ".ralph")),
    join(projectRoot, ".ralph", "live"),
    ...[...files, lastScanPath(home)].map((file) => dirname(resolve(root, file))),
  ];
  for (const folder of new Set(folders)) sweepScratch(folder);
}
