import { appendFileSync, existsSync } from "node:fs";
import { resolve } from "node:path";
import type { Progress, TaskRef } from "@ralph/agents/loop-events";
import type { Ledger } from "@ralph/core/state/ledger";
import { proofOf } from "@ralph/core/state/proof";
import { writeAtomic } from "@ralph/core/system/atomic-write";
import { readBytes } from "@ralph/core/system/files";
import { oneLine, plainText } from "@ralph/core/system/text";
import { progressOf } from "@ralph/core/task-list/select";
import type { Emit } from "../events.ts";
import type { Project } from "../project.ts";
import { findEntries, refOf } from "./entries.ts";

export const progressIn = (ledger: Ledger): Progress => progressOf(ledger.read().entries.map((entry) => entry.task));

/** Tells of tasks that the ledger has as done. */
export function announceDone({ ledger, emit }: { ledger: Ledger; emit: Emit }, keys: readonly string[]): void {
  for (const { task, record } of findEntries(ledger, keys)) {
    const { verified = false, commit = null } = record;
    const [ref, progress] = [refOf({ task, record }), progressIn(ledger)];
    const { level, flags } = proofOf(record);
    emit({ type: "task_done", task: ref, verified, proof: level, commit, progress });
    for (const flag of flags) emit({ type: "task_flagged", task: ref, flag });
  }
}

/** Adds to the progress log what became of a task, and below that the words that the next agent should read. */
export function appendProgress({ workspace, config }: Project, task: TaskRef, what: string, words = ""): void {
  const path = resolve(workspace.root, config.files.progress);
  if (!existsSync(path)) writeAtomic(path, "");
  const end = readBytes(path, -2, 2).toString();
  const eol = end === "\r\n" ? end : "\n";
  const lines = [
    `- Task ${oneLine(task.id)} (${oneLine(task.title, 80)}): ${oneLine(what, 300)}`,
    ...(plainText(words).match(/.*\S/g) ?? []).map((line) => `  ${line}`),
  ];
  appendFileSync(path, `${end === "" || end.endsWith("\n") ? "" : eol}${lines.join(eol)}${eol}`);
}
