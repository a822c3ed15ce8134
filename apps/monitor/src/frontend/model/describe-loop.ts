import { formatClock, formatCost } from "@ralph/core/system/format";
import { count } from "@ralph/core/system/text";
import type { LoopState, WorkerState } from "../../lib/protocol.ts";
import { hasEnded, logNameOf, nameOf } from "./loop-status.ts";
import { ago, roughDuration } from "./time.ts";

const LONG_STEP_MS = 60_000;

/** What it is working on. A log that Ralph did not write names no task, only a mode and an iteration. */
export function subjectOf(loop: LoopState): string {
  const inHand = loop.workers.filter(({ task }) => task).length;
  if (inHand > 1) return `${inHand} tasks at once`;
  if (loop.task) return loop.task.title;
  const iteration = loop.currentIteration > 0 ? `Iteration ${loop.currentIteration}` : null;
  return [iteration, loop.mode && `${loop.mode} mode`].filter(Boolean).join(", ") || `${logNameOf(loop)}.jsonl`;
}

/** That of its whole list, as its progress is. The list's lacks an iteration that has not been booked yet. */
export function costOf({ costUsd, listCostUsd }: LoopState): number | null {
  return listCostUsd === null ? costUsd : Math.max(listCostUsd, costUsd ?? 0);
}

/** How far along it is, most telling first: a narrow card cuts off the end. */
export function factsOf(loop: LoopState): string[] {
  const { progress, task, counts } = loop;
  return [
    loop.mode === "worker" && "for a fleet",
    progress && `${progress.done} of ${progress.total} done`,
    progress?.blocked && `${progress.blocked} blocked`,
    task && task.attempt > 1 && !hasEnded(loop) && loop.workers.length === 0 && `attempt ${task.attempt}`,
    formatCost(costOf(loop)) !== formatCost(loop.costUsd) &&
      loop.costUsd !== null &&
      `${formatCost(loop.costUsd)} in this run`,
    task && loop.currentIteration > 0 && `iteration ${loop.currentIteration}`,
    !progress && count(counts.toolCalls, "tool call"),
    !progress && count(counts.commits, "commit"),
    loop.model ?? loop.agent,
  ].filter((fact) => typeof fact === "string");
}

/** What it is doing now, or why it is doing nothing. */
export function presentOf(loop: LoopState, nowMs: number, offline: boolean): string {
  if (hasEnded(loop)) return loop.ended?.message ?? "Ended";
  const last = loop.doing ? ` Last seen: ${loop.doing.text}` : "";
  if (offline || loop.health === "disconnected") return `It may still be running.${last}`;
  if (loop.health === "stale") return `Silent for ${roughDuration(nowMs - loop.lastActivity)}.${last}`;
  return stepOrWait(loop, nowMs);
}

export function presentOfWorker(worker: WorkerState, nowMs: number): string {
  if (!worker.phase && !worker.doing && !worker.waiting) return "Idle";
  return worker.phase && !worker.doing && !worker.waiting ? "" : stepOrWait(worker, nowMs);
}

function stepOrWait({ doing, waiting }: Pick<LoopState, "doing" | "waiting">, nowMs: number): string {
  if (!waiting) return doing?.text ?? "Between steps";
  const { reason, until } = waiting;
  if (until === null || until <= nowMs) return reason;
  return `Resumes at ${formatClock(until, nowMs)}, in ${roughDuration(until - nowMs)}. ${reason}`;
}

/** When it last did anything. Ralph's heartbeat keeps a log fresh, so a step that drags on shows its own age. */
export function recencyOf(loop: LoopState, nowMs: number, offline: boolean): string {
  const doing = loop.health === "running" && !offline ? loop.doing : null;
  return stepLengthOf(doing, nowMs) ?? ago(loop.lastActivity, nowMs);
}

/** Null unless the step drags on. */
export function stepLengthOf(doing: LoopState["doing"], nowMs: number): string | null {
  return doing && nowMs - doing.since >= LONG_STEP_MS ? `for ${roughDuration(nowMs - doing.since)}` : null;
}

/** What a card adds where it has the room. */
export function particularsOf(loop: LoopState, nowMs: number): [label: string, text: string][] {
  const { toolCalls, commits, errors } = loop.counts;
  const ran = roughDuration((loop.finishedAt ?? nowMs) - loop.startedAt);
  return [
    ["Started", `${formatClock(loop.startedAt, nowMs)}, ${loop.finishedAt === null ? `${ran} ago` : `ran for ${ran}`}`],
    ["Agent", [loop.agent, loop.model].filter(Boolean).join(", ") || "unknown"],
    ["In all", `${count(toolCalls, "tool call")}, ${count(commits, "commit")}, ${count(errors, "error")}`],
    ["Log", loop.sessionFile],
  ];
}

/** The start of a worktree's branch, or of a log's name, is the part that they all share. */
const lastPart = (text: string): string => text.replace(/^.+(.{9})$/u, "…$1");

const LABELS: ((loop: LoopState) => string)[] = [
  nameOf,
  (loop) => lastPart(loop.branch ?? nameOf(loop)),
  (loop) => lastPart(logNameOf(loop).replace(/-(build|plan)$/, "")),
];

/** Short labels by loop id, which tell the rows of the `current` loops apart. Null where there is no need, or no way. */
export function labelsOf(current: readonly LoopState[], all: readonly LoopState[]): Map<string, string> | null {
  const label = current.length > 1 && LABELS.find((label) => new Set(current.map(label)).size === current.length);
  return label ? new Map(all.map((loop) => [loop.loopId, label(loop)])) : null;
}
