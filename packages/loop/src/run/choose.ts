import type { Entry } from "@ralph/core/state/entries";
import { IN_PLACE, isOwned, type Lane, sourceKey } from "@ralph/core/state/journal";
import { readyTasks } from "@ralph/core/task-list/select";
import type { Run } from "./run.ts";

export type Choice =
  /** `lane` is where the task was begun, if it was. */
  | { kind: "task"; entry: Entry; lane: Lane | null }
  /** Nothing is free, but another worker or loop may change that. */
  | { kind: "wait"; otherLoop: boolean }
  | { kind: "none" };

type Chooser = Pick<Run, "source" | "taskId" | "busyLanes">;

const passedKeys = (lane: Lane): string[] => (lane.worktree?.passed ?? []).map(({ key }) => key);

/**
 * The next task for a worker whose own lane is `own`. Work that was begun comes first. No task is given
 * while another lane holds it or a task of its group, nor past a checkpoint.
 */
export function chooseTask(
  run: Chooser,
  entries: readonly Entry[],
  allLanes: readonly Lane[],
  own: Lane | null,
): Choice {
  const others = allLanes.filter((lane) => lane.id !== own?.id && sourceKey(lane.source) === sourceKey(run.source));
  const active = others.filter((lane) => run.busyLanes.has(lane.id) || isOwned(lane));
  const adoptable = others.filter((lane) => !active.includes(lane) && lane.id !== IN_PLACE && !lane.worktree?.merge);
  const taken = new Set([
    ...others.filter((lane) => !adoptable.includes(lane)).map((lane) => lane.holds),
    ...[...others, ...(own ? [own] : [])].flatMap(passedKeys),
  ]);
  const inFlight = new Set(active.flatMap((lane) => [lane.holds, ...passedKeys(lane)]));
  const busyGroups = new Set(entries.flatMap(({ task, record }) => (inFlight.has(record.key) && task.group) || []));

  // Tasks that wait in the worker's own worktree are done as far as its next task is concerned.
  const builtOn = new Set(own ? passedKeys(own) : []);
  const entryOf = new Map(
    entries.map((entry) => [
      builtOn.has(entry.record.key) ? { ...entry.task, status: "done" as const } : entry.task,
      entry,
    ]),
  );
  const ready = readyTasks([...entryOf.keys()]).flatMap((task) => entryOf.get(task) ?? []);
  const checkpointAt = ready.findIndex(({ task }) => task.checkpoint);
  const wanted = run.taskId
    ? ready.filter(({ task }) => task.id === run.taskId && !task.checkpoint)
    : ready.slice(0, checkpointAt < 0 ? undefined : checkpointAt);
  const free = wanted.filter(
    ({ task, record }) => !taken.has(record.key) && !(task.group && busyGroups.has(task.group)),
  );

  const begun = own?.work ? [own] : [...(own ? [own] : []), ...adoptable];
  for (const lane of begun) {
    const entry = free.find(({ record }) => record.key === lane.holds);
    if (entry) return { kind: "task", entry, lane };
  }
  const entry = free.find(({ record }) => !adoptable.some((lane) => lane.holds === record.key));
  if (entry) return { kind: "task", entry, lane: null };

  const moving = active.filter(
    (lane) =>
      lane.holds !== null ||
      lane.worktree?.merge === "queued" ||
      (!lane.worktree?.merge && passedKeys(lane).length > 0),
  );
  const inScope = entries.some(({ task }) => task.status === "open" && (run.taskId ?? task.id) === task.id);
  return moving.length > 0 && inScope
    ? { kind: "wait", otherLoop: moving.some((lane) => !run.busyLanes.has(lane.id)) }
    : { kind: "none" };
}
