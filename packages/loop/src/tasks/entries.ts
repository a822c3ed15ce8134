import { join } from "node:path";
import type { TaskRef } from "@ralph/agents/loop-events";
import { RalphError } from "@ralph/core/errors";
import { type Entry, noSuchTask } from "@ralph/core/state/entries";
import type { Ledger } from "@ralph/core/state/ledger";
import { listSome, shellQuote } from "@ralph/core/system/text";
import { isFolderText } from "@ralph/core/task-list/folder-text";
import { waitingOn } from "@ralph/core/task-list/select";

export const findEntry = (ledger: Ledger, key: string | null | undefined): Entry | undefined =>
  entryIn(ledger.read().entries, key);

export const entryIn = (entries: readonly Entry[], key: string | null | undefined): Entry | undefined =>
  entries.find((entry) => entry.record.key === key);

/** Those of these tasks that the list still has. */
export const findEntries = (ledger: Ledger, keys: readonly string[]): Entry[] =>
  keys.flatMap((key) => findEntry(ledger, key) ?? []);

/** No task is open but these. */
export function areLastOpen(ledger: Ledger, keys: readonly string[]): boolean {
  return ledger.read().entries.every(({ task, record }) => task.status !== "open" || keys.includes(record.key));
}

/** Gates that were red before any work began, and have been ever since. */
export function neverPassedGates(ledger: Ledger, gates: readonly string[]): string[] {
  const passed = ledger.read().state.gates_passed_once;
  return gates.filter((command) => !passed.includes(command));
}

/** Such gates count only against the last open task, since none is left to fix them. */
export const excusedAsRed = (ledger: Ledger, gates: readonly string[], isLast: boolean): string[] =>
  isLast ? [] : neverPassedGates(ledger, gates);

/** Refuses a `--task-id` that cannot be worked on. */
export function requireWorkable(entries: readonly Entry[], id: string): void {
  const tasks = entries.map((entry) => entry.task);
  const task = tasks.find((candidate) => candidate.id === id);
  if (!task) throw noSuchTask(entries, id);
  if (task.status === "blocked")
    throw new RalphError(`Task ${id} is blocked.`, { hint: `Reopen it with: ralph unblock ${shellQuote(id)}` });
  if (task.status === "deferred")
    throw new RalphError(`The plan puts task ${id} aside: ${task.blockedReason}.`, {
      hint: "Change that in the plan to have it done.",
    });
  const awaited = task.status === "open" ? waitingOn(task, tasks).map((other) => other.id) : [];
  if (awaited.length > 0)
    throw new RalphError(`Task ${id} depends on ${listSome(awaited)}, not done yet.`, {
      hint: "Do those first, or take the dependency out.",
    });
}

/** The files that a tick on these tasks changes, from the root. */
export function listFilesOf(ledger: Ledger, keys: readonly string[]): string[] {
  const { list } = ledger.read();
  if (!list) return [];
  return isFolderText(list.text)
    ? findEntries(ledger, keys).map(({ task }) => join(list.file, task.file ?? ""))
    : [list.file];
}

/** A task as events name it. */
export function refOf({ task: { id, title }, record }: Entry): TaskRef {
  return { id, title, ...(record.issue?.url && { url: record.issue.url }) };
}
