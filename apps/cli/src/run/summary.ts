import { formatCost, formatDuration } from "@ralph/core/system/format";
import { count, oneLine, plainText } from "@ralph/core/system/text";
import { needsNoWork } from "@ralph/core/task-list/select";
import type { RunSummary } from "@ralph/loop";
import type { Output } from "../output/output.ts";
import { heldNotice } from "../views/held-settings.ts";
import { pickRows, shortTaskTable, stateOf } from "../views/task-table.ts";

const MOST_ROWS = 25;

export function printSummary(output: Output, summary: RunSummary): void {
  const { status, exitCode, editedSettings } = summary;
  const { done, total, blocked } = status.progress;
  const unverified = status.tasks.filter((task) => stateOf(task) === "unverified").length;
  const flagged = status.tasks.filter((task) => task.flags.length > 0).length;
  const totals = [
    `${done} of ${total} done${unverified > 0 ? ` (${unverified} unverified)` : ""}`,
    ...(flagged > 0 ? [`${flagged} flagged`] : []),
    ...(blocked > 0 ? [`${blocked} blocked`] : []),
    count(summary.iterations, "iteration"),
    formatDuration(summary.durationMs),
    ...(summary.iterations > 0 ? [formatCost(summary.costUsd)] : []),
  ];
  const style = exitCode === 0 ? "green" : exitCode === 1 ? "red" : "yellow";
  output.line(`\n${output.style(style, `${exitCode === 0 ? "✓" : "■"} ${summary.message}`)}`);
  output.line(`  ${totals.join(" · ")}\n`);

  const rows = pickRows(status.tasks, MOST_ROWS, (task) => task.attempts > 0 || task.id === status.next?.id);
  for (const line of shortTaskTable(output, status, rows)) output.line(line);
  const notes = [...summary.notes, ...(editedSettings.length > 0 ? [heldNotice(editedSettings)] : [])];
  if (notes.length > 0) output.line();
  for (const note of notes) output.line(output.style("yellow", `! ${oneLine(note, 1000)}`));
  const next = summary.hint ?? status.suggest(status.tasks.every(needsNoWork) ? "report" : "run");
  output.line(`\n${output.style("bold", "Next:")} ${plainText(next).replaceAll("\n", "\n      ")}`);
}
