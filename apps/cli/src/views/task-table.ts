import { describeFlag } from "@ralph/core/state/flag-text";
import type { TaskReport } from "@ralph/core/state/status";
import { formatCost, formatDuration } from "@ralph/core/system/format";
import { count, oneLine, shellQuote } from "@ralph/core/system/text";
import type { ListStatus } from "@ralph/core/task-list/suggest";
import { hanging } from "../output/hanging.ts";
import type { Output, Style } from "../output/output.ts";
import { formatTable } from "../output/table.ts";
import { linksOf } from "./task.ts";

export function stateOf({ status, verified }: TaskReport): string {
  return status === "done" && !verified ? "unverified" : status;
}

const STYLES: Record<string, Style> = { done: "green", unverified: "yellow", blocked: "red" };

/** One row for each of these tasks of the list, with its reason and the way back to its work beneath. */
export function taskTable(output: Output, { suggest }: ListStatus, tasks: readonly TaskReport[]): string[] {
  const showsCost = tasks.some((task) => task.costUsd !== null);
  const rows = tasks.map((task) => [
    stateOf(task),
    oneLine(task.id, 24),
    oneLine(task.title, 100),
    [
      task.verified && task.proof,
      task.commit?.slice(0, 7),
      task.machine && `on ${oneLine(task.machine, 60)}`,
      task.attempts > 1 && count(task.attempts, "attempt"),
      task.seconds >= 1 && formatDuration(task.seconds * 1000),
      showsCost && (task.costUsd !== null || task.attempts > 0) && formatCost(task.costUsd),
    ]
      .filter(Boolean)
      .join(" · "),
  ]);
  const lines = formatTable(rows, {
    columns: output.columns && output.columns - 2,
    shrink: [2, 3],
    paint(text, _row, column) {
      const style = column === 0 ? STYLES[text] : column === 3 && text ? "dim" : undefined;
      return style ? output.style(style, text) : text;
    },
  });
  return tasks.flatMap((task, index) => {
    const reason = task.reason && hanging(output, 6, oneLine(task.reason, 600));
    // Never wrapped, so that the command can be copied.
    const wayBack = task.asks
      ? oneLine(`reply with: ${suggest(`answer ${shellQuote(task.id)} "…"`)}`, 2000)
      : task.status === "blocked" &&
        task.branch &&
        oneLine(
          `its work is on ${task.branch}; take it back with: ${suggest(`unblock ${shellQuote(task.id)} --restore`)}`,
          2000,
        );
    const notes = [reason, wayBack, linksOf(task).join("  ")].flatMap((note) =>
      note ? `    ${output.style("dim", `↳ ${note}`)}` : [],
    );
    const flags = task.flags.map(
      (flag) => `    ${output.style("yellow", `! ${hanging(output, 6, oneLine(describeFlag(flag), 600))}`)}`,
    );
    return [`  ${lines[index]}`, ...notes, ...flags];
  });
}

/** The same, for the rows picked from a long list, with the way to see the rest. */
export function shortTaskTable(output: Output, status: ListStatus, rows: readonly TaskReport[]): string[] {
  const left = status.progress.total - rows.length;
  const more = left > 0 ? [output.style("dim", `  … and ${left} more: ${status.suggest("status --all")}`)] : [];
  return [...taskTable(output, status, rows), ...more];
}

/** The tasks worth a row: all of a short list; of a long one, those that `matters` picks, newest last. */
export function pickRows(
  tasks: readonly TaskReport[],
  most: number,
  matters: (task: TaskReport) => boolean,
): TaskReport[] {
  if (tasks.length <= most) return [...tasks];
  const troubled = tasks
    .filter(
      (task) =>
        task.status === "blocked" ||
        task.branch ||
        (task.pullRequestUrl && task.status === "open") ||
        task.flags.length > 0,
    )
    .slice(0, most);
  const others = tasks.filter((task) => !troubled.includes(task) && matters(task));
  const shown = new Set([...troubled, ...others.slice(Math.max(0, others.length - (most - troubled.length)))]);
  return tasks.filter((task) => shown.has(task));
}
