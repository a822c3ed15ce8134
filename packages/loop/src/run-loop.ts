import { basename, join } from "node:path";
import { RalphError } from "@ralph/core/errors";
import { newLoopId } from "@ralph/core/loops/presence";
import { refuseBesideForeignLoop } from "@ralph/core/loops/registry";
import { IN_PLACE, isOwned, type Lane, lanes, sourceKey } from "@ralph/core/state/journal";
import { type ProjectStatus, statusOf } from "@ralph/core/state/status";
import { messageOf, remedyFor } from "@ralph/core/system/errno";
import { lockHolder, type Release, tryLock } from "@ralph/core/system/lock";
import { readTaskList } from "@ralph/core/task-list/locate";
import { AgentPool } from "./agent/pool.ts";
import { surveyGates } from "./checks/gates.ts";
import { LOOP_WORKTREES } from "./guard/own-files.ts";
import { processQueue } from "./merging/queue.ts";
import { checkoutLock } from "./run/checkout-lock.ts";
import { concludeRun, exitCodeOf, isFinished } from "./run/ending.ts";
import type { Ending } from "./run/limits.ts";
import { type Opening, withRun } from "./run/open-run.ts";
import { requireGit, switchToListBranch } from "./run/preflight.ts";
import type { RunRequest } from "./run/request.ts";
import { pruneAttempts } from "./run/retention.ts";
import { halt, progressIn, type Run, type Site } from "./run/run.ts";
import { onErrand } from "./run/site.ts";
import { chooseJob, type Job } from "./run/source.ts";
import { startRun } from "./run/start.ts";
import { work, workInParallel } from "./run/worker.ts";
import { leaveWorktree } from "./worktrees/enter-leave.ts";
import { refreshWorktree } from "./worktrees/refresh.ts";

export interface RunSummary extends Ending {
  loopId: string;
  exitCode: number;
  status: ProjectStatus;
  /** Of this run alone. */
  costUsd: number | null;
  durationMs: number;
  iterations: number;
  /** Config, prompt and permission files that were edited during the run. */
  editedSettings: string[];
  /** What ended the run, where that was an error. */
  error?: unknown;
}

/** Runs the loop until its work is done or something ends it. Throws where it refuses to start. */
export async function runLoop(request: RunRequest): Promise<RunSummary> {
  const { workspace, config } = request;
  requireGit(workspace);
  refuseBesideForeignLoop(workspace.projectRoot);
  chooseJob(request);
  new AgentPool(request);

  const release = request.worktree ? null : await takeCheckout(request);
  try {
    const job = chooseJob(request);
    if (
      release &&
      job.source.kind === "list" &&
      config.git.branch_strategy === "per_prd" &&
      !lanes.get(workspace, IN_PLACE)?.work
    ) {
      await switchToListBranch(request, readTaskList(workspace.root, job.source.file));
    }
    return await withRun(request, openingOf(request, job, release !== null), driveRun);
  } finally {
    await release?.();
  }
}

/** Null where another run has the checkout, and this one is to work in a worktree instead. */
async function takeCheckout({
  workspace,
  config,
  control,
  listener,
  exclusive,
  step,
}: RunRequest): Promise<Release | null> {
  const lock = checkoutLock(workspace);
  for (let told = false; ; told = true) {
    const release = await tryLock(lock);
    if (release) return release;
    const busy = `A loop is already running in ${workspace.root} (process ${lockHolder(lock)?.pid ?? "unknown"}).`;
    if (!exclusive) {
      if (step || !config.parallel.second_run)
        throw new RalphError(busy, {
          hint: "Wait for it with --exclusive, work beside it with --worktree, or end it with ralph loops stop.",
        });
      listener({ type: "notice", level: "info", text: `${busy} This one gets a worktree.` }, 0);
      return null;
    }
    if (!told) listener({ type: "notice", level: "info", text: `${busy} Waiting for it to end.` }, 0);
    await control.sleepUntil(Date.now() + 200, () => false);
    if (control.stopReason)
      throw new RalphError("Stopped while waiting for the checkout.", { hint: "Nothing was changed." });
  }
}

