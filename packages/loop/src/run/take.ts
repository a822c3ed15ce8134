import type { Entry } from "@ralph/core/state/entries";
import { type Lane, lanes } from "@ralph/core/state/journal";
import { ownIdentity } from "@ralph/core/system/process-identity";
import { spentSoFar } from "../agent/spending.ts";
import { newTaskLane } from "../workplace/worktree/lane.ts";
import { type Choice, chooseTask } from "./choose.ts";
import { halt, isEnding, type Run } from "./run.ts";
import type { Crew } from "./worker-pool.ts";

export type Taken = Exclude<Choice, { kind: "task" }> | { kind: "task"; entry: Entry; lane: Lane };

/** Chooses a task within the run's limits and writes down that this process holds it, as one step among all processes. */
export function takeTask(run: Run, crew: Crew, own: Lane | null): Promise<Taken> {
  const { workspace, ledger, limits } = run;
  return ledger.exclusively((): Taken => {
    const all = lanes.all(workspace);
    const { entries, state, spent } = ledger.read();
    const choice = chooseTask(run, entries, all, own);
    if (choice.kind === "none") return choice;
    // A worker that only waits starts no call, and the iterations that it waits for may finish the list.
    const limit = choice.kind === "task" ? limits.reached(spentSoFar(run)) : limits.spendingLimit(spent);
    // An iteration that another worker has begun is given back if a usage limit cuts it short.
    if (limit?.reason === "max_iterations" && crew.atWork > 0 && !isEnding(run))
      return { kind: "wait", otherLoop: false };
    halt(run, limit);
    if (isEnding(run)) return { kind: "none" };
    if (choice.kind === "wait") return choice;

    const lane = choice.lane ?? own ?? newTaskLane(run, choice.entry.task, all);
    lane.owner = ownIdentity();
    lane.source = run.source;
    lane.holds = choice.entry.record.key;
    lane.iteration = Math.max(state.iteration, lane.iteration, ...all.map((other) => other.iteration)) + 1;
    lanes.put(workspace, lane);
    run.busyLanes.add(lane.id);
    limits.iterations++;
    crew.atWork++;
    return { ...choice, lane };
  });
}
