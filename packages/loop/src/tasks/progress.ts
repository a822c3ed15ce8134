import type { Progress } from "@ralph/agents/loop-events";
import type { Ledger } from "@ralph/core/state/ledger";
import { proofOf } from "@ralph/core/state/proof";
import { progressOf } from "@ralph/core/task-list/select";
import type { Emit } from "../events.ts";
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
