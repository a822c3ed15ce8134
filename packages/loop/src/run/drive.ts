import { basename } from "node:path";
import { lanes } from "@ralph/core/state/journal";
import { NOTHING_SPENT } from "@ralph/core/state/schema";
import { type ListStatus, listStatus } from "@ralph/core/task-list/suggest";
import { surveyGates } from "../checks/gates.ts";
import { processQueue } from "../delivery/queue.ts";
import { leaveWorktree } from "../workplace/worktree/enter-leave.ts";
import { refreshWorktree } from "../workplace/worktree/refresh.ts";
import { concludeRun, exitCodeOf, isFinished } from "./ending.ts";
import type { Ending } from "./limits.ts";
import { pruneAttempts } from "./retention.ts";
import { haltOnError, progressIn, type Run, type Site } from "./run.ts";
import { onErrand } from "./site.ts";
import { startRun } from "./start.ts";
import { workAlone, workInParallel } from "./worker.ts";

export interface RunSummary extends Ending {
  loopId: string;
  exitCode: number;
  status: ListStatus;
  /** Of this run alone. */
  costUsd: number | null;
  durationMs: number;
  iterations: number;
  /** Config, prompt and permission files that were edited during the run. */
  editedSettings: string[];
}

/** Takes an open run from its first gate to its summary. */
export async function driveRun(run: Run): Promise<RunSummary> {
  const { workspace, config, ledger, limits } = run;
  const startedAt = performance.now();
  const base = await startRun(run);
  const workers = run.placement === "parallel" ? config.parallel.max_workers : 1;
  run.emit({
    type: "run_started",
    loopId: run.loopId,
    project: config.core.project_name ?? basename(workspace.projectRoot),
    root: base.lane.dir,
    branch: run.placement === "worktree" ? `ralph/${run.loopId}` : run.branch,
    mode: run.source.kind === "list" ? "tasks" : "prompt",
    source: run.source.file,
    agent: run.agents.main.name,
    gates: config.gates.commands,
    limits: limits.describe(),
    workers,
    progress: progressIn(ledger),
  });

  const fail = (error: unknown): void => haltOnError(run, error);
  await workThrough(run, base).catch(fail);
  await leaveBase(base).catch(fail);

  const ending = concludeRun(run);
  run.ending = ending;
  // After an error, such as a full disk, the end must still be told.
  await recordEnding(run, ending).catch((thrown) => {
    if (ending.reason !== "error") throw thrown;
  });
  const status = listStatus(ledger, config);
  const editedSettings = run.backups.editedSettings();
  const { costUsd } = run;
  const [exitCode, durationMs] = [exitCodeOf(ending), performance.now() - startedAt];
  run.emit({
    type: "run_ended",
    reason: ending.reason,
    exitCode,
    message: ending.message,
    progress: status.progress,
    costUsd,
    durationMs,
  });
  return {
    ...ending,
    loopId: run.loopId,
    exitCode,
    status,
    costUsd,
    durationMs,
    iterations: limits.iterations,
    editedSettings,
  };
}

async function leaveBase(base: Site): Promise<void> {
  const { run, lane } = base;
  if (lane.worktree) await leaveWorktree(base);
  // An iteration that is still open keeps its owner, and is fixed as after a crash.
  else if (lane.work && !lane.work.attempt) lanes.put(run.workspace, { ...lane, owner: null });
}

async function workThrough(run: Run, base: Site): Promise<void> {
  const checkGates = async (name: string): Promise<void> => {
    await refreshWorktree(base);
    if (run.control.signal.aborted) return;
    const unfinished = Boolean(base.lane.work);
    await onErrand(base, name, (bench) => surveyGates(bench, { unfinished }));
    run.gatesSurveyed = !run.control.signal.aborted;
  };
  await checkGates("start");
  if (run.placement === "parallel") await workInParallel(run, base);
  else await workAlone(run, base);
  await processQueue(run, run.emit, { retry: "now" });
  // The task that turned a gate green may have been another loop's, or the last one may have been ticked by hand.
  if (isFinished(run) && !run.step && run.redGates.size > 0 && run.limits.iterations > 0) await checkGates("end");
}

async function recordEnding(run: Run, { reason, message }: Ending): Promise<void> {
  run.backups.tend();
  await run.ledger.update((draft) => {
    const { state, entries } = draft;
    state.edited_settings = run.backups.editedSettings();
    if (state.last_run?.loop_id === run.loopId)
      Object.assign(state.last_run, { ended: new Date().toISOString(), reason, message });
    if (entries.every(({ task }) => task.status === "done")) draft.spent = NOTHING_SPENT;
  });
  pruneAttempts(run);
}
