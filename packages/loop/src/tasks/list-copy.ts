import { resolve } from "node:path";
import { sourceKey } from "@ralph/core/state/lane";
import type { Ledger, LedgerDraft } from "@ralph/core/state/ledger";
import { keepCopy } from "@ralph/core/state/saved-copy";
import { orRalphError } from "@ralph/core/system/problems";
import { setTaskStatus } from "@ralph/core/task-list/edit";
import { readListText, writeListText } from "@ralph/core/task-list/folder-text";
import type { Task, TaskList } from "@ralph/core/task-list/task";
import { type Emit, warn } from "../events.ts";
import { notingAddedVerify } from "./added-verify.ts";
import { quoteTitles } from "./edits-in-words.ts";
import { judgeListEdits, type ListVerdict, withTaskIfPossible } from "./list-edits.ts";
import { type Marks, reportEdits } from "./list-guard.ts";

interface ListCopy {
  /** As it was handed out. */
  original: TaskList;
  /** Null where the file was deleted. */
  edited: string | null;
  /** The task that an agent has just worked on. */
  task: Task | null;
}

/** Judges a worktree's copy of the list as the checkout's own is judged, and takes over the edits that stand. */
export async function carryListHome(
  { ledger, emit }: { ledger: Ledger; emit: Emit },
  { original, edited, task }: ListCopy,
): Promise<{ marks: Marks; accepted: string }> {
  const file = sourceKey(ledger.source);
  const own = original.tasks.find(({ id }) => id === task?.id) ?? null;
  // A worktree's git may hold an older list, so a mark that is missing there reopens nothing.
  const verdict = judgeListEdits(original, edited, own, () => true);
  // Outside an iteration a tick is what a crash left, and no news to anyone.
  if (!task) verdict.ticked = [];
  const copy = reportEdits(ledger, emit, verdict, edited);
  if (verdict.ticked.length > 0) {
    const titles = quoteTitles(verdict.ticked);
    warn(emit, `Unticked ${titles}: a worktree may finish only its own task. The edited list is kept as ${copy}.`);
  }

  const path = resolve(ledger.workspace.root, file);
  const takeOver = (draft: LedgerDraft): boolean =>
    notingAddedVerify(draft, () => replaceList(draft, original, verdict, path) || takeNewTasks(draft, verdict));
  if (verdict.kept.length > 0 && !(await ledger.update(takeOver))) {
    const kept = keepCopy(ledger.workspace, file, verdict.list.text);
    const why = `${file} was also edited elsewhere, so only new tasks were taken over.`;
    warn(emit, `${why} This version is kept as ${kept}.`);
  }
  return { marks: { own: verdict.ownMark, others: [], copy }, accepted: verdict.list.text };
}

/** The edited list takes the place of the one at home, if nothing but statuses has changed there since. */
function replaceList(draft: LedgerDraft, original: TaskList, verdict: ListVerdict, path: string): boolean {
  const home = draft.list ?? original;
  const settledSince = home.tasks.filter((task, index) => task.status !== original.tasks[index]?.status);
  const withStatuses = (list: TaskList, idOf: (task: Task) => string): TaskList =>
    settledSince.reduce(
      (result, task) => setTaskStatus(result, idOf(task), task.status, task.blockedReason ?? undefined),
      list,
    );
  const replaced = orRalphError(() => {
    if (readListText(path) !== home.text || withStatuses(original, ({ id }) => id).text !== home.text) return false;
    const list = withStatuses(verdict.list, ({ id }) => verdict.moved.get(id)?.id ?? "");
    writeListText(path, list.text);
    draft.trustList(list, verdict.moved);
    return true;
  });
  return replaced === true;
}

/** Ids may mean other tasks at home, so dependencies go by title. True where nothing but adding was done. */
function takeNewTasks(draft: LedgerDraft, { list: edited, added, kept }: ListVerdict): boolean {
  const titleOf = new Map(edited.tasks.map(({ id, title }) => [id, title]));
  const idIn = (list: TaskList, title?: string): string | undefined =>
    list.tasks.find((task) => task.title === title)?.id;
  for (const task of added) {
    draft.editList((list) => {
      if (idIn(list, task.title)) return list;
      const dependsOn = task.dependsOn.flatMap((id) => idIn(list, titleOf.get(id)) ?? []);
      return withTaskIfPossible(list, { ...task, dependsOn });
    });
  }
  return added.length > 0 && kept.length === 1;
}
