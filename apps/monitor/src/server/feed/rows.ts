// What each kind of entry looks like in a feed.

import type { AgentEvent, ToolCall, ToolResult } from "@ralph/agents/events";
import { asFields, asNumber, asText } from "@ralph/agents/fields";
import type { LoopEvent } from "@ralph/agents/loop-events";
import { narrateAgentEvent } from "@ralph/agents/narrate-agent";
import { type Narration, narrateLoopEvent } from "@ralph/agents/narrate-loop";
import { toolKind } from "@ralph/agents/tools/tool-kinds";
import { clip, count, listSome, oneLine } from "@ralph/core/system/text";
import type { MonitorEvent } from "../../lib/protocol.ts";
import type { Marker } from "./markers.ts";
import { shortenInput, shortenText } from "./shorten.ts";

type Without<Union, Key extends PropertyKey> = Union extends unknown ? Omit<Union, Key> : never;

/** An event without its place in a feed. */
export type Row = Without<
  MonitorEvent,
  "id" | "seq" | "order" | "vmName" | "loopId" | "timestamp" | "nested" | "worker"
>;

/** Who made a call. */
export interface Caller {
  model: string | null;
  sessionId: string | null;
}

const TEXT_LENGTH = 2000;
const DIFF_LENGTH = 3000;
const COMMAND_LENGTH = 1000;
/** Beside a diff, the output only says that the edit was made. */
const BRIEF_LENGTH = 300;
const NAME_LENGTH = 100;

/** A line that is only a rule, as scripts draw around their headers. */
const DECORATION = /^[\s=\-_*#~\u2500-\u257f]*$/;

/** Markdown's bold, in which agents set their labels. A word must follow, so that no glob is taken for it. */
const BOLD = /\*\*(\p{L}[^*`]*)\*\*/gu;

export function noticeRow(summary: string, tone: Narration["tone"], failed = false): Row & { type: "notice" } {
  return { type: "notice", summary, tone, failed };
}

export function callRow(call: ToolCall, { model, sessionId }: Caller): Row & { type: "tool_call" } {
  const command = asText(asFields(call.input).command);
  return {
    type: "tool_call",
    summary: call.summary,
    tone: "plain",
    failed: false,
    toolName: clip(call.name, NAME_LENGTH),
    toolUseId: clip(call.id, NAME_LENGTH),
    input: shortenInput(call.input),
    command: command ? shortenText(command, COMMAND_LENGTH) : undefined,
    model,
    sessionId,
  };
}

export function pairedRow(call: ToolCall, caller: Caller, result: ToolResult, durationMs: number | null): Row {
  // Spreading is several times slower, and this runs for every other line.
  return Object.assign(callRow(call, caller) as Omit<ReturnType<typeof callRow>, "type">, {
    type: "tool_paired" as const,
    tone: result.failed ? "bad" : result.commits ? "good" : "plain",
    failed: result.failed,
    durationMs,
    resultContent: shortenText(result.output, result.diff ? BRIEF_LENGTH : TEXT_LENGTH),
    resultSummary: summariseResult(call, result),
    diff: result.diff && shortenText(result.diff, DIFF_LENGTH),
  });
}

function summariseResult(call: ToolCall, { failed, exitCode, commits, output }: ToolResult): string {
  if (failed) return exitCode ? `failed, exit ${exitCode}` : "failed";
  if (commits)
    return `committed ${listSome(
      commits.map((id) => id.slice(0, 7)),
      3,
    )}`;
  if (exitCode !== undefined) return `exit ${exitCode}`;
  if (toolKind(call.name) !== "glob") return "completed";
  const found =
    output.match(/^Found (\d+)/)?.[1] ?? (/^No files/i.test(output) ? 0 : output.match(/^[^\s(]/gm)?.length);
  return `${count(Number(found ?? 0), "file")} found`;
}

export function unmatchedRow(result: ToolResult): Row {
  return {
    type: "tool_result",
    summary: `${result.failed ? "A tool failed" : "A tool's result"}: ${oneLine(result.output, 120)}`,
    tone: result.failed ? "bad" : "plain",
    failed: result.failed,
    toolUseId: clip(result.id, NAME_LENGTH),
    content: shortenText(result.output, TEXT_LENGTH),
    durationMs: null,
  };
}

export function speechRow(text: string, reasoning: boolean): Row {
  const summary = oneLine(text, 300).replace(BOLD, "$1");
  const fullText = shortenText(text, 2 * TEXT_LENGTH);
  return { type: "thinking", summary, tone: "plain", failed: false, excerpt: clip(summary, 120), fullText, reasoning };
}

export function rawRow(line: string): Row | null {
  const summary = oneLine(line, 300);
  if (DECORATION.test(summary)) return null;
  return { type: "raw", summary, tone: "plain", failed: false, line: shortenText(line, TEXT_LENGTH) };
}

export function scriptRow(marker: Marker, line: string): Row | null {
  if (marker.type !== "iteration") return rawRow(line);
  const iterationNumber = marker.number;
  return {
    type: "iteration",
    summary: `Iteration ${iterationNumber}`,
    tone: "heading",
    failed: false,
    iterationNumber,
  };
}

/** For a notice or a result. `isRalphs`: Ralph will report a failure itself, and that is the one to count. */
export function agentNewsRow(event: AgentEvent, isRalphs: boolean): Row | null {
  const narration = narrateAgentEvent(event);
  if (!narration) return null;
  const failure = event.type === "result" ? event.failure : null;
  const failed = failure !== null && failure.kind !== "usage_limit" && !isRalphs;
  return { ...noticeRow(narration.text, narration.tone, failed), output: failure?.hint };
}

export function ralphRow(event: LoopEvent, timeMs: number): Row | null {
  const narration = narrateLoopEvent(event, timeMs);
  if (!narration) return null;
  const { text: summary, tone } = narration;
  if (event.type === "iteration_started") {
    return { type: "iteration", summary, tone, failed: false, iterationNumber: asNumber(event.iteration) ?? 0 };
  }
  // A refused claim and an unfinished run follow from a failure that has been counted.
  const isEcho =
    (event.type === "iteration_finished" && event.outcome === "refused") ||
    (event.type === "run_ended" && event.reason !== "error");
  const row = noticeRow(summary, tone, tone === "bad" && !isEcho);
  if (event.type === "task_blocked") return { ...row, output: shortenText(asText(event.reason), TEXT_LENGTH) };
  if (event.type !== "check_finished") return row;
  return {
    ...row,
    command: shortenText(asText(event.command), COMMAND_LENGTH),
    output: shortenText(asText(event.output), TEXT_LENGTH) || undefined,
    durationMs: asNumber(event.durationMs),
  };
}
