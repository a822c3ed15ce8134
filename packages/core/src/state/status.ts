import { existsSync } from "node:fs";
import { resolve } from "node:path";
import type { Config } from "../config/schema.ts";
import { RalphError } from "../errors.ts";
import { loopBranch } from "../loops/checkouts.ts";
import { lockHolder } from "../system/lock.ts";
import { findTaskList, listSource, mayHoldTasks } from "../task-list/locate.ts";
import { checkpointsHolding, progressOf, readyTasks, waitingOn } from "../task-list/select.ts";
import type { Task } from "../task-list/task.ts";
import { trackerLabelOf } from "../task-list/tracker-file.ts";
import type { Workspace } from "../workspace.ts";
import type { Entry } from "./entries.ts";
import { lanesOf, listIsGuarded } from "./journal.ts";
import { type LaneRecord, passedKeys, type Source, sourceKey } from "./lane.ts";
import { type Ledger, type LedgerView, loadState, placeOfList } from "./ledger.ts";
import { type Flag, type ProofLevel, proofOf } from "./proof.ts";
import type { PullRequestRecord } from "./remote.ts";
import { addCost } from "./schema.ts";
import { storePath } from "./store.ts";

export interface TaskReport {
  id: string;
  title: string;
  /** A `deferred` task is one that the plan puts aside. It counts in the total, and no run owes it. */
  status: "open" | "done" | "blocked" | "deferred";
  /** Its proof is `proved` or `checked`. */
  verified: boolean;
  /** Null until it is done. */
  proof: ProofLevel | null;
  flags: Flag[];
  attempts: number;
  /** Null where no agent reported one. */
  costUsd: number | null;
  seconds: number;
  /** Why it is blocked, what it waits for, or how its last attempt failed. */
  reason: string | null;
  /** It is blocked, and `reason` is the agent's question. */
  asks: boolean;
  commit: string | null;
  /** Holds its work while it is blocked or not yet merged. */
  branch: string | null;
  /** Its page in the tracker that it comes from. */
  issueUrl: string | null;
  pullRequestUrl: string | null;
  /** The fleet worker that has it, or had it last. */
  machine: string | null;
}

export interface ProjectStatus {
  /** The task list's file; null where the last run worked on a prompt. */
  taskList: string | null;
  progress: { done: number; total: number; blocked: number };
  next: { id: string; title: string } | null;
  costUsd: number | null;
  tasks: TaskReport[];
  /** The last iteration's number. */
  iteration: number;
  /** `ended`, `reason` and `message` are null while it runs, and after a crash. */
  lastRun: {
    loopId: string;
    started: string;
    ended: string | null;
    reason: string | null;
    message: string | null;
  } | null;
}

/** The project has no task list, and has not run a prompt either. */
export class NoTaskListError extends RalphError {}

/** The list to report on: the one asked for, else the project's, else whatever the last run worked on. */
export function findSource(workspace: Workspace, files: Config["files"], listFile?: string): Source {
  const { root } = workspace;
  const sourceIn = (file: string): Source => listSource(root, file, files.prd_dialect);
  if (listFile) return sourceIn(listFile);
  const state = loadState(workspace);
  const { source: last, tasks } = state;
  const lastList = last && !last.startsWith("prompt:") ? sourceIn(last) : null;
  if (lastList && listIsGuarded(workspace, lastList)) return lastList;
  if (lastList && trackerLabelOf(lastList) !== null && existsSync(resolve(root, sourceKey(lastList)))) return lastList;

  const file = findTaskList(root, files.prd);
  const found = file ? sourceIn(file) : null;
  const hasTasks = (source: Source): boolean =>
    listIsGuarded(workspace, source) || mayHoldTasks(root, sourceKey(source));
  if (found && (!last || last === file || hasTasks(found))) return found;
  if (last && !lastList)
    return { kind: "prompt", hash: last.slice("prompt:".length), title: tasks.prompt?.title ?? "", file: null };
  const source =
    lastList && existsSync(resolve(root, placeOfList(root, state, sourceKey(lastList)))) ? lastList : found;
  if (source) return source;
  throw new NoTaskListError(`There is no task list in ${workspace.root}.`, {
    hint: "Run ralph init, or name one with --prd-file.",
  });
}

