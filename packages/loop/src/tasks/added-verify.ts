// An agent may have written any Verify line that appears during a run. It must pass, but it proves nothing.
import type { Entry } from "@ralph/core/state/entries";
import type { LedgerDraft } from "@ralph/core/state/ledger";

/** Runs `takeInEdits`, and notes the commands that it gave to each task. */
export function notingAddedVerify<T>(draft: LedgerDraft, takeInEdits: () => T): T {
  const before = new Map(draft.entries.map(({ task, record }) => [record.key, task.verify]));
  const result = takeInEdits();
  for (const { task, record } of draft.entries) {
    const added = task.verify.filter((command) => !before.get(record.key)?.includes(command));
    if (added.length > 0) record.added_verify = [...new Set([...(record.added_verify ?? []), ...added])];
  }
  return result;
}

/** Whether its Verify commands alone can show that the task is done. */
export const hasOwnProof = ({ task, record }: Entry): boolean =>
  task.verify.some((command) => !record.added_verify?.includes(command));
