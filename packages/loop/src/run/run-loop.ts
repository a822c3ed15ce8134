import { join } from "node:path";
import { newLoopId } from "@ralph/core/loops/presence";
import { refuseBesideForeignLoop } from "@ralph/core/loops/registry";
import { IN_PLACE, isOwned, type Lane, lanes, sourceKey } from "@ralph/core/state/journal";
import { readTaskList } from "@ralph/core/task-list/locate";
import { AgentPool } from "../agent/pool.ts";
import { LOOP_WORKTREES } from "../git/own-files.ts";
import { requireGit, switchToListBranch } from "../git/preflight.ts";
import { takeCheckout } from "../journal/checkout-lock.ts";
import type { RunRequest } from "../request.ts";
import { driveRun, type RunSummary } from "./drive.ts";
import { type Opening, withRun } from "./open-run.ts";
import { chooseJob, type Job } from "./source.ts";

export type { RunSummary };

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
