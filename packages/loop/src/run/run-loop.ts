import { join } from "node:path";
import { newLoopId } from "@ralph/core/loops/presence";
import { refuseBesideForeignLoop } from "@ralph/core/loops/registry";
import { isOwned, lanes, lanesOf } from "@ralph/core/state/journal";
import { IN_PLACE, type LaneRecord, sourceKey, workOf } from "@ralph/core/state/lane";
import { readTaskList } from "@ralph/core/task-list/locate";
import { AgentPool } from "../agent/pool.ts";
import { LOOP_WORKTREES } from "../git/own-files.ts";
import { requireGit, switchToListBranch } from "../git/preflight.ts";
import { driveRun, type RunSummary } from "./drive.ts";
import { type Opening, withRun } from "./open-run.ts";
import type { RunRequest } from "./request.ts";
import { chooseJob, type Job } from "./source.ts";
import { takeCheckout } from "./take-checkout.ts";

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
    const { source } = job;
    const hasOwnBranch = source.kind === "list" && config.git.branch_strategy === "per_prd";
    if (release && hasOwnBranch && !workOf(lanes.get(workspace, IN_PLACE)))
      await switchToListBranch(request, readTaskList(workspace.root, source.file));
    const parallel = config.parallel.enabled && source.kind === "list" && !request.step;
    const placement = parallel ? "parallel" : release ? "in-place" : "worktree";
    return await withRun(request, openingOf(request, job, release !== null), (run) =>
      driveRun(run, request, placement),
    );
  } finally {
    await release?.();
  }
}

function openingOf({ workspace }: RunRequest, job: Job, primary: boolean): Opening {
  const loopId = newLoopId();
  let { source } = job;
  // The same prompt twice over is two jobs, not one task for two loops to fight over.
  const isTwin = (lane: LaneRecord): boolean => {
    const status = lane.worktree?.queue?.status;
    return isOwned(lane) || status === "manual" || status === "needs_review" || (!primary && !lane.worktree);
  };
  if (source.kind === "prompt" && lanesOf(workspace, source).some(isTwin))
    source = { ...source, hash: `${source.hash}-${loopId}` };
  const worktreePath = primary ? undefined : join(workspace.root, LOOP_WORKTREES, loopId);
  return { ...job, source, loopId, primary, label: job.prompt ?? `Tasks in ${sourceKey(source)}`, worktreePath };
}
