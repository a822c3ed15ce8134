import { readLiveStatus } from "@ralph/core/loops/live-status";
import { runningLoops } from "@ralph/core/loops/registry";
import { NoTaskListError, type ProjectStatus, statusOf } from "@ralph/core/state/status";
import { formatClock, formatCost } from "@ralph/core/system/format";
import { oneLine } from "@ralph/core/system/text";
import { defineCommand } from "../command.ts";
import type { Context } from "../context.ts";
import type { Output } from "../output/output.ts";
import { type ListArgs, projectLedger, withListFlags } from "../project/ledger.ts";
import { wantsJson, withJsonFlags } from "../usage/flags.ts";
import { statusJson } from "../views/status-json.ts";
import { pickRows, taskTable } from "../views/task-table.ts";

const MOST_ROWS = 30;
const BAR_WIDTH = 20;

interface RunningLoop {
  id: string;
  task: { id: string; title: string } | null;
  activity: string | null;
  waiting_until: string | null;
}

export const command = defineCommand({
  options: (parser) =>
    withJsonFlags(withListFlags(parser))
      .positional("task", {
        type: "string",
        describe: "Tell this task's story: attempts, receipts, evidence and commit",
      })
      .option("all", { type: "boolean", describe: "List every task of a long list" })
      .example("$0 status", "Progress, and what is going on now")
      .example("$0 status 3", "Everything about task 3"),

  async run(args, context) {
    const { output } = context;
    if (args.task !== undefined) {
      return (await import("../views/task-story.ts")).tellStory(
        context,
        projectLedger(context, args),
        args.task,
        wantsJson(args),
      );
    }
    const status = statusOrEmpty(context, args);
    const { projectRoot } = context.workspace();
    const running = runningLoops(projectRoot).map(({ id }): RunningLoop => {
      const live = readLiveStatus(projectRoot, id);
      return {
        id,
        task: live?.task ?? null,
        activity: live?.activity ?? null,
        waiting_until: live?.waitingUntil ?? null,
      };
    });
    if (wantsJson(args)) output.json({ ...statusJson(status), running });
    else printStatus(output, status, running, args.all ? Infinity : MOST_ROWS);
  },
});

function statusOrEmpty(context: Context, args: ListArgs): ProjectStatus {
  try {
    return statusOf(projectLedger(context, args));
  } catch (error) {
    if (!(error instanceof NoTaskListError)) throw error;
    return {
      taskList: null,
      progress: { done: 0, total: 0, blocked: 0 },
      next: null,
      costUsd: null,
      tasks: [],
      iteration: 0,
      lastRun: null,
    };
  }
}

function printStatus(output: Output, status: ProjectStatus, running: RunningLoop[], mostRows: number): void {
  const { progress, next, lastRun, tasks } = status;
  const { total } = progress;
  const row = (label: string, text: string): void =>
    output.line(`${output.style("dim", label.padEnd(9))}${oneLine(text, 600)}`);
  output.line(headline(output, status));
  for (const { id, task, activity, waiting_until } of running) {
    const waiting =
      waiting_until &&
      `waiting until ${formatClock(Date.parse(waiting_until), Date.now())}${activity?.replace(/^.*?(?=: )/, "") ?? ""}`;
    row("Running", [id, task && `task ${task.id}`, waiting || activity].filter(Boolean).join(" · "));
  }
  if (running.length === 0 && lastRun) {
    row(
      "Last run",
      lastRun.ended
        ? `${lastRun.message} (${formatClock(Date.parse(lastRun.ended), Date.now())})`
        : "It was cut off. ralph run carries on from there.",
    );
  }
  if (next) row("Next", `${next.id}: ${next.title}`);
  if (total > 0) output.line();
  const upcoming = new Set(tasks.filter((task) => task.status === "open").slice(0, 10));
  const rows = pickRows(tasks, mostRows, (task) => task.attempts > 0 || upcoming.has(task));
  for (const line of taskTable(output, rows)) output.line(line);
  if (rows.length < total) output.line(output.style("dim", `  … and ${total - rows.length} more: ralph status --all`));
}

function headline(output: Output, { taskList, progress, iteration, costUsd }: ProjectStatus): string {
  const { done, total, blocked } = progress;
  if (total === 0 && taskList) return `${oneLine(taskList)} has no tasks yet. Add some, or have ralph plan write them.`;
  if (total === 0) return "There is no task list here. ralph init starts one.";
  const filled = Math.floor((BAR_WIDTH * done) / total);
  const bar = output.style("green", "█".repeat(filled)) + output.style("dim", "░".repeat(BAR_WIDTH - filled));
  const facts = [`${done} of ${total} done`, blocked > 0 && `${blocked} blocked`, iteration > 0 && formatCost(costUsd)];
  return `${output.style("bold", oneLine(taskList ?? "Prompt"))}  ${bar}  ${facts.filter(Boolean).join(" · ")}`;
}
