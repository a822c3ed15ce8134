import { join } from "node:path";
import { gateCommands } from "@ralph/core/config/gates";
import { RalphError } from "@ralph/core/errors";
import { registerProject } from "@ralph/core/projects";
import { markOpen } from "@ralph/core/state/outcomes";
import { NOTHING_SPENT } from "@ralph/core/state/schema";
import { messageOf } from "@ralph/core/system/errno";
import { suggestFor } from "@ralph/core/task-list/suggest";
import { warn } from "../events.ts";
import { writtenByGates } from "../git/gate-writes.ts";
import { LOOP_WORKTREES } from "../git/own-files.ts";
import { requireCleanTree, requireRoomForBranches } from "../git/preflight.ts";
import { differingPaths, readStatus, untrackedIn } from "../git/status.ts";
import { Lane } from "../journal/lane.ts";
import { WorktreeLane } from "../journal/worktree-lane.ts";
import { requireWorkable } from "../tasks/entries.ts";
import { handMadeIgnoredFiles, noFilesOutsideGit } from "../workplace/users-files.ts";
import { catchUp } from "../workplace/work.ts";
import { type ActiveLane, openInPlace, openWorktree } from "./open-lane.ts";
import { recoverProject } from "./recover-project.ts";
import type { RunRequest } from "./request.ts";
import type { Run, Scope } from "./run.ts";
import { requireTaskAgents } from "./task-agents.ts";

/** Gets a run to where its first gate can start, and gives the lane that it is based in. Throws to refuse. */
export async function startRun(
  run: Run,
  request: RunRequest,
  placement: Scope["placement"],
): Promise<{ scope: Scope; base: ActiveLane }> {
  const { workspace, config, ledger } = run;
  const { home, taskId, fresh, pr, fleet } = request;
  await register(run, home);
  const [first] = ledger.read().entries;
  // The same prompt again is a new job, unless a crash kept the last run from saying that it was done.
  if (run.source.kind === "prompt" && first?.record.completed && !run.crashed) {
    await ledger.update((draft) => {
      markOpen(draft, first.record.key);
      Object.assign(first.record, { cost_usd: null, seconds: 0, models: undefined });
    });
  }
  if (!pr) refuseRepairs(run);
  const scope = { placement, taskId, branch: await recoverProject(run) };
  if (taskId) requireWorkable(ledger.read().entries, taskId);
  // A fleet's agents need be installed only on its workers.
  requireTaskAgents({ ...request, lenient: Boolean(fleet) }, ledger.read().list, taskId);
  if (placement !== "in-place") await requireRoomForBranches(workspace.root);
  const base = run.primary
    ? await startInCheckout(run, scope)
    : await ledger.exclusively(() => startInWorktree(run, scope));
  run.busyLanes.add(base.place.lane.id);

  await ledger.update((draft) => {
    const { state } = draft;
    if (fresh) draft.spent = NOTHING_SPENT;
    state.gates_passed_once = state.gates_passed_once.filter(
      (gate) => !run.primary || gateCommands(config).includes(gate),
    );
    const started = new Date().toISOString();
    const cutOff = run.crashed && !state.last_run?.ended ? state.last_run : undefined;
    state.last_run = {
      loop_id: run.loop.id,
      started,
      unchecked_since: cutOff?.unchecked_since ?? cutOff?.started ?? started,
      notes: cutOff?.notes,
      pr,
      fleet: fleet?.address,
    };
  });
  return { scope, base };
}

/** Such a task's work is only on its pull request's branch. */
function refuseRepairs({ ledger, config }: Run): void {
  const task = ledger
    .read()
    .entries.find((entry) => entry.task.status === "open" && entry.record.submission?.feedback)?.task;
  if (!task) return;
  const run = suggestFor(ledger, config)("run").replace(/ --pr\b/, "");
  throw new RalphError(`Task ${task.id} has a pull request that is being repaired.`, {
    hint: `Go on with: ${run} --pr`,
  });
}

async function register({ workspace, config, loop: { emit } }: Run, home: string): Promise<void> {
  try {
    const { problems } = await registerProject(home, workspace.projectRoot, { name: config.core.project_name });
    for (const { message } of problems) warn(emit, message);
  } catch (error) {
    warn(emit, `This project will be missing from the --global views: ${messageOf(error)}`);
  }
}

async function startInCheckout(run: Run, { placement }: Scope): Promise<ActiveLane> {
  const lane = Lane.inPlace(run.workspace, run.source);
  lane.switchTo(run.source);
  const usersFiles = noFilesOutsideGit();
  const base = openInPlace(run, { lane, usersFiles });
  const { checkout } = base.place;
  const { work } = lane;
  if (!work && placement !== "in-place") return base;
  const status = await readStatus(lane.dir);
  if (work) await catchUp(checkout, work, status);
  // Between runs, a new wording is the user's.
  if (work && !run.crashed) work.asked = null;
  const unfinished = work?.lastChanges ?? [];
  if (run.config.git.auto_commit) {
    const dirtyBefore = work ? await differingPaths(lane.dir, work.baseline.head, work.baseline.content) : [];
    // Where the agent has pushed one of these, the index holds its removal until the task's commit.
    const usersOwn = Object.keys(work?.baseline.untracked ?? {});
    const expected = [...unfinished, ...dirtyBefore, ...usersOwn, ...writtenByGates(base.place, status)];
    requireCleanTree(status, checkout.own, expected);
  }
  for (const path of untrackedIn(status)) if (!unfinished.includes(path)) usersFiles.untracked.add(path);
  for (const path of handMadeIgnoredFiles(checkout, work?.baseline.ignored ?? status.ignored))
    usersFiles.ignored.add(path);
  return base;
}

function startInWorktree(run: Run, { branch }: Scope): ActiveLane {
  const { workspace, source, loop, prompts } = run;
  const dir = join(workspace.root, LOOP_WORKTREES, loop.id);
  const lane = WorktreeLane.create(workspace, { id: loop.id, dir, source, target: branch, prompt: prompts.prompt });
  lane.occupy();
  return openWorktree(run, lane);
}
