// A person's changes to the task list. Each is one step, and safe beside a running loop.

import { existsSync } from "node:fs";
import { resolve } from "node:path";
import type { Config } from "../config/schema.ts";
import { RalphError } from "../errors.ts";
import { refuseBesideForeignLoop } from "../loops/registry.ts";
import { ensureRalphGitignore } from "../scaffold/gitignore.ts";
import { EMPTY_LISTS } from "../scaffold/starter-files.ts";
import { type Entry, requireEntry } from "../state/entries.ts";
import { isOwned, lanesOf, listIsGuarded } from "../state/journal.ts";
import { passedKeys, sourceKey, workOf } from "../state/lane.ts";
import type { Ledger, LedgerDraft } from "../state/ledger.ts";
import { markDone } from "../state/outcomes.ts";
import { appendProgress } from "../state/progress-log.ts";
import { proofOf } from "../state/proof.ts";
import { keepCopy } from "../state/saved-copy.ts";
import { writeAtomic } from "../system/atomic-write.ts";
import { isSameChoice } from "../task-list/choice.ts";
import { addTask, removeTask, requireTitle, updateTask } from "../task-list/edit.ts";
import { readTaskList } from "../task-list/locate.ts";
import { formatOf } from "../task-list/problems.ts";
import type { NewTask, Task, TaskList } from "../task-list/task.ts";
import { agentRole } from "./caller.ts";
import { type ListRequest, openList } from "./open-list.ts";

interface Edited {
  /** As it was before. */
  task: Task;
  /** A warning, where the task leaves work behind. */
  leftover: string | null;
}

/** Adds a task at the end of the list, and starts the project's list where it has none. */
export async function appendTask(request: ListRequest, given: NewTask): Promise<{ task: Task; file: string }> {
  const task = tidied(given);
  requireTitle(task.title);
  const ledger = openList(request, { forNewTasks: true });
  if (!request.listFile) await startList(ledger);
  const role = agentRole(request);
  const added = role === "plan" ? addToDraft(ledger, task) : addToList(ledger, task, { byAgent: role !== null });
  return { task: await added, file: sourceKey(ledger.source) };
}

/** Without the blank entries of its lists, or spaces around the others. */
function tidied<Parts extends Partial<NewTask>>(parts: Parts): Parts {
  const tidy = (texts?: string[]): string[] | undefined => texts?.map((text) => text.trim()).filter(Boolean);
  return { ...parts, criteria: tidy(parts.criteria), verify: tidy(parts.verify), dependsOn: tidy(parts.dependsOn) };
}

/** Starts an empty list where there is none. One that vanished under a running loop is the loop's to restore. */
async function startList(ledger: Ledger): Promise<void> {
  const { workspace, source } = ledger;
  const file = sourceKey(source);
  const path = resolve(workspace.root, file);
  if (existsSync(path)) return;
  await ledger.exclusively(() => {
    if (!existsSync(path) && !listIsGuarded(workspace, source)) writeAtomic(path, EMPTY_LISTS[formatOf(file)]);
  });
}

const lastOf = (list: TaskList | null): Task => list?.tasks.at(-1) as Task;

function addToList(ledger: Ledger, task: NewTask, { byAgent }: { byAgent: boolean }): Promise<Task> {
  return changeList(ledger, (draft) => {
    const needed = (task.dependsOn ?? []).map((id) => requireEntry(draft.entries, id).task);
    draft.editList((list, idOf) => {
      const next = addTask(list, { ...task, dependsOn: needed.map(idOf) }).list;
      // Judged as it reads in the list, where a criterion can name a model too.
      if (!byAgent || isSameChoice(lastOf(next), {})) return next;
      throw new RalphError("People choose a task's Model and Agent, and this is an agent of the project's loop.", {
        hint: "Add the task without them.",
      });
    });
    return lastOf(draft.list);
  });
}

