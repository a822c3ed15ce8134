import { join } from "node:path";
import { type Fields, isFields, textOf } from "../system/fields.ts";
import { appendJsonl, type JsonlContents, readJsonl, readJsonlTail } from "../system/jsonl.ts";

/** The kinds that Ralph writes. ralph-orchestrator knows them all. */
export type HistoryStep =
  | { kind: "loop_started"; prompt: string }
  | { kind: "iteration_started"; iteration: number }
  | { kind: "iteration_completed"; iteration: number; success: boolean }
  | { kind: "loop_completed"; reason: string }
  | { kind: "loop_discarded"; reason: string };

export interface HistoryRecord {
  ts: string;
  type: Fields & { kind: string };
  data?: Fields;
}

export const historyFile = (checkout: string): string => join(checkout, ".ralph", "history.jsonl");

export function appendHistory(projectRoot: string, loopId: string, type: HistoryStep): void {
  appendJsonl(historyFile(projectRoot), { ts: new Date().toISOString(), type, data: { loop_id: loopId } });
}

/** The records of all runs. Only Ralph's own name their loop, in `data.loop_id`. */
export function readHistory(checkout: string): JsonlContents<HistoryRecord> {
  return readJsonl(historyFile(checkout), toHistoryRecord);
}

/** The record of the latest start of one of Ralph's own loops. */
export function lastStartOf(projectRoot: string, loopId: string): HistoryRecord | undefined {
  const isStart = ({ type, data }: HistoryRecord): boolean => type.kind === "loop_started" && data?.loop_id === loopId;
  return readJsonlTail(historyFile(projectRoot), toHistoryRecord, (tail) => tail.some(isStart)).records.findLast(
    isStart,
  );
}

/** Whether the last run that ralph-orchestrator recorded here has ended in an orderly way. */
export function foreignRunEnded(checkout: string): boolean {
  const isForeign = ({ type, data }: HistoryRecord): boolean => !data?.loop_id && type.kind.startsWith("loop_");
  const { records } = readJsonlTail(historyFile(checkout), toHistoryRecord, (tail) => tail.some(isForeign));
  return /^loop_(completed|terminated)$/.test(records.findLast(isForeign)?.type.kind ?? "");
}

function toHistoryRecord({ ts, type, data }: Fields): HistoryRecord | null {
  const kind = isFields(type) && textOf(type.kind);
  if (typeof ts !== "string" || !kind) return null;
  return { ts, type: { ...type, kind }, ...(isFields(data) && { data }) };
}
