import { RalphError } from "@ralph/core/errors";
import { matchByPlace, matchTasks } from "@ralph/core/state/match-tasks";
import { orRalphError } from "@ralph/core/system/problems";
import { oneLine } from "@ralph/core/system/text";
import { CHOICE_PARTS, isSameChoice } from "@ralph/core/task-list/choice";
import { dialectOf, sourceOf } from "@ralph/core/task-list/dialects/index";
import { addTask, setDependencies, setTaskStatus } from "@ralph/core/task-list/edit";
import { parseTaskList } from "@ralph/core/task-list/parse";
import { needsNoWork } from "@ralph/core/task-list/select";
import type { NewTask, Task, TaskList } from "@ralph/core/task-list/task";
import { describe, describeEdits, quoteTitles } from "./edits-in-words.ts";

export interface ListVerdict {
  /** The edits that stand. No new tick is in it, since a tick is only a claim. */
  list: TaskList;
  /** What became of each id of the old list. */
  moved: Map<string, Task>;
  added: Task[];
  /** How the agent marked its own task. */
  ownMark: Task["status"];
  /** Other tasks that were ticked. */
  ticked: Task[];
  /** In words: the edits that stand, and those that were undone. */
  kept: string[];
  undone: string[];
}

/**
 * Decides which edits to the list stand. `text` is null where the file is gone; `own` is the agent's
 * task. `keepsMark` picks the done or blocked tasks whose reopening cannot have been meant.
 */
export function judgeListEdits(
  good: TaskList,
  text: string | null,
  own: Task | null,
  keepsMark: (task: Task) => boolean = () => false,
): ListVerdict {
  const same = new Map(good.tasks.map((task) => [task.id, task]));
  const unchanged = { list: good, moved: same, added: [], ownMark: "open" as const, ticked: [], kept: [], undone: [] };
  if (text === good.text) return unchanged;
  const edited = read(good, text);
  if (typeof edited === "string") return { ...unchanged, undone: [edited] };

  // The tracker alone says what its tasks are, and the file may be an older copy.
  if (good.dialect === "tracker") {
    const mark = edited.tasks.find(({ id }) => id === own?.id)?.status;
    return { ...unchanged, ownMark: mark === "done" || mark === "blocked" ? mark : "open" };
  }

  const pairs = matchTasks(good.tasks, edited.tasks, good.format);
  const unfinished = good.tasks.filter((task) => !needsNoWork(task));
  preferUnfinished(unfinished, pairs);
  if (good.format === "markdown" && pairs.size < good.tasks.length) {
    // A done task that is gone was pruned; whatever stands in its place is new.
    const remaining = good.tasks.filter((task) => task.status !== "done" || pairs.has(task));
    matchByPlace(remaining, edited.tasks, pairs);
  }
  const known = new Set(pairs.values());
  const added = edited.tasks.filter((task) => !known.has(task));
  const ownNow = own && pairs.get(own);
  const ownMark = ownNow?.status === "open" && ownNow.claim === "made" ? "done" : (ownNow?.status ?? "open");
  const breach = findBreach(unfinished, pairs, added) ?? findNewChoice(pairs, added, own);
  if (breach) {
    const bare = added.map((task) => ({ ...task, dependsOn: [], model: undefined, agent: undefined }));
    const list = bare.reduce(withTaskIfPossible, good);
    const moved = new Map(good.tasks.map((task, index) => [task.id, list.tasks[index] ?? task]));
    return { list, moved, added, ownMark, ticked: [], kept: describe("added", added), undone: [breach] };
  }

  let list = keepDependencies(good, edited, pairs);
  const oldOf = new Map([...pairs].map(([old, task]) => [task, old]));
  const tickedIds: string[] = [];
  const unmarked: Task[] = [];
  for (const task of edited.tasks) {
    const old = oldOf.get(task);
    const newlyDone = task.status === "done" && old?.status !== "done";
    if (newlyDone && old !== own) tickedIds.push(task.id);
    const lostMark =
      old !== undefined &&
      (old.status === "done" || old.status === "blocked") &&
      task.status === "open" &&
      keepsMark(old);
    if (lostMark) unmarked.push(task);
    if (newlyDone || lostMark || (old === own && task.status !== "open")) {
      list = setTaskStatus(list, task.id, old?.status ?? "open", old?.blockedReason ?? undefined);
    }
  }
  const byId = new Map(list.tasks.map((task) => [task.id, task]));
  const moved = new Map([...pairs].map(([old, task]) => [old.id, byId.get(task.id) ?? task]));
  const wentBack = `it had gone back to an older version (${quoteTitles(unmarked)}; ralph unblock reopens a task)`;
  const undone = unmarked.length > 0 ? [wentBack] : [];
  const ticked = tickedIds.flatMap((id) => byId.get(id) ?? []);
  return { list, moved, added, ownMark, ticked, kept: describeEdits(good, moved, added), undone };
}

