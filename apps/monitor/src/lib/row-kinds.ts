// What the server's search and the page's filter agree on. No Node imports here.

import { type ToolKind, toolKind } from "@ralph/agents/tools/tool-kinds";
import type { Row } from "./protocol.ts";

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

export function kindOfTool(name: string): RowKind {
  const kind = toolKind(name);
  return (kind && TOOL_KINDS[kind]) ?? "tool";
}

export function kindOf(row: Row): RowKind {
  switch (row.type) {
    case "tool_call":
    case "tool_paired":
      return kindOfTool(row.toolName);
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

export const CATEGORIES = {
  All: () => true,
  Problems: (row) => row.failed || row.tone === "bad" || row.tone === "warning",
  Commands: (row) => "command" in row && row.command !== undefined,
  Edits: (row) => kindOf(row) === "edit",
  Messages: (row) => kindOf(row) === "message",
  Milestones: (row) => kindOf(row) === "loop" && row.tone !== "plain",
} satisfies Record<string, (row: Row) => boolean>;

export type Category = keyof typeof CATEGORIES;

export const CATEGORY_NAMES = Object.keys(CATEGORIES) as Category[];
