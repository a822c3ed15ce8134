import type { Loop } from "@ralph/core/loops/list";
import type { QueuedBranch } from "@ralph/core/loops/live-status";
import type { ProjectStatus } from "@ralph/core/state/status";
import { formatClock, formatCost } from "@ralph/core/system/format";
import { count, listSome, oneLine } from "@ralph/core/system/text";
import { type ListStatus, suggestPlainly } from "@ralph/core/task-list/suggest";
import type { Output } from "../output/output.ts";
import { waitingUntil } from "./loop.ts";
import { taskStatusJson } from "./task.ts";
import { pickRows, shortTaskTable } from "./task-table.ts";

const MOST_ROWS = 30;
const BAR_WIDTH = 20;

/** That of a project with neither a list nor a run. */
export const NO_STATUS: ListStatus = {
  taskList: null,
  progress: { done: 0, total: 0, blocked: 0 },
  next: null,
  costUsd: null,
  tasks: [],
  iteration: 0,
  lastRun: null,
  suggest: suggestPlainly,
};

/** The shape that scripts rely on. Fields may be added, never changed. */
export function statusJson(status: ProjectStatus): object {
  const { lastRun } = status;
  return {
    progress: { done: status.progress.done, total: status.progress.total },
    next: status.next,
    cost_usd: status.costUsd,
    tasks: status.tasks.map(taskStatusJson),
    task_list: status.taskList,
    last_iteration: status.iteration,
    last_run: lastRun && {
      loop_id: lastRun.loopId,
      started_at: lastRun.started,
      ended_at: lastRun.ended,
      reason: lastRun.reason,
      message: lastRun.message,
    },
  };
}

export function printStatus(
  output: Output,
  status: ListStatus,
  running: Pick<Loop, "id" | "live">[],
  { all }: { all: boolean },
): void {
  const { progress, next, lastRun, tasks } = status;
  const { total } = progress;
  const row = (label: string, text: string): void =>
    output.line(`${output.style("dim", label.padEnd(9))}${oneLine(text, 600)}`);
  output.line(total === 0 ? withoutTasks(status) : headline(output, status));
  const checking = running.flatMap(({ live }) => live?.mergeQueue?.checking ?? []);
  const queued = running.flatMap(({ live }) => live?.mergeQueue?.waiting ?? []);
  const inQueue = new Set([...checking, ...queued].map(({ id }) => id));
  for (const { id, live } of running.filter((loop) => !inQueue.has(loop.id))) {
    const waiting = waitingUntil(live, Date.now());
    const doing = waiting ? waiting + (live?.activity.replace(/^.*?(?=: )/, "") ?? "") : live?.activity;
    const task = live?.task && !/^Task \d+ of /.test(doing ?? "") && `task ${live.task.id}`;
    row("Running", [id, task, doing].filter(Boolean).join(" · "));
  }
  if (checking.length > 0) row("Checking", describeMerges(checking, " together"));
  if (queued.length > 0) row("Queued", describeMerges(queued));
  if (running.length === 0 && lastRun) {
    row(
      "Last run",
      lastRun.ended
        ? `${lastRun.message} (${formatClock(Date.parse(lastRun.ended), Date.now())})`
        : `was cut off. ${status.suggest("run")} carries on from there.`,
    );
  }
  if (next && !running.some(({ live }) => live?.task?.id === next.id)) row("Next", `${next.id}: ${next.title}`);
  if (total > 0) output.line();
  const upcoming = new Set(tasks.filter((task) => task.status === "open").slice(0, 10));
  const rows = pickRows(tasks, all ? Infinity : MOST_ROWS, (task) => task.attempts > 0 || upcoming.has(task));
  for (const line of shortTaskTable(output, status, rows)) output.line(line);
}

function describeMerges(branches: readonly QueuedBranch[], ifSeveral = ""): string {
  const titles = listSome(branches.map(({ title }) => oneLine(title, 40)));
  return `${count(branches.length, "merge")}${branches.length > 1 ? ifSeveral : ""}: ${titles}`;
}

function headline(output: Output, { taskList, progress, tasks, iteration, costUsd }: ProjectStatus): string {
  const { done, total, blocked } = progress;
  const filled = Math.floor((BAR_WIDTH * done) / total);
  const bar = output.style("green", "█".repeat(filled)) + output.style("dim", "░".repeat(BAR_WIDTH - filled));
  const deferred = tasks.filter(({ status }) => status === "deferred").length;
  const facts = [
    `${done} of ${total} done`,
    blocked > 0 && `${blocked} blocked`,
    deferred > 0 && `${deferred} deferred`,
    iteration > 0 && formatCost(costUsd),
  ];
  return `${output.style("bold", oneLine(taskList ?? "Prompt"))}  ${bar}  ${facts.filter(Boolean).join(" · ")}`;
}

export function withoutTasks({ taskList, suggest }: ListStatus): string {
  if (!taskList) return "There is no task list here. ralph init starts one.";
  return `${oneLine(taskList)} has no tasks yet. Add one with ${suggest("task add")}, or have ${suggest("plan")} write them.`;
}