/** Where one of two tasks with the same title is gone and the other is not ticked, the done one was pruned. */
function preferUnfinished(unfinished: readonly Task[], pairs: Map<Task, Task>): void {
  for (const task of unfinished.filter((candidate) => !pairs.has(candidate))) {
    const twin = [...pairs].find(
      ([old, now]) => old.title === task.title && old.status === "done" && now.status !== "done",
    );
    if (!twin) continue;
    pairs.delete(twin[0]);
    pairs.set(task, twin[1]);
  }
}

/** The edited list, or why it cannot be one. */
function read(good: TaskList, text: string | null): TaskList | string {
  if (text === null) return "the file was deleted";
  const list = orRalphError(() => parseTaskList(good.file, text, good));
  if (list instanceof RalphError) return `it could not be read (${oneLine(list.message)})`;
  if (list.tasks.length === 0) return "no task was left in it";
  // The next run would take it for that, and find other tasks in it.
  const [was, is] = [good, list].map((each) => dialectOf(sourceOf(each)));
  return was === is || is === good.dialect ? list : `it would be read as another kind of plan (${is})`;
}

/** Not every dialect takes new tasks from Ralph. */
export function withTaskIfPossible(list: TaskList, task: NewTask): TaskList {
  const added = orRalphError(() => addTask(list, task));
  return added instanceof RalphError ? list : added.list;
}

function findBreach(unfinished: Task[], pairs: ReadonlyMap<Task, Task>, added: Task[]): string | null {
  const removed = unfinished.filter((task) => !pairs.has(task));
  if (removed.length > added.length) return `open tasks were removed (${quoteTitles(removed)})`;
  const shelved = unfinished.filter((task) => pairs.get(task)?.status === "deferred");
  if (shelved.length > 0) return `open tasks were put aside (${quoteTitles(shelved)})`;
  // Only splitting may bring a new Verify line, or hand an old one to one of the new tasks.
  const handedOn = new Set(added.flatMap((task) => task.verify));
  const weakened = unfinished.filter((old) => {
    const now = pairs.get(old);
    const split = added.length > 0 && now?.title !== old.title;
    const lost = old.verify.some((command) => !now?.verify.includes(command) && !(split && handedOn.has(command)));
    const planted = (!split || now?.status === "done") && now?.verify.some((command) => !old.verify.includes(command));
    return lost || planted;
  });
  if (weakened.length > 0) return `Verify lines were changed (${quoteTitles(weakened)})`;
  const dropped = unfinished.filter((old) => old.checkpoint && !pairs.get(old)?.checkpoint);
  return dropped.length > 0 ? `a checkpoint was taken out (${quoteTitles(dropped)})` : null;
}

/** People choose who does a task. Only the parts of a task that is split may keep its choice, or drop it. */
function findNewChoice(pairs: ReadonlyMap<Task, Task>, added: Task[], own: Task | null): string | null {
  const goesBeyond = (task: Task, source: Task | null): boolean =>
    CHOICE_PARTS.some((part) => task[part] !== undefined && task[part] !== source?.[part]);
  const changed = [...pairs].flatMap(([old, now]) => {
    const split = added.length > 0 && now.title !== old.title;
    return (split ? goesBeyond(now, old) : !isSameChoice(now, old)) ? now : [];
  });
  const tasks = [...changed, ...added.filter((task) => goesBeyond(task, own))];
  if (tasks.length === 0) return null;
  return `a Model or Agent was changed (${quoteTitles(tasks)}; during a run, ralph task edit does that)`;
}

/** Markdown's ids are positions, so a line inserted above would silently point `Depends on:` at another task. */
function keepDependencies(good: TaskList, edited: TaskList, pairs: ReadonlyMap<Task, Task>): TaskList {
  if (
    good.format !== "markdown" ||
    good.dialect === "headings" ||
    [...pairs].every(([old, task]) => old.id === task.id)
  )
    return edited;
  const newIds = new Map([...pairs].map(([old, task]) => [old.id, task.id]));
  let list = edited;
  for (const [old, task] of pairs) {
    const followed = old.dependsOn.flatMap((id) => newIds.get(id) ?? []);
    if (String(old.dependsOn) !== String(task.dependsOn) || String(followed) === String(task.dependsOn)) continue;
    const corrected = orRalphError(() => setDependencies(list, task.id, followed));
    if (!(corrected instanceof RalphError)) list = corrected;
  }
  return list;
}
