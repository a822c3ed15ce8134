import type { Entry } from "@ralph/core/state/entries";
import { isOwned } from "@ralph/core/state/journal";
import { IN_PLACE, type LaneRecord as Lane, passedKeys, type Source, sourceKey, workOf } from "@ralph/core/state/lane";
import { checkpointsHolding, readyTasks } from "@ralph/core/task-list/select";
import type { Task } from "@ralph/core/task-list/task";

export type Choice =
  | { kind: "task"; entry: Entry; begunIn: Lane | null }
  /** Nothing is free, but another worker or loop may change that. */
  | { kind: "wait"; otherLoop: boolean }
  | { kind: "none" };

interface Chooser {
  source: Source;
  taskId?: string;
  /** Lanes that one of this process's workers is in. */
  busyLanes: ReadonlySet<string>;
  /** The keys of tasks to pass over. */
  skipped?: { has(key: string): boolean };
}

/** The other lanes that work through the same list. */
interface Neighbours {
  all: Lane[];
  /** A living worker is in them. */
  active: Lane[];
  /** Worktrees that were left with no merge pending, for anyone to take up. */
  abandoned: Lane[];
}

/**
 * The next task for a worker whose own lane is `own`. Work that was begun comes first. No task is given
 * while another lane holds it or a task of its group, nor past a checkpoint.
 */
export function chooseTask(
  chooser: Chooser,
  entries: readonly Entry[],
  allLanes: readonly Lane[],
  own: Lane | null,
): Choice {
  const neighbours = neighboursOf(chooser, allLanes, own);
  const wanted = wantedEntries(chooser, entries, neighbours, own).filter(
    ({ record }) => !chooser.skipped?.has(record.key),
  );
  const free = withoutTaken(wanted, entries, neighbours);

  const begunIn = [...(own ? [own] : []), ...(workOf(own) ? [] : neighbours.abandoned)];
  for (const lane of begunIn) {
    const entry = free.find(({ record }) => record.key === lane.holds);
    if (entry) return { kind: "task", entry, begunIn: lane };
  }
  const fresh = free.find(({ record }) => !neighbours.abandoned.some((lane) => lane.holds === record.key));
  if (fresh) return { kind: "task", entry: fresh, begunIn: null };

  const moving = neighbours.active.filter(isMoving);
  const anyOpen = entries.some(({ task }) => task.status === "open" && (chooser.taskId ?? task.id) === task.id);
  if (moving.length === 0 || !anyOpen) return { kind: "none" };
  return { kind: "wait", otherLoop: moving.some((lane) => !chooser.busyLanes.has(lane.id)) };
}

function neighboursOf({ source, busyLanes }: Chooser, allLanes: readonly Lane[], own: Lane | null): Neighbours {
  const all = allLanes.filter((lane) => lane.id !== own?.id && sourceKey(lane.source) === sourceKey(source));
  const active = all.filter((lane) => busyLanes.has(lane.id) || isOwned(lane));
  const abandoned = all.filter((lane) => !active.includes(lane) && lane.id !== IN_PLACE && !lane.worktree?.queue);
  return { all, active, abandoned };
}

/** The ready tasks that the run was asked for, in the order in which they are to be done. */
function wantedEntries({ taskId }: Chooser, entries: readonly Entry[], { all }: Neighbours, own: Lane | null): Entry[] {
  const inOwnWorktree = new Set(passedKeys(own));
  // A task is marked done a moment before its lane lets go, and only then can others build on its commit.
  const stillInHand = new Set(all.flatMap(({ state }) => ("attempt" in state ? state.work.key : [])));
  const asSeenHere = ({ task, record }: Entry): Task => {
    if (inOwnWorktree.has(record.key)) return { ...task, status: "done" };
    const { waits, stacks } = record.submission ?? {};
    if (waits && task.status === "open") return { ...task, status: stacks ? "done" : "blocked" };
    return task.status === "done" && stillInHand.has(record.key) ? { ...task, status: "blocked" } : task;
  };
  const entryOf = new Map(entries.map((entry) => [asSeenHere(entry), entry]));
  const ready = readyTasks([...entryOf.keys()]).flatMap((task) => entryOf.get(task) ?? []);
  if (taskId) return ready.filter(({ task }) => task.id === taskId && !task.checkpoint);
  const held = new Set([...checkpointsHolding([...entryOf.keys()]).keys()].map((task) => entryOf.get(task)));
  return ready.filter((entry) => !entry.task.checkpoint && !held.has(entry));
}

function withoutTaken(wanted: Entry[], entries: readonly Entry[], { all, active, abandoned }: Neighbours): Entry[] {
  const held = all.filter((lane) => !abandoned.includes(lane)).map((lane) => lane.holds);
  const taken = new Set([...held, ...all.flatMap(passedKeys)]);
  const inFlight = new Set(active.flatMap((lane) => [lane.holds, ...passedKeys(lane)]));
  const busyGroups = new Set(entries.filter(({ record }) => inFlight.has(record.key)).map(({ task }) => task.group));
  return wanted.filter(({ task, record }) => !taken.has(record.key) && !(task.group && busyGroups.has(task.group)));
}

/** It is at a task, or on the way to merging one. */
function isMoving({ holds, worktree }: Lane): boolean {
  if (holds !== null || worktree?.queue?.status === "queued") return true;
  return worktree?.queue === null && worktree.passed.length > 0;
}
