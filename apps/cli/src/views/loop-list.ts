import { type Loop, type LoopStatus, labelOf, locationOf } from "@ralph/core/loops/list";
import { count, oneLine, plainText } from "@ralph/core/system/text";
import stringWidth from "fast-string-width";
import { formatAge, headedTable, INDENT, indentedTable, showPath, underTitles } from "../output/layout.ts";
import type { Output, Style } from "../output/output.ts";
import { fit } from "../output/table.ts";
import { liveJson, waitingUntil } from "./loop.ts";

/** In the footer's order. */
const STATUS_STYLES: Record<LoopStatus, Style> = {
  running: "green",
  merging: "cyan",
  queued: "cyan",
  "needs-review": "red",
  stale: "yellow",
  orphan: "yellow",
  merged: "dim",
  discarded: "dim",
};

const HEADING = ["ID", "STATUS", "AGE", "LOCATION", "PROMPT"];

export function loopJson(loop: Loop, nowMs: number): object {
  return {
    id: labelOf(loop),
    status: loop.status,
    location: locationOf(loop),
    prompt: loop.prompt,
    age: formatAge(loop.since, nowMs),
    failure_reason: loop.failureReason ?? undefined,
    project: loop.project,
    loop_id: loop.id,
    since: loop.since,
    pid: loop.pid,
    merge_commit: loop.mergeCommit,
    ...liveJson(loop.live),
  };
}

export function drawLocal(output: Output, loops: readonly Loop[], nowMs: number): string {
  const rows = loops.map((loop) => [...firstCells(loop, nowMs), showPath(locationOf(loop)), subjectOf(loop)]);
  const draw = (heading: string[], shrink: number[], cells: string[][]): string[] =>
    headedTable(output, heading, cells, { shrink, paint: statusPainter(output, loops) });
  let table = draw(HEADING, [4], rows);
  // A path is there to be typed, so on a narrow terminal the prompt gives way, and moves below its row.
  const tooWide = table.some((line) => stringWidth(plainText(line)) > (output.columns ?? Infinity));
  if (tooWide) {
    const cells = rows.map((row) => row.slice(0, -1));
    table = draw(HEADING.slice(0, -1), [3], cells);
  }
  const [heading = "", ...lines] = table;
  const widest = Math.max(...[heading, ...lines].map((line) => stringWidth(plainText(line))));
  const body = loops.map(
    (loop, row) =>
      lines[row] + below(output, INDENT, tooWide ? subjectOf(loop) : "") + noteOn(output, loop, INDENT, nowMs),
  );
  return [heading, output.style("dim", "─".repeat(Math.min(widest, output.columns ?? widest))), ...body].join("\n");
}

export function drawGlobal(output: Output, loops: readonly Loop[], nowMs: number): string {
  const rows = loops.map((loop) => [...firstCells(loop, nowMs), subjectOf(loop)]);
  const lines = indentedTable(output, rows, { shrink: [3, 0], paint: statusPainter(output, loops) });
  const body = loops.map((loop, row) => ({
    title: loop.project,
    text: lines[row] + noteOn(output, loop, INDENT + INDENT, nowMs),
  }));
  const tally = Object.keys(STATUS_STYLES).flatMap((status) => {
    const amount = loops.filter((loop) => loop.status === status).length;
    return amount > 0 ? `${amount} ${status}` : [];
  });
  const projects = count(new Set(loops.map(({ project }) => project)).size, "project");
  return `${underTitles(output, body)}\n\n${projects} · ${count(loops.length, "loop")} (${tally.join(", ")})`;
}

function firstCells(loop: Loop, nowMs: number): string[] {
  return [oneLine(labelOf(loop)), loop.status, formatAge(loop.since, nowMs) ?? "-"];
}

/** Of a loop on a task list, the task in hand says more than the list's name. */
function subjectOf({ prompt, live }: Loop): string {
  const task = live?.task;
  return oneLine(task && task.id !== "prompt" ? `Task ${task.id}: ${task.title}` : prompt, 100);
}

function statusPainter(output: Output, loops: readonly Loop[]): (text: string, row: number, column: number) => string {
  return (text, row, column) =>
    column === 1 ? output.style(STATUS_STYLES[loops[row]?.status ?? "stale"], text) : text;
}

/** For a loop that needs review or waits. */
function noteOn(output: Output, { status, failureReason, live }: Loop, indent: string, nowMs: number): string {
  const failure =
    failureReason &&
    `Merge ${status === "queued" ? "waits" : "failed"}: ${failureReason.replace(/^merge failed:\s*/i, "")}`;
  const note = failure || waitingUntil(live, nowMs);
  return below(output, `${indent}↳ `, note ?? "");
}

/** A further line, with its line break; "" where there is nothing to say. */
function below(output: Output, lead: string, text: string): string {
  return text && `\n${output.style("dim", lead + fit(oneLine(text, 500), (output.columns ?? Infinity) - lead.length))}`;
}
