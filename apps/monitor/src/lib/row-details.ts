import { toolKind } from "@ralph/agents/tools/tool-kinds";
import type { Row } from "./protocol.ts";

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

function changedFiles({ toolName, input }: { toolName: string; input: unknown }): Detail[] {
  const changes = toolKind(toolName) === "patch" && (input as { changes?: unknown } | null)?.changes;
  if (!Array.isArray(changes)) return [];
  const files = changes.map((change) => (typeof change === "string" ? change : `${change?.kind} ${change?.path}`));
  return [...detail("Files", files.join("\n")), ...detail("Diff", "Codex gives no diff. The commit has it.", "prose")];
}

/** What a row opens to. Every row opens to something, since its one line may have been cut off. */
export function detailsOf(row: Row): Detail[] {
  const details = ownDetails(row);
  return details.length > 0 ? details : detail("Event", row.summary, "prose");
}

function ownDetails(row: Row): Detail[] {
  switch (row.type) {
    case "tool_call":
    case "tool_paired": {
      const result = row.type === "tool_paired" ? row : null;
      const change = result?.diff ? detail("Diff", result.diff, "diff") : changedFiles(row);
      const what = [...detail("Command", row.command), ...change];
      return [
        ...(what.length > 0 ? what : detail("Input", inputText(row.input))),
        ...detail("Output", result?.resultContent),
      ];
    }
    case "tool_result":
      return detail("Output", row.content);
    case "thinking":
      return detail(row.reasoning ? "Thinking" : "Message", row.fullText, "prose");
    case "raw":
      return detail("Line", row.line);
    case "notice":
      return [...detail("Command", row.command), ...detail("Output", row.output)];
    default:
      return [];
  }
}

/** The server marks what it leaves out of a text, and of a tool's input. */
export const isShortened = ({ label, text }: Detail): boolean =>
  label === "Input" || label === "Files" ? text.includes("…") : /^\[\d+ characters left out\]$/m.test(text);
