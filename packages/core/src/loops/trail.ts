// What one loop has left behind: its events, its history and its agent's log.
import { realpathSync } from "node:fs";
import { resolve } from "node:path";
import type { Problem } from "../errors.ts";
import { currentEventsFile, listEventsFiles } from "../events/files.ts";
import { readMergeRecords } from "../merge-queue/queue.ts";
import { unlessMissing } from "../system/errno.ts";
import { checkoutOf, isInside } from "./checkouts.ts";
import { type HistoryRecord, readHistory } from "./history.ts";
import { readLiveStatus } from "./live-status.ts";
import type { ResolvedLoop } from "./resolve.ts";

/** Oldest first. The last is the one that it writes to. */
export function eventsFilesOf({ project, id, primary, worktreePath }: ResolvedLoop): string[] {
  const named = listEventsFiles(project).filter(({ loopId }) => loopId === id);
  if (named.length > 0) return named.map(({ path }) => path);
  const checkout = primary ? project : worktreePath && checkoutOf(project, worktreePath);
  return checkout ? [currentEventsFile(project, checkout, [])] : [];
}

/** Its own steps and those of its merge, oldest first. */
export function historyOf(loop: ResolvedLoop): { records: HistoryRecord[]; problems: Problem[] } {
  const shared = readHistory(loop.project);
  const queue = readMergeRecords(loop.project);
  const own = shared.records.filter(({ data }) => data?.loop_id === loop.id);
  const steps = own.some(({ type }) => type.kind === "loop_started") ? own : [...foreignSteps(loop), ...own];
  const merges = queue.records
    .filter(({ loopId }) => loopId === loop.id)
    .map(({ ts, event: { type, ...fields } }) => ({ ts, type: { kind: type, ...fields } }));
  return {
    records: [...steps, ...merges].sort((a, b) => Date.parse(a.ts) - Date.parse(b.ts)),
    problems: [...shared.problems, ...queue.problems],
  };
}

/** ralph-orchestrator's records name no loop: they belong to the checkout that they are in. */
function foreignSteps({ project, primary, worktreePath }: ResolvedLoop): HistoryRecord[] {
  const checkout = primary ? project : worktreePath && checkoutOf(project, worktreePath);
  return checkout ? readHistory(checkout).records.filter(({ data }) => !data?.loop_id) : [];
}

/** The log of the iteration under way, if the loop names one that lies in its own checkout or project. */
export function currentAgentLog({ project, id, worktreePath }: ResolvedLoop): string | null {
  const recorded = readLiveStatus(project, id)?.logFile;
  const path = recorded && unlessMissing(() => realpathSync(resolve(project, recorded)));
  const folders = [project, worktreePath && checkoutOf(project, worktreePath)];
  return path && folders.some((folder) => folder && isInside(folder, path)) ? path : null;
}
