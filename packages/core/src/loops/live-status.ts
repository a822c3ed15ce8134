import { rmSync } from "node:fs";
import { join } from "node:path";
import { isFields, parseJson, textOf, wholeOf } from "../system/fields.ts";
import { readTextIfPresent } from "../system/files.ts";

/** A branch in the merge queue: its loop's id, and what its work is about. */
export interface QueuedBranch {
  id: string;
  title: string;
}

/** What a running loop is doing now. */
export interface LiveStatus {
  task: { id: string; title: string } | null;
  iteration: number;
  /** In plain words, such as "running the gates". */
  activity: string;
  /** When a wait for a usage limit ends, in RFC 3339. */
  waitingUntil: string | null;
  /** The agent's log of this iteration. */
  logFile: string | null;
  /** Only for the loop that does the merging, and while there are any: the branches that it checks, and those that wait. */
  mergeQueue?: { checking: QueuedBranch[]; waiting: QueuedBranch[] };
}

/** A loop's status, and the requests that it stop after this iteration, stop now, or exit at once. */
const LIVE_FILE_KINDS = ["json", "stop", "stop-now", "kill"] as const;

export function liveFile(projectRoot: string, loopId: string, kind: (typeof LIVE_FILE_KINDS)[number]): string {
  return join(projectRoot, ".ralph", "live", `${encodeURIComponent(loopId)}.${kind}`);
}

export function removeLiveFiles(projectRoot: string, loopId: string): void {
  for (const kind of LIVE_FILE_KINDS) rmSync(liveFile(projectRoot, loopId, kind), { force: true });
}

/** Null where there is none. A crashed loop leaves its last status behind, so check first that the loop runs. */
export function readLiveStatus(projectRoot: string, loopId: string): LiveStatus | null {
  const status = parseJson(readTextIfPresent(liveFile(projectRoot, loopId, "json")) ?? "");
  if (!isFields(status)) return null;
  const { task, mergeQueue } = status;
  return {
    task: isFields(task) ? { id: textOf(task.id) ?? "", title: textOf(task.title) ?? "" } : null,
    iteration: wholeOf(status.iteration) ?? 0,
    activity: textOf(status.activity) ?? "",
    waitingUntil: textOf(status.waitingUntil),
    logFile: textOf(status.logFile),
    ...(isFields(mergeQueue) && {
      mergeQueue: { checking: branchesIn(mergeQueue.checking), waiting: branchesIn(mergeQueue.waiting) },
    }),
  };
}

function branchesIn(list: unknown): QueuedBranch[] {
  const branches = Array.isArray(list) ? list.filter(isFields) : [];
  return branches.map(({ id, title }) => ({ id: textOf(id) ?? "", title: textOf(title) ?? "" }));
}