const waitsForUser = ({ worktree }: Lane): boolean =>
  worktree?.merge === "manual" || worktree?.merge === "needs_review";

function openingOf({ workspace, config, step }: RunRequest, job: Job, primary: boolean): Opening {
  const loopId = newLoopId();
  let { source } = job;
  // The same prompt twice over is two jobs, not one task for two loops to fight over.
  const twin = lanes
    .all(workspace)
    .some(
      (lane) =>
        sourceKey(lane.source) === sourceKey(source) &&
        (isOwned(lane) || waitsForUser(lane) || (!primary && !lane.worktree)),
    );
  if (source.kind === "prompt" && twin) source = { ...source, hash: `${source.hash}-${loopId}` };
  const parallel = config.parallel.enabled && source.kind === "list" && !step;
  return {
    ...job,
    source,
    loopId,
    primary,
    placement: parallel ? "parallel" : primary ? "in-place" : "worktree",
    label: job.prompt ?? `Tasks in ${sourceKey(source)}`,
    worktreePath: primary ? undefined : join(workspace.root, LOOP_WORKTREES, loopId),
  };
}

async function driveRun(run: Run): Promise<RunSummary> {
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

  let error: unknown;
  const fail = (thrown: unknown): void => {
    error ??= thrown;
    if (run.ending?.reason !== "error") run.ending = null;
    halt(run, {
      reason: "error",
      message: messageOf(thrown),
      hint: remedyFor(thrown),
    });
  };
  await workThrough(run, base, workers, fail).catch(fail);
  await leaveBase(base).catch(fail);

  const ending = concludeRun(run);
  run.ending = ending;
  const status = statusOf(ledger);
  // After an error, such as a full disk, the end must still be told.
  await recordEnding(run, ending).catch((thrown) => {
    if (!error) throw thrown;
  });
  const editedSettings = run.keeper.editedSettings();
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
    error,
  };
}

async function leaveBase(base: Site): Promise<void> {
  const { run, lane } = base;
  if (lane.worktree) await leaveWorktree(base);
  // An iteration that is still open keeps its owner, and is mended as after a crash.
  else if (lane.work && !lane.work.attempt) lanes.put(run.workspace, { ...lane, owner: null });
}

async function workThrough(run: Run, base: Site, workers: number, fail: (error: unknown) => void): Promise<void> {
  const checkGates = async (name: string): Promise<void> => {
    await refreshWorktree(base);
    if (run.control.signal.aborted) return;
    const unfinished = Boolean(base.lane.work);
    await onErrand(base, name, (bench) => surveyGates(bench, { unfinished }));
    run.gatesSurveyed = !run.control.signal.aborted;
  };
  await checkGates("start");
  if (run.placement === "parallel") await workInParallel(run, base, workers, fail);
  else await work(run, { number: 0, base });
  await processQueue(run, run.emit, { patient: false });
  // The task that turned a gate green may have been another loop's, or the last one may have been ticked by hand.
  if (isFinished(run) && !run.step && run.redGates.size > 0 && run.limits.iterations > 0) await checkGates("end");
}

async function recordEnding(run: Run, { reason, message }: Ending): Promise<void> {
  run.keeper.tend();
  await run.ledger.update(({ state, entries }) => {
    state.edited_settings = run.keeper.editedSettings();
    if (state.last_run?.loop_id === run.loopId)
      Object.assign(state.last_run, { ended: new Date().toISOString(), reason, message });
    const ownsTotals = state.source === sourceKey(run.source);
    if (ownsTotals && entries.every(({ task }) => task.status === "done")) state.spent = { cost_usd: null, tokens: 0 };
  });
  pruneAttempts(run);
}