/** What a planning agent adds is part of its draft, and stands or falls with that. */
function addToDraft(ledger: Ledger, task: NewTask): Promise<Task> {
  const { root } = ledger.workspace;
  return ledger.exclusively(() => {
    const { list } = addTask(readTaskList(root, sourceKey(ledger.source), ledger.read().list ?? undefined), task);
    writeAtomic(resolve(root, list.file), list.text);
    return lastOf(list);
  });
}

/** Marks a task as done with no check behind it. One that is done already stays as it is. */
export function finishByHand(
  ledger: Ledger,
  config: Config,
  id: string,
  note?: string,
): Promise<Edited & { verified: boolean; isFlagged?: boolean }> {
  return changeList(ledger, (draft) => {
    const entry = requireEntry(draft.entries, id);
    const { task, record } = entry;
    const isDone = task.status === "done";
    const leftover = isDone ? null : requireAtRest(ledger, entry);
    if (note) appendProgress({ workspace: ledger.workspace, config }, task, "done, and the user says", note);
    const isFlagged = isDone && Boolean(record.proof?.flags.length);
    if (isFlagged) record.reviewed_at = new Date().toISOString();
    if (isDone) return { task, verified: record.verified === true, isFlagged, leftover };
    markDone(draft, record.key, { proof: proofOf({ verified: false }), commit: null });
    return { task, verified: false, leftover };
  });
}

/** Replaces the given parts of a task. It holds at once, also for a claim that is being made. Gives the task as it is now. */
export function editInList(ledger: Ledger, id: string, parts: Partial<NewTask>): Promise<Task> {
  const changes = tidied(parts);
  return changeList(ledger, (draft) => {
    const { task, record } = requireEntry(draft.entries, id);
    const needed = changes.dependsOn?.map((other) => requireEntry(draft.entries, other).task);
    // The record must find its task again, however much the title changes.
    record.title = changes.title ?? record.title;
    record.edited_at = new Date().toISOString();
    if (changes.verify) record.added_verify = undefined;
    draft.editList((list, idOf) => updateTask(list, idOf(task), { ...changes, dependsOn: needed?.map(idOf) }));
    return requireEntry(draft.entries, task.id).task;
  });
}

/** `copy` is where the list as it was is kept. */
export function removeFromList(ledger: Ledger, id: string): Promise<Edited & { copy: string }> {
  return changeList(ledger, (draft) => {
    const entry = requireEntry(draft.entries, id);
    const leftover = requireAtRest(ledger, entry);
    const before = draft.list?.text ?? "";
    // Left in, its record could pass to another task of the same title.
    draft.entries = draft.entries.filter((other) => other !== entry);
    draft.editList((list, idOf) => removeTask(list, idOf(entry.task)));
    return { task: entry.task, copy: keepCopy(ledger.workspace, sourceKey(ledger.source), before), leftover };
  });
}

async function changeList<T>(ledger: Ledger, change: (draft: LedgerDraft) => T): Promise<T> {
  refuseBesideForeignLoop(ledger.workspace.projectRoot);
  const result = await ledger.update(change);
  ensureRalphGitignore(ledger.workspace.root);
  return result;
}

/** Refuses a task that a loop has in hand. Gives a warning where the task leaves work behind. */
function requireAtRest({ workspace, source }: Ledger, { task, record }: Entry): string | null {
  const lane = lanesOf(workspace, source).find((each) => [each.holds, ...passedKeys(each)].includes(record.key));
  if (!lane) return null;
  if (isOwned(lane) && !passedKeys(lane).includes(record.key)) {
    throw new RalphError(`A loop is working on task ${task.id} right now.`, {
      hint: "Wait for the iteration to end, or stop the loop first: ralph loops stop",
    });
  }
  if (lane.worktree) return `Its work is still in ${lane.id}. To drop that: ralph loops discard ${lane.id}`;
  return workOf(lane)?.lastChanges.length
    ? "Its unfinished work is still in the tree. Commit or undo it, or it passes to the next task."
    : null;
}
