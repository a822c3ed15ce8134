// What each kind of entry looks like in a feed.

import type { AgentEvent, ToolCall, ToolResult } from "@ralph/agents/events";
import { asFields, asNumber, asText } from "@ralph/agents/fields";
import type { LoopEvent } from "@ralph/agents/loop-events";
import { narrateAgentEvent } from "@ralph/agents/narrate-agent";
import { type Narration, narrateLoopEvent } from "@ralph/agents/narrate-loop";
import { toolKind } from "@ralph/agents/tools/tool-kinds";
import { clip, count, listSome, oneLine } from "@ralph/core/system/text";
import { countChanges } from "../../lib/diff.ts";
import type { Row } from "../../lib/protocol.ts";
import { diffOf } from "./call-diff.ts";
import type { Marker } from "./markers.ts";
import { leftOut, readable, shortenInput, shortenText } from "./shorten.ts";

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

/** Markdown's bold, in which agents set their labels. It stands between words, unlike a glob or a power. */
const BOLD = /(?<![\p{L}\d)])\*\*(\p{L}[^*`]*)\*\*(?![\p{L}\d(])/gu;

const fit = (text: string, length: number, whole: boolean): string => shortenText(text, whole ? Infinity : length);

/** The start of a text as one line. */
const headline = (text: string, length: number): string =>
  oneLine(readable(text.trimStart().slice(0, 8 * length)), length);

export function noticeRow(summary: string, tone: Narration["tone"], failed = false): Row & { type: "notice" } {
  return { type: "notice", summary, tone, failed };
}

export function callRow(call: ToolCall, { model, sessionId }: Caller, whole: boolean): Row & { type: "tool_call" } {
  const command = asText(asFields(call.input).command);
  return {
    type: "tool_call",
    summary: call.summary,
    tone: "plain",
    failed: false,
    toolName: clip(call.name, NAME_LENGTH),
    toolUseId: clip(call.id, NAME_LENGTH),
    input: shortenInput(call.input, whole),
    command: command ? fit(command, COMMAND_LENGTH, whole) : undefined,
    model,
    sessionId,
  };
}

export function pairedRow(
  call: ToolCall,
  caller: Caller,
  result: ToolResult,
  durationMs: number | null,
  whole: boolean,
): Row {
  const diff = diffOf(call, result);
  // Spreading is several times slower, and this runs for every other line.
  return Object.assign(callRow(call, caller, whole) as Omit<ReturnType<typeof callRow>, "type">, {
    type: "tool_paired" as const,
    tone: result.failed ? "bad" : result.commits ? "good" : "plain",
    failed: result.failed,
    durationMs,
    resultContent: fit(result.output, diff ? BRIEF_LENGTH : TEXT_LENGTH, whole),
    resultSummary: summariseResult(call, result),
    diff: diff && fit(diff, DIFF_LENGTH, whole),
    changes: diff ? countChanges(diff) : undefined,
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

export function unmatchedRow(result: ToolResult, whole: boolean): Row {
  return {
    type: "tool_result",
    summary: `${result.failed ? "A tool failed" : "A tool's result"}: ${headline(result.output, 120)}`,
    tone: result.failed ? "bad" : "plain",
    failed: result.failed,
    toolUseId: clip(result.id, NAME_LENGTH),
    content: fit(result.output, TEXT_LENGTH, whole),
    durationMs: null,
  };
}

export function speechRow(text: string, reasoning: boolean, whole: boolean): Row {
  const summary = headline(text, 300).replace(BOLD, "$1");
  const fullText = fit(text, 2 * TEXT_LENGTH, whole);
  return { type: "thinking", summary, tone: "plain", failed: false, excerpt: clip(summary, 120), fullText, reasoning };
}

export function rawRow(line: string, whole: boolean): Row | null {
  const summary = headline(line, 300);
  if (DECORATION.test(summary)) return null;
  return { type: "raw", summary, tone: "plain", failed: false, line: fit(line, TEXT_LENGTH, whole) };
}

export function scriptRow(marker: Marker, line: string, whole: boolean): Row | null {
  if (marker.type !== "iteration") return rawRow(line, whole);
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

export function ralphRow(event: LoopEvent, timeMs: number, whole: boolean): Row | null {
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
  if (event.type === "task_blocked") return { ...row, output: fit(asText(event.reason), TEXT_LENGTH, whole) };
  if (event.type === "iteration_finished" && event.outcome === "refused") return { ...row, refused: true };
  if (event.type !== "check_finished") return row;
  const [excerpt, all] = [asText(event.output), asText(event.wholeOutput)];
  const rest = all.length > excerpt.length ? `\n${leftOut(all.length - excerpt.length)}` : "";
  return {
    ...row,
    command: fit(asText(event.command), COMMAND_LENGTH, whole),
    output: (whole ? readable(all || excerpt) : shortenText(excerpt, 2 * TEXT_LENGTH) + rest) || undefined,
    durationMs: asNumber(event.durationMs),
  };
}
