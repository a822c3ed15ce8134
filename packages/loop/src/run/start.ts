import { join } from "node:path";
import { registerProject } from "@ralph/core/projects";
import { lanes, sourceKey } from "@ralph/core/state/journal";
import { markOpen } from "@ralph/core/state/outcomes";
import { NOTHING_SPENT } from "@ralph/core/state/schema";
import { messageOf } from "@ralph/core/system/errno";
import { withMergeLock } from "../delivery/queue.ts";
import { warn } from "../events.ts";
import { untrackedIn } from "../git/checkout.ts";
import { writtenByGates } from "../git/gate-writes.ts";
import { LOOP_WORKTREES } from "../git/own-files.ts";
import { requireCleanTree, requireCommittable, requireRoomForBranches, requireWorkable } from "../git/preflight.ts";
import { differingPaths, readStatus } from "../git/status.ts";
import { releaseTask } from "../iteration/block.ts";
import { recoverLane } from "../iteration/recover.ts";
import { catchUp } from "../iteration/work.ts";
import { mayTouchHome } from "../journal/checkout-lock.ts";
import { newLane } from "../workplace/worktree/lane.ts";
import { sortOutWorktrees } from "../workplace/worktree/sort-out.ts";
import type { Run, Site } from "./run.ts";
import { inPlaceLane, openSite } from "./site.ts";

/** Fixes what earlier runs left in the checkout and its worktrees, and learns the branch that work goes to. */
export async function recoverProject(run: Run): Promise<void> {
  const { workspace } = run;
  if (run.primary) {
    const site = openSite(run, inPlaceLane(run));
    await recoverLane(site);
    if (!site.lane.work) releaseTask(site);
  }
  // Taking the lock also waits for a merge that began before this run had the checkout.
  if (mayTouchHome(run)) {
    await withMergeLock(run, async () => {
      if (mayTouchHome(run)) await sortOutWorktrees(run);
    });
  }
  // An agent in a busy checkout may be on any branch just now.
  const busyBranch = run.primary ? undefined : inPlaceLane(run).work?.baseline.branch;
  run.branch = busyBranch ?? (await requireCommittable(workspace.root, await readStatus(workspace.root)));
}

/** Gets a run to where its first gate can start, and gives the site that it is based in. Throws to refuse. */
export async function startRun(run: Run): Promise<Site> {
  const { config, ledger } = run;
  await register(run);
  const [first] = ledger.read().entries;
  // The same prompt again is a new job, unless a crash kept the last run from saying that it was done.
  if (run.source.kind === "prompt" && first?.record.completed && !run.crashed) {
    await ledger.update((draft) => {
      markOpen(draft, first.record.key);
      Object.assign(first.record, { cost_usd: null, seconds: 0 });
    });
  }
  await recoverProject(run);
  if (run.taskId) requireWorkable(ledger.read().entries, run.taskId);
  if (run.placement !== "in-place") await requireRoomForBranches(run.workspace.root);
  const site = run.primary ? await startInCheckout(run) : startInWorktree(run);

  await ledger.update((draft) => {
    const { state } = draft;
    if (run.fresh) draft.spent = NOTHING_SPENT;
    state.edited_settings = [];
    state.gates_passed_once = state.gates_passed_once.filter(
      (gate) => !run.primary || config.gates.commands.includes(gate),
    );
    state.last_run = { loop_id: run.loopId, started: new Date().toISOString() };
  });
  return site;
}

async function register({ home, workspace, config, emit }: Run): Promise<void> {
  try {
    const { problems } = await registerProject(home, workspace.projectRoot, { name: config.core.project_name });
    for (const { message } of problems) warn(emit, message);
  } catch (error) {
    warn(emit, `This project will be missing from the --global views: ${messageOf(error)}`);
  }
}

async function startInCheckout(run: Run): Promise<Site> {
  const lane = inPlaceLane(run);
  // The lane may be left from another list or prompt. Its unfinished work passes to this run's first task.
  if (sourceKey(lane.source) !== sourceKey(run.source)) Object.assign(lane, { source: run.source, holds: null });
  if (lane.work && lane.holds === null) lane.work.key = "";
  const site = openSite(run, lane);
  const status = await readStatus(lane.dir);
  const { work } = lane;
  if (!work && run.placement !== "in-place") return site;
  if (work) await catchUp(site, work, status);
  // Between runs, a new wording is the user's.
  if (work && !run.crashed) work.asked = null;
  const unfinished = work?.lastChanges ?? [];
  if (run.config.git.auto_commit) {
    const dirtyBefore = work ? await differingPaths(lane.dir, work.baseline.head, work.baseline.content) : [];
    // Where the agent has pushed one of these, the index holds its removal until the task's commit.
    const usersOwn = Object.keys(work?.baseline.untracked ?? {});
    const expected = [...unfinished, ...dirtyBefore, ...usersOwn, ...writtenByGates(site, status)];
    requireCleanTree(status, site.checkout.own, expected);
  }
  run.usersFiles = new Set(untrackedIn(status).filter((path) => !unfinished.includes(path)));
  return site;
}

function startInWorktree(run: Run): Site {
  const lane = newLane(run, run.loopId, join(run.workspace.root, LOOP_WORKTREES, run.loopId), true);
  run.busyLanes.add(lane.id);
  lanes.put(run.workspace, lane);
  return openSite(run, lane);
}
