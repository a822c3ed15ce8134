import { extname, join } from "node:path";
import { RalphError } from "@ralph/core/errors";
import type { Entry } from "@ralph/core/state/entries";
import type { Ledger } from "@ralph/core/state/ledger";
import { tick } from "@ralph/core/state/outcomes";
import { keepCopy } from "@ralph/core/state/saved-copy";
import { isFile } from "@ralph/core/system/files";
import { tryGit } from "@ralph/core/system/git";
import { orRalphError } from "@ralph/core/system/problems";
import { isFolderText, readListText, writeListText } from "@ralph/core/task-list/folder-text";
import { readTaskList } from "@ralph/core/task-list/locate";
import { parseTaskList } from "@ralph/core/task-list/parse";
import type { Task, TaskList } from "@ralph/core/task-list/task";
import { type Emit, inform, warn } from "../events.ts";
import { notingAddedVerify } from "./added-verify.ts";
import { quoteTitles } from "./edits-in-words.ts";
import { areLastOpen, entryIn } from "./entries.ts";
import { judgeListEdits, type ListVerdict } from "./list-edits.ts";

export interface Marks {
  /** How the agent marked its own task. */
  own: Task["status"];
  /** Other tasks that were ticked, and are unticked again. */
  others: Entry[];
  /** Where the list as it was edited is kept, if anything in it was undone. */
  copy: string | null;
}

export const UNMARKED: Marks = { own: "open", others: [], copy: null };

interface Guard {
  /** The key of the agent's task. */
  own?: string;
  /** What the file is left with: the agent's tick if it made one, or ticks on exactly these tasks. */
  leave: "claim" | readonly string[];
  /** The agent went back in git's history, and the list with it. */
  rewound?: boolean;
}

/** Holds the checkout's task list to the trusted one: takes in the edits that stand, and undoes the rest. */
export async function guardList(ledger: Ledger, emit: Emit, { own, leave, rewound }: Guard): Promise<Marks> {
  const { list, entries } = ledger.read();
  if (!list) return UNMARKED;
  const path = ledger.listPath();

  // Nearly always the file is the trusted list, or that and the agent's tick, and may stay so.
  const text = readListText(path);
  const task = entryIn(entries, own)?.task;
  if (text === list.text && (leave === "claim" || leave.length === 0)) return UNMARKED;
  const tickMayStay = leave === "claim" || (leave.length === 1 && leave[0] === own);
  if (tickMayStay && task?.status === "open" && text === tick(list, task.id).text) return { ...UNMARKED, own: "done" };

  const keepsMark = rewound ? () => true : own ? await uncommittedMarks(ledger, list) : undefined;
  return ledger.update((draft) => {
    const good = draft.list ?? list;
    const found = readListText(path);
    const ownTask = entryIn(draft.entries, own)?.task;
    const verdict = judgeListEdits(good, found, ownTask?.status === "open" ? ownTask : null, keepsMark);
    const copy = reportEdits(ledger, emit, verdict, found);
    if (verdict.list.text !== good.text) notingAddedVerify(draft, () => draft.trustList(verdict.list, verdict.moved));

    const ticks = leave === "claim" ? (verdict.ownMark === "done" ? [own] : []) : leave;
    const wanted = ticks.flatMap((key) => entryIn(draft.entries, key)?.task.id ?? []).reduce(tick, verdict.list);
    if (wanted.text !== found) writeListText(path, wanted.text);
    const others = draft.entries.filter((entry) => verdict.ticked.some(({ id }) => id === entry.task.id));
    return { own: verdict.ownMark, others, copy };
  });
}

/** Says which of the ticks on other tasks do not stand. */
export function reportUnticked(emit: Emit, { others, copy }: Marks, proven: readonly Entry[] = []): void {
  const refused = others.filter((entry) => !proven.includes(entry)).map((entry) => entry.task);
  if (refused.length === 0) return;
  const why = "not the task in hand, and not proven by a Verify command";
  warn(emit, `Unticked ${quoteTitles(refused)}: ${why}. The edited list is kept as ${copy}.`);
}

/** A mark that is not committed yet vanishes with an agent's `git checkout .`, which reopens nothing on purpose. */
async function uncommittedMarks({ workspace }: Ledger, good: TaskList): Promise<(task: Task) => boolean> {
  const { ok, stdout } = await tryGit(workspace.root, ["cat-file", "blob", `HEAD:${good.file}`]);
  const list = ok && orRalphError(() => parseTaskList(good.file, stdout, good));
  const committed = list && !(list instanceof RalphError) ? list.tasks : [];
  return (task) => committed.some(({ title, status }) => title === task.title && status === "open");
}

/** Says which edits stand and which do not, and keeps a copy of a list in which something is undone. */
export function reportEdits(ledger: Ledger, emit: Emit, verdict: ListVerdict, text: string | null): string | null {
  const { file } = verdict.list;
  if (verdict.kept.length > 0) inform(emit, `${file} was edited: ${verdict.kept.join("; ")}.`);
  const undoes = verdict.undone.length > 0 || verdict.ticked.length > 0;
  const copy = undoes && text ? keepCopy(ledger.workspace, file, text) : null;
  for (const reason of verdict.undone) {
    warn(emit, `Restored ${file}, because ${reason}.${copy ? ` The edited list is kept as ${copy}.` : ""}`);
  }
  return copy;
}

/** The one of a task's `changes` that the list has been moved to. Only its last open task may file it away. */
export function findMovedList(
  ledger: Ledger,
  keys: readonly string[],
  dir: string,
  changes: readonly string[],
): string | undefined {
  const { list } = ledger.read();
  if (!list || isFolderText(list.text) || !areLastOpen(ledger, keys)) return undefined;
  return changes.find((path) => {
    const isAlike = extname(path) === extname(list.file) && isFile(join(dir, path));
    const found = isAlike && orRalphError(() => readTaskList(dir, path, list));
    if (!found || found instanceof RalphError) return false;
    return list.tasks.every((task, index) => task.title === found.tasks[index]?.title);
  });
}
