import { randomBytes } from "node:crypto";
import { existsSync } from "node:fs";
import { join, resolve } from "node:path";
import type { Entry } from "@ralph/core/state/entries";
import { lanes } from "@ralph/core/state/journal";
import type { LaneRecord } from "@ralph/core/state/lane";
import { safeName } from "../git/refs.ts";
import type { Lane } from "../journal/lane.ts";
import { WorktreeLane } from "../journal/worktree-lane.ts";
import { type Choice, chooseTask } from "./choose.ts";
import type { Run, Scope } from "./run.ts";
import type { WorkerPool } from "./worker-pool.ts";

/** How the ids of a fleet's lanes begin. Merge commits name them, which tells the fleet's work from the user's. */
export const FLEET_LANES = "fleet-";

/** `lane` is null where the task goes into the worker's own. */
export type Taken = Exclude<Choice, { kind: "task" }> | { kind: "task"; entry: Entry; lane: WorktreeLane | null };

type Taker = Pick<
  Run,
  | "workspace"
  | "config"
  | "source"
  | "ledger"
  | "lifetime"
  | "limits"
  | "skipped"
  | "budget"
  | "busyLanes"
  | "spares"
  | "remote"
  | "fleet"
>;

/** Whether a task is free, or may become so through another worker. */
export function hasWork(run: Taker, { taskId, own }: { taskId?: string; own?: Lane } = {}): boolean {
  const { workspace, source, ledger, busyLanes, skipped } = run;
  const chooser = { source, taskId, busyLanes, skipped };
  return chooseTask(chooser, ledger.read().entries, lanes.all(workspace), own?.record ?? null).kind !== "none";
}

/** Chooses a task within the run's limits and writes down that this process holds it, as one step among all processes. */
export function takeTask(run: Taker, scope: Scope, workers: WorkerPool, own: Lane | null): Promise<Taken> {
  const { workspace, source, ledger, lifetime, limits, budget, busyLanes, skipped } = run;
  return ledger.exclusively((): Taken => {
    const all = lanes.all(workspace);
    const { entries, state, spent } = ledger.read();
    const choice = chooseTask({ source, taskId: scope.taskId, busyLanes, skipped }, entries, all, own?.record ?? null);
    if (choice.kind === "none") return choice;
    // A worker that only waits starts no call, and the iterations that it waits for may finish the list.
    const starts = choice.kind === "task";
    const limit =
      budget.reached(starts ? budget.spent() : spent) ?? lifetime.timeLimit() ?? (starts ? limits.reached() : null);
    // An iteration that another worker has begun is given back if a usage limit cuts it short.
    if (limit?.reason === "max_iterations" && workers.atWork > 0 && !lifetime.isEnding())
      return { kind: "wait", otherLoop: false };
    lifetime.end(limit);
    if (lifetime.isEnding()) return { kind: "none" };
    if (choice.kind === "wait") return choice;

    const { entry, begunIn } = choice;
    const abandoned = begunIn && begunIn.id !== own?.id ? new WorktreeLane(workspace, begunIn) : null;
    const lane = abandoned ?? own ?? newTaskLane(run, run.remote?.targetFor(entry) ?? scope.branch, entry.task.id, all);
    const lastIteration = Math.max(state.iteration, lane.record.iteration, ...all.map((other) => other.iteration));
    lane.take(source, entry.record.key, lastIteration + 1);
    if (lane !== own && lane instanceof WorktreeLane && !run.fleet) run.spares.lend(lane);
    busyLanes.add(lane.id);
    limits.iterations++;
    workers.atWork++;
    return { kind: "task", entry, lane: lane !== own && lane instanceof WorktreeLane ? lane : null };
  });
}

/** Its folder is named after the task, unless that name is in use. It may yet get a spare one instead. */
function newTaskLane(
  { workspace, config, source, fleet }: Taker,
  target: string,
  taskId: string,
  others: LaneRecord[],
): Lane {
  const name = safeName(taskId);
  const id = `${fleet ? FLEET_LANES : "task-"}${name.replace(/^task-(?=.)/i, "")}-${randomBytes(3).toString("hex")}`;
  const folder = resolve(workspace.root, config.parallel.worktree_root);
  const wanted = join(folder, name);
  const inUse = existsSync(wanted) || others.some(({ dir }) => dir.toLowerCase() === wanted.toLowerCase());
  const dir = inUse ? join(folder, id) : wanted;
  return WorktreeLane.create(workspace, { id, dir, source, target, prompt: null });
}
