import { relative } from "node:path";
import type { Problem } from "../errors.ts";
import { type MergeEntry, type MergeState, mergeQueueFile, readMergeQueue } from "../merge-queue/queue.ts";
import { projectLanes } from "../state/worktree-lanes.ts";
import { textOf } from "../system/fields.ts";
import { orProblem } from "../system/problems.ts";
import { nameProcess } from "../system/process-identity.ts";
import { isInside, listWorktrees, type Worktree } from "./checkouts.ts";
import { foreignRunEnded, lastStartOf } from "./history.ts";
import { type LiveStatus, readLiveStatus } from "./live-status.ts";
import { type LoopRecord, lockFile, PRIMARY, readLoopRecords, registryFile } from "./registry.ts";

/** "stale": announced, but its process is gone. "orphan": a loop's worktree that no process or queue entry accounts for. */
export type LoopStatus = "running" | "stale" | "orphan" | MergeState;

export interface Loop {
  /** Opaque, and unique only within its project. */
  id: string;
  /** The project's root. */
  project: string;
  /** It works in place in the main checkout. */
  primary: boolean;
  status: LoopStatus;
  prompt: string;
  /** When it started or was queued, in RFC 3339; null where that is unknown. */
  since: string | null;
  /** Null unless it is running. For a loop in a container, it is the pid in there. */
  pid: number | null;
  /** Absolute. A stale loop's may not exist. */
  worktreePath: string | null;
  /** Why its merge failed or has to wait; otherwise null. */
  failureReason: string | null;
  mergeCommit: string | null;
  /** Null unless it is running and reports what it does. */
  live: LiveStatus | null;
}

/** The in-place loop first. Merged and discarded loops are left out without `all`. It changes no file. */
export function listLoops(
  projectRoot: string,
  options: { all?: boolean } = {},
): { loops: Loop[]; problems: Problem[] } {
  const problems: Problem[] = [];
  const records = readLoopRecords(projectRoot, problems).filter((record) => !isLeftoverLock(projectRoot, record));
  for (const { id, primary, process } of records) {
    if (process?.life !== "unknown") continue;
    const message = `Loop ${id} in ${projectRoot} counts as running. It is ${nameProcess(process)}.`;
    problems.push({ path: (primary ? lockFile : registryFile)(projectRoot), message });
  }
  const queue = orProblem(mergeQueueFile(projectRoot), problems, () => readMergeQueue(projectRoot));
  problems.push(...(queue?.problems ?? []));
  const worktrees = orProblem(projectRoot, problems, () => listWorktrees(projectRoot)) ?? [];

  const facts = new Map<string, Facts>();
  const learn = (id: string, more: Facts): unknown => facts.set(id, { ...facts.get(id), ...more });
  const [primary] = records.filter((record) => record.primary);
  for (const record of records) {
    if (record !== primary && !facts.get(record.id)?.record?.process) learn(record.id, { record });
  }
  for (const entry of queue?.entries ?? []) learn(entry.loopId, { entry });
  for (const worktree of worktrees) if (worktree.loopId) learn(worktree.loopId, { worktree });

  const mayHaveLanes = [...facts.values()].some(({ record, entry }) => record?.process || entry?.state === "queued");
  for (const { lane } of (mayHaveLanes && orProblem(projectRoot, [], () => projectLanes(projectRoot))) || [])
    if (facts.has(lane.id))
      learn(lane.id, { waitsFor: lane.worktree?.queue?.detail, hasNoFolder: lane.worktree?.stage === "absent" });
  const others = [...facts].map(([id, known]) => toLoop(projectRoot, id, known));
  const loops = primary ? [toLoop(projectRoot, primary.id, { record: primary }), ...others] : others;
  return { loops: options.all ? loops : loops.filter((loop) => !isSettled(loop)), problems };
}

export const isSettled = ({ status }: { status: string }): boolean => status === "merged" || status === "discarded";

/** The name that people see and type. */
export const labelOf = (loop: Pick<Loop, "id" | "primary">): string => (loop.primary ? PRIMARY : loop.id);

export function locationOf({ primary, project, worktreePath, mergeCommit }: Loop): string {
  if (primary) return "(in-place)";
  if (!worktreePath) return mergeCommit?.slice(0, 7) ?? "-";
  return isInside(project, worktreePath) ? relative(project, worktreePath) : worktreePath;
}

/** ralph-orchestrator leaves its loop.lock behind after every run, so there it is no sign of a crash. */
function isLeftoverLock(projectRoot: string, { primary, foreign, process }: LoopRecord): boolean {
  return primary && foreign && !process && orProblem(projectRoot, [], () => foreignRunEnded(projectRoot)) === true;
}

interface Facts {
  record?: LoopRecord;
  entry?: MergeEntry;
  worktree?: Worktree;
  waitsFor?: string | null;
  /** As while a fleet has its task. */
  hasNoFolder?: boolean;
}

function toLoop(project: string, id: string, { record, entry, worktree, waitsFor, hasNoFolder }: Facts): Loop {
  // An id can run again after it was queued, and a loop can queue itself before it ends: the later fact counts.
  const ranAgain = record && entry && Date.parse(record.started) > Date.parse(entry.queuedAt);
  // A loop that merges task by task goes on in its worktree after each merge.
  const wentOn = entry?.state === "merged" && (record?.process || worktree);
  const queued = ranAgain || wentOn ? undefined : entry;
  const status = queued ? queued.state : record ? (record.process ? "running" : "stale") : "orphan";
  const running = status === "running";
  const recordedPath = running && hasNoFolder ? null : (record?.worktreePath ?? null);
  const start = status === "orphan" ? orProblem(project, [], () => lastStartOf(project, id)) : null;
  return {
    id,
    project,
    primary: record?.primary ?? false,
    status,
    prompt: queued?.prompt || record?.prompt || textOf(start?.type.prompt) || "",
    since: queued?.queuedAt ?? (record?.started || start?.ts || null),
    pid: running ? (record?.pid ?? null) : null,
    // Git has the path under which the worktree was made, which may be a container's.
    worktreePath: (running ? recordedPath : null) ?? worktree?.path ?? (queued ? null : recordedPath),
    failureReason: (status === "needs-review" ? entry?.failureReason : status === "queued" ? waitsFor : null) ?? null,
    mergeCommit: queued?.mergeCommit ?? null,
    live: running ? orProblem(project, [], () => readLiveStatus(project, id)) : null,
  };
}
