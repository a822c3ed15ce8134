// The ways in which a task's status changes. Each keeps the list and the state in step.
import { setTaskStatus } from "../task-list/edit.ts";
import type { TaskList, TaskStatus } from "../task-list/task.ts";
import type { Entry } from "./entries.ts";
import type { LedgerDraft } from "./ledger.ts";
import { isVerified, type Proof, proofOf } from "./proof.ts";
import type { Failure, TaskRecord } from "./schema.ts";

let lastTick: { list: TaskList; id: string; ticked: TaskList } | null = null;

/** The list with one more task done. Remembered, because an iteration asks for the same tick several times. */
export function tick(list: TaskList, id: string): TaskList {
  if (lastTick?.list !== list || lastTick.id !== id) lastTick = { list, id, ticked: setTaskStatus(list, id, "done") };
  return lastTick.ticked;
}

function setStatus(draft: LedgerDraft, { task }: Entry, status: TaskStatus, reason?: string): void {
  if (task.status === status) return;
  draft.editList((list, idOf) =>
    status === "done" ? tick(list, idOf(task)) : setTaskStatus(list, idOf(task), status, reason),
  );
}

function withEntry(draft: LedgerDraft, key: string, change: (entry: Entry) => void): void {
  const entry = draft.entries.find(({ record }) => record.key === key);
  if (entry) change(entry);
}

export function markDone(
  draft: LedgerDraft,
  key: string,
  { proof, commit, base }: { proof: Proof; commit: string | null; base?: string },
): void {
  withEntry(draft, key, (entry) => {
    const { record } = entry;
    setStatus(draft, entry, "done");
    // A repair adds to the task's first commit, and so to what was found about that one.
    const first = record.broke && proofOf(record);
    const level = first?.level === "proved" && isVerified(proof) ? first.level : proof.level;
    const flags = [...(first?.flags ?? []), ...proof.flags];
    Object.assign(record, { completed: true, verified: isVerified(proof), proof: { level, flags } });
    Object.assign(record, { commit: commit ?? undefined, base: record.broke ? record.base : base });
    Object.assign(record, { failure: undefined, broke: undefined, completed_at: new Date().toISOString() });
  });
}

/** Opens a done task again, because it broke these checks. */
export function markSentBack(draft: LedgerDraft, key: string, broke: TaskRecord["broke"], failure: Failure): void {
  withEntry(draft, key, ({ record }) => {
    const { proof, base = `${record.commit}^` } = record;
    markOpen(draft, key);
    Object.assign(record, { proof, base, broke, failure });
    for (const use of record.models ?? []) use.first_try &&= false;
  });
}

export function markBlocked(draft: LedgerDraft, key: string, reason: string, branch: string | null): void {
  withEntry(draft, key, (entry) => {
    setStatus(draft, entry, "blocked", reason);
    entry.record.blocked = { reason, branch };
  });
}

/** The task gets all of its attempts again, and keeps its cost and its last failure. */
export function markOpen(draft: LedgerDraft, key: string): void {
  withEntry(draft, key, (entry) => {
    setStatus(draft, entry, "open");
    Object.assign(entry.record, {
      completed: false,
      attempts: 0,
      iterations: 0,
      verified: undefined,
      proof: undefined,
      commit: undefined,
    });
  });
}

/** Reopens a blocked task. Its agent reads `answer`, and starts from the work on the branch `resumeFrom`. */
export function markAnswered(draft: LedgerDraft, key: string, answer?: string, resumeFrom?: string): void {
  withEntry(draft, key, ({ task, record }) => {
    const question = record.blocked?.reason ?? task.blockedReason ?? "";
    if (answer) record.answers = [...(record.answers ?? []), { question, answer }];
    if (record.failure?.isQuestion) record.failure = undefined;
    if (record.issue) record.issue.last_reply = undefined;
    record.resume_from = resumeFrom;
    markOpen(draft, key);
  });
}
