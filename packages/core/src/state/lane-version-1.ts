// In format version 1, a lane's phase was implied by which of its optional fields were set.
import { type Fields, isFields } from "../system/fields.ts";

/** The same lane in version 2. The caller checks the result against the schema. */
export function upgradeLane({ work, worktree, ...lane }: Fields): Fields {
  if (!isFields(worktree)) return { ...lane, worktree: null, state: taskState(work) };
  const { merge, mergeDetail, queuedMs, trial, landing, servesLoop, ...note } = worktree;
  const queue = merge ? { status: merge, detail: mergeDetail, sinceMs: queuedMs } : null;
  return {
    ...lane,
    worktree: { ...note, queue },
    state: isFields(trial) ? mergeState(trial, landing) : taskState(work),
  };
}

function taskState(work: unknown): Fields {
  if (!isFields(work)) return { phase: "idle" };
  const { attempt, blocking, claimed } = work;
  if (isFields(blocking)) return { phase: "blocking", work, ...blocking };
  if (!isFields(attempt)) return { phase: claimed ? "claimed" : "unfinished", work };
  // The seal was chosen before the checks, so its commit may or may not exist.
  if (attempt.seal) return { phase: "committing", work, attempt, seal: attempt.seal, alsoDone: attempt.alsoDone ?? [] };
  return { phase: claimed ? "checking" : "working", work, attempt };
}

function mergeState({ tip, checked, landed }: Fields, landing: unknown): Fields {
  const known = { tip, automatic: checked, checked: checked ?? { tree: tip, head: tip } };
  if (isFields(landing)) return { phase: "landing", ...known, ...landing };
  return landed ? { phase: "landed", ...known, commit: landed } : { phase: "merging", ...known };
}
