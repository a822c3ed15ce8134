import { join } from "node:path";
import { RalphError } from "@ralph/core/errors";
import { newLoopId } from "@ralph/core/loops/presence";
import { refuseBesideForeignLoop, runningLoops } from "@ralph/core/loops/registry";
import { isOwned, lanes, lanesOf } from "@ralph/core/state/journal";
import { IN_PLACE, type LaneRecord, sourceKey, workOf } from "@ralph/core/state/lane";
import { oneLine } from "@ralph/core/system/text";
import { readTaskList } from "@ralph/core/task-list/locate";
import { AgentPool } from "../agent/pool.ts";
import { warn } from "../events.ts";
import { LOOP_WORKTREES } from "../git/own-files.ts";
import { requireGit, switchToListBranch } from "../git/preflight.ts";
import { recordedState } from "../journal/merge-log.ts";
import { driveRun, type RunSummary } from "./drive.ts";
import { type Opening, withRun } from "./open-run.ts";
import type { RunRequest } from "./request.ts";
import { chooseJob, type Job, labelAskedFor, withSandboxDefault } from "./source.ts";
import { takeCheckout } from "./take-checkout.ts";

/** Runs the loop until its work is done or something ends it. Throws where it refuses to start. */
export async function runLoop(asked: RunRequest): Promise<RunSummary> {
  const request = withSandboxDefault(asked.pr || asked.fleet ? withWorktreePerTask(asked) : asked);
  const { workspace, config } = request;
  requireGit(workspace);
  refuseBesideForeignLoop(workspace.projectRoot);
  chooseJob(request);
  // A fleet's run needs an agent of its own only to fix a merge.
  if (!request.fleet) new AgentPool(request);
  const fleet = request.fleet && (await (await import("./fleet/connect.ts")).connectFleet(request, request.fleet));
  const isRemote = request.pr || labelAskedFor(request) !== null;
  const attach = isRemote ? await (await import("./remote/connect.ts")).connect(request) : null;

  const release = request.worktree ? null : await takeCheckout(request);
  try {
    const job = chooseJob(request);
    const { source } = job;
    const hasOwnBranch = source.kind === "list" && !isRemote && config.git.branch_strategy === "per_prd";
    if (release && hasOwnBranch && !workOf(lanes.get(workspace, IN_PLACE)))
      await switchToListBranch(request, readTaskList(workspace.root, source.file, source));
    const parallel = config.parallel.enabled && source.kind === "list" && !request.step;
    const placement = parallel ? "parallel" : release ? "in-place" : "worktree";
    return await withRun(request, openingOf(request, job, release !== null), async (run) => {
      run.remote = await attach?.(run);
      run.fleet = await fleet?.attach(run);
      return driveRun(run, request, placement);
    });
  } finally {
    await fleet?.close();
    await release?.();
  }
}

/** Pull requests and a fleet's tasks each have a branch of their own, and leave the checkout alone. */
function withWorktreePerTask(request: RunRequest): RunRequest {
  const { parallel } = request.config;
  const max_workers = parallel.enabled ? parallel.max_workers : 1;
  return { ...request, config: { ...request.config, parallel: { ...parallel, enabled: true, max_workers } } };
}

/** An id that a worktree or a running loop has stays theirs, since their records and branches go by it. */
function chooseLoopId({ loopId, workspace, listener }: RunRequest, primary: boolean): string {
  if (loopId === undefined) return newLoopId();
  if (!/^[a-z\d][\w-]{0,79}$/i.test(loopId)) {
    throw new RalphError(`"${oneLine(loopId, 80)}" cannot be a loop's id.`, {
      hint: "Give --loop-id at most 80 letters, digits and dashes.",
    });
  }
  const others = [...runningLoops(workspace.projectRoot), ...lanes.all(workspace)].map(({ id }) => id);
  if (primary && !others.includes(loopId) && !recordedState(workspace, loopId)) return loopId;
  const why = primary ? `${loopId} is another loop's id` : "a loop in a worktree needs an id of its own";
  warn((event) => listener(event, 0), `This run goes on under a new id, since ${why}.`);
  return newLoopId();
}

function openingOf(request: RunRequest, job: Job, primary: boolean): Opening {
  const { workspace } = request;
  const loopId = chooseLoopId(request, primary);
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
