import { type Loop, type LoopStatus, labelOf, listLoops, locationOf } from "@ralph/core/loops/list";
import { formatClock } from "@ralph/core/system/format";
import { count, oneLine, plainText } from "@ralph/core/system/text";
import stringWidth from "string-width";
import { defineCommand } from "../../command.ts";
import { formatAge, headedTable, INDENT, indentedTable, showPath, underTitles } from "../../output/layout.ts";
import type { Output, Style } from "../../output/output.ts";
import { fit } from "../../output/table.ts";
import { isGlobal, readInScope, withScopeFlags } from "../../project/scope.ts";
import { wantsJson, withJsonFlags } from "../../usage/flags.ts";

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

export const command = defineCommand({
  options: (parser) =>
    withScopeFlags(withJsonFlags(parser), "List the loops of every known project")
      .option("all", { alias: "a", type: "boolean", describe: "Also list merged and discarded loops" })
      .example("$0 loops", "This project's loops")
      .example("$0 loops -g", "Every loop on this machine"),

  async run(args, context) {
    const { output } = context;
    const projects = await readInScope(args, context, (root) => listLoops(root, { all: args.all }));
    const loops = projects.flatMap((project) => project.loops);
    const nowMs = Date.now();
    if (wantsJson(args)) output.json(loops.map((loop) => loopJson(loop, nowMs)));
    else if (loops.length === 0) output.line("No loops found.");
    else output.line(isGlobal(args) ? drawGlobal(output, loops, nowMs) : drawLocal(output, loops, nowMs));
  },
});

function loopJson(loop: Loop, nowMs: number): object {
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
    task: loop.live?.task,
    iteration: loop.live?.iteration,
    activity: loop.live?.activity,
    waiting_until: loop.live?.waitingUntil ?? undefined,
  };
}

function drawLocal(output: Output, loops: readonly Loop[], nowMs: number): string {
  const rows = loops.map((loop) => [...firstCells(loop, nowMs), showPath(locationOf(loop)), oneLine(loop.prompt, 100)]);
  const [heading = "", ...lines] = headedTable(output, ["ID", "STATUS", "AGE", "LOCATION", "PROMPT"], rows, {
    shrink: [4, 3],
    paint: statusPainter(output, loops),
  });
  const widest = Math.max(...[heading, ...lines].map((line) => stringWidth(plainText(line))));
  const body = loops.map((loop, row) => lines[row] + noteOn(output, loop, INDENT, nowMs));
  return [heading, output.style("dim", "─".repeat(Math.min(widest, output.columns ?? widest))), ...body].join("\n");
}

function drawGlobal(output: Output, loops: readonly Loop[], nowMs: number): string {
  const rows = loops.map((loop) => [...firstCells(loop, nowMs), oneLine(loop.prompt, 100)]);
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

function statusPainter(output: Output, loops: readonly Loop[]): (text: string, row: number, column: number) => string {
  return (text, row, column) =>
    column === 1 ? output.style(STATUS_STYLES[loops[row]?.status ?? "stale"], text) : text;
}

/** A further line, with its line break, for a loop that needs review or waits. */
function noteOn(output: Output, { failureReason, live }: Loop, indent: string, nowMs: number): string {
  const untilMs = Date.parse(live?.waitingUntil ?? "");
  const failure = failureReason && `Merge failed: ${failureReason.replace(/^merge failed:\s*/i, "")}`;
  const note = failure || (untilMs && `waiting until ${formatClock(untilMs, nowMs)}`);
  if (!note) return "";
  const lead = `${indent}↳ `;
  return `\n${output.style("dim", lead + fit(oneLine(note, 500), (output.columns ?? Infinity) - lead.length))}`;
}