export function statusOf(ledger: Ledger, { state, list, entries }: LedgerView = ledger.read()): ProjectStatus {
  const tasks = entries.map((entry) => entry.task);
  const ownLanes = lanesOf(ledger.workspace, ledger.source);
  const isBeingMerged = ({ state: { phase } }: LaneRecord): boolean =>
    (phase === "merging" || phase === "landing") && lockHolder(storePath(ledger.workspace, "merge")) !== null;
  const unmerged = new Map(
    ownLanes.flatMap((lane) => passedKeys(lane).map((key) => [key, { ...lane, isBeingMerged: isBeingMerged(lane) }])),
  );
  const holders = checkpointsHolding(tasks);
  const machines = new Map(ownLanes.map(({ holds, worktree }) => [holds, worktree?.job?.machine]));
  const reports = entries.map((entry) => ({
    ...reportOn(
      entry,
      (task) => [...waitingOn(task, tasks), ...[holders.get(task) ?? []].flat()],
      unmerged.get(entry.record.key),
      state.pull_requests?.[entry.record.submission?.branch ?? ""],
    ),
    machine: machines.get(entry.record.key) ?? entry.record.machine ?? null,
  }));
  const keyOf = new Map(entries.map(({ task, record }) => [task, record.key]));
  const submitted = new Set(entries.flatMap(({ task, record }) => (record.submission?.waits ? task : [])));
  const ready = readyTasks(tasks).filter(
    (task) => !holders.has(task) && !unmerged.has(keyOf.get(task) ?? "") && !submitted.has(task),
  );
  const next =
    ready.find((task) => ownLanes.some((lane) => lane.holds === keyOf.get(task))) ??
    ready.find((task) => !task.checkpoint) ??
    ready[0];
  const run = state.last_run;
  return {
    taskList: list?.file ?? null,
    progress: progressOf(tasks),
    next: next ? { id: next.id, title: next.title } : null,
    costUsd: reports.reduce<number | null>((sum, task) => addCost(sum, task.costUsd), null),
    tasks: reports,
    iteration: state.iteration,
    lastRun: run
      ? {
          loopId: run.loop_id,
          started: run.started,
          ended: run.ended ?? null,
          reason: run.reason ?? null,
          message: run.message ?? null,
        }
      : null,
  };
}

type Awaited = (task: Task) => Task[];

interface Unmerged extends LaneRecord {
  /** A living process is merging it now. */
  isBeingMerged: boolean;
}

function reportOn(
  { task, record }: Entry,
  awaitedBy: Awaited,
  unmerged: Unmerged | undefined,
  request: PullRequestRecord | undefined,
): Omit<TaskReport, "machine"> {
  const done = task.status === "done";
  const { level, flags } = proofOf(record);
  const waitsFor = task.status === "open" && record.submission?.waits && request?.waits_for;
  return {
    id: task.id,
    title: task.title,
    status: task.status,
    verified: done && level !== "unverified",
    proof: done ? level : null,
    flags,
    attempts: record.attempts,
    costUsd: record.cost_usd,
    seconds: record.seconds,
    reason: done ? null : waitsFor ? `waits for ${waitsFor}` : reasonFor({ task, record }, awaitedBy, unmerged),
    asks: task.status === "blocked" && record.failure?.isQuestion === true,
    commit: record.commit ?? null,
    branch: unmerged ? loopBranch(unmerged.id) : (record.blocked?.branch ?? (done ? null : record.resume_from) ?? null),
    issueUrl: record.issue?.url ?? null,
    pullRequestUrl: request?.url ?? null,
  };
}

function reasonFor({ task, record }: Entry, awaitedBy: Awaited, unmerged: Unmerged | undefined): string | null {
  if (task.status === "blocked") return record.blocked?.reason ?? task.blockedReason ?? "marked as blocked in the list";
  if (task.status === "deferred" && record.issue) return task.blockedReason;
  if (task.status === "deferred") return `the plan puts it aside: ${task.blockedReason}`;
  if (unmerged?.worktree) {
    if (unmerged.isBeingMerged) return "its merge is being checked";
    const { status, detail } = unmerged.worktree.queue ?? {};
    return `${status === "needs_review" ? "its merge needs review" : "waiting to be merged"}${detail ? `: ${detail}` : ""}`;
  }
  const awaited = awaitedBy(task);
  if (awaited.length > 0) return `waiting on ${awaited.map(({ id, title }) => `task ${id} (${title})`).join(", ")}`;
  return record.failure?.reason ?? null;
}
