import { type ToolKind, toolKind } from "@ralph/agents/tools/tool-kinds";
import type { MonitorEvent } from "../../lib/protocol.ts";
import type { IconName } from "./icons.ts";
import type { Colour } from "./loop-status.ts";

export type RowKind = "command" | "edit" | "read" | "search" | "tool" | "message" | "loop" | "raw";

const TOOL_KINDS: Partial<Record<ToolKind, RowKind>> = {
  shell: "command",
  edit: "edit",
  write: "edit",
  patch: "edit",
  read: "read",
  fetch: "read",
  list: "search",
  glob: "search",
  grep: "search",
  webSearch: "search",
};

export function kindOf(event: MonitorEvent): RowKind {
  switch (event.type) {
    case "tool_call":
    case "tool_paired": {
      const kind = toolKind(event.toolName);
      return (kind && TOOL_KINDS[kind]) ?? "tool";
    }
    case "tool_result":
      return "tool";
    case "thinking":
      return "message";
    case "raw":
      return "raw";
    default:
      return "loop";
  }
}

export function colourOf({ failed, tone }: MonitorEvent): Colour {
  if (failed) return "bad";
  return tone === "heading" ? "plain" : tone;
}

const COLOUR_ICONS: Partial<Record<Colour, IconName>> = { bad: "cross", warning: "alert", good: "check" };

export function iconOf(event: MonitorEvent): IconName {
  const kind = kindOf(event);
  if (event.tone === "heading") return "loop";
  return COLOUR_ICONS[colourOf(event)] ?? (kind === "loop" || kind === "raw" ? "dot" : kind);
}

export interface Detail {
  label: string;
  text: string;
  format: "code" | "diff" | "prose";
}

function detail(label: string, text: string | undefined, format: Detail["format"] = "code"): Detail[] {
  return text?.trim() ? [{ label, text: text.trimEnd(), format }] : [];
}

/** One argument to a line, with strings as they are: JSON would show a file's text as one line of escapes. */
function inputText(input: unknown): string {
  const text = (value: unknown): string => (typeof value === "string" ? value : (JSON.stringify(value) ?? ""));
  if (typeof input !== "object" || input === null || Array.isArray(input)) return text(input ?? "");
  return Object.entries(input)
    .map(([name, value]) => `${name}: ${text(value)}`)
    .join("\n");
}

/** What a row opens to. Every row opens to something, since its one line may have been cut off. */
export function detailsOf(event: MonitorEvent): Detail[] {
  const details = ownDetails(event);
  return details.length > 0 ? details : detail("Event", event.summary, "prose");
}

function ownDetails(event: MonitorEvent): Detail[] {
  switch (event.type) {
    case "tool_call":
    case "tool_paired": {
      const result = event.type === "tool_paired" ? event : null;
      const command = detail("Command", event.command);
      const diff = detail("Diff", result?.diff, "diff");
      const what = command.length + diff.length > 0 ? [...command, ...diff] : detail("Input", inputText(event.input));
      return [...what, ...detail("Output", result?.resultContent)];
    }
    case "tool_result":
      return detail("Output", event.content);
    case "thinking":
      return detail(event.reasoning ? "Thinking" : "Message", event.fullText, "prose");
    case "raw":
      return detail("Line", event.line);
    case "notice":
      return [...detail("Command", event.command), ...detail("Output", event.output)];
    default:
      return [];
  }
}
