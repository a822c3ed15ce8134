import { join } from "node:path";
import type { Problem } from "../errors.ts";
import { type Fields, isFields, textOf, wholeOf } from "../system/fields.ts";
import { appendJsonl, type JsonlContents, readJsonl } from "../system/jsonl.ts";

export type MergeState = "queued" | "merging" | "merged" | "needs-review" | "discarded";

/** ralph-orchestrator rejects a whole file for one unknown type: add fields, never types. */
export type MergeEvent =
  | { type: "queued"; prompt: string }
  | { type: "merging"; pid: number }
  | { type: "merged"; commit: string }
  | { type: "needs_review"; reason: string }
  | { type: "discarded"; reason: string | null };

/** Where a finished worktree loop stands. No field is ever cleared: a merged entry can keep an old `failureReason`. */
export interface MergeEntry {
  /** Its work is on the branch `ralph/<loopId>`. */
  loopId: string;
  state: MergeState;
  prompt: string;
  queuedAt: string;
  mergePid: number | null;
  mergeCommit: string | null;
  failureReason: string | null;
  discardReason: string | null;
}

export interface MergeRecord {
  ts: string;
  loopId: string;
  /** As written, with any added fields. */
  event: Fields & Pick<MergeEvent, "type">;
}

const TYPES: readonly unknown[] = [
  "queued",
  "merging",
  "merged",
  "needs_review",
  "discarded",
] satisfies MergeEvent["type"][];

export const mergeQueueFile = (projectRoot: string): string => join(projectRoot, ".ralph", "merge-queue.jsonl");

/** One atomic append. Whoever decides on the entry's state first must hold a lock around both steps. */
export function appendMergeEvent(projectRoot: string, loopId: string, event: MergeEvent & Fields): void {
  appendJsonl(mergeQueueFile(projectRoot), { ts: new Date().toISOString(), loop_id: loopId, event });
}

export function readMergeRecords(projectRoot: string): JsonlContents<MergeRecord> {
  return readJsonl(mergeQueueFile(projectRoot), ({ ts, loop_id: loopId, event }) =>
    typeof ts === "string" && typeof loopId === "string" && isFields(event) && TYPES.includes(event.type)
      ? { ts, loopId, event: event as MergeRecord["event"] }
      : null,
  );
}

/** One entry for each loop that was ever queued, oldest first. */
export function readMergeQueue(projectRoot: string): { entries: MergeEntry[]; problems: Problem[] } {
  const { records, problems } = readMergeRecords(projectRoot);
  const entries = new Map<string, MergeEntry>();
  for (const record of records) {
    entries.set(record.loopId, { ...(entries.get(record.loopId) ?? blankEntry(record)), ...changeOf(record) });
  }
  return { entries: [...entries.values()].sort((a, b) => Date.parse(a.queuedAt) - Date.parse(b.queuedAt)), problems };
}

function blankEntry({ loopId, ts }: MergeRecord): MergeEntry {
  const unset = { mergePid: null, mergeCommit: null, failureReason: null, discardReason: null };
  return { loopId, state: "queued", prompt: "", queuedAt: ts, ...unset };
}

function changeOf({ ts, event }: MergeRecord): Partial<MergeEntry> {
  const state = event.type;
  switch (state) {
    case "queued":
      return { state, prompt: textOf(event.prompt) ?? "", queuedAt: ts };
    case "merging":
      return { state, mergePid: wholeOf(event.pid) };
    case "merged":
      return { state, mergeCommit: textOf(event.commit) };
    case "needs_review":
      return { state: "needs-review", failureReason: textOf(event.reason) };
    case "discarded":
      return { state, discardReason: textOf(event.reason) };
  }
}
