import type { ToolCall, ToolResult } from "@ralph/agents/events";
import { asFields, asList, asText, type Fields } from "@ralph/agents/fields";
import { filePathOf, toolKind } from "@ralph/agents/tools/tool-kinds";
import { diffArrays } from "diff";

/** The time to compare two texts grows with the square of this. Past it, all of one replaces all of the other. */
const MOST_COMPARED_EDITS = 400;

const linesOf = (text: string): string[] => (text ? text.replace(/\n$/, "").split("\n") : []);

/** The input does not say where in the file the text stands, so lines count from the start of that text. */
function hunk(oldText: string, newText: string): string {
  const [before, after] = [linesOf(oldText), linesOf(newText)];
  const parts = (before.length > 0 && diffArrays(before, after, { maxEditLength: MOST_COMPARED_EDITS })) || [
    { value: before, removed: true, added: false },
    { value: after, removed: false, added: true },
  ];
  const lines = parts.flatMap(({ value, added, removed }) =>
    value.map((line) => (added ? "+" : removed ? "-" : " ") + line),
  );
  const range = ({ length }: string[]): string => (length > 0 ? `1,${length}` : "0,0");
  return `@@ -${range(before)} +${range(after)} @@\n${lines.join("\n")}\n`;
}

const editHunk = (edit: Fields): string =>
  hunk(asText(edit.old_string ?? edit.oldString), asText(edit.new_string ?? edit.newString ?? edit.new_source));

/** The unified diff that the agent gives, or else the change that a successful edit or write must have made. */
export function diffOf(call: ToolCall, result: ToolResult): string | undefined {
  const kind = toolKind(call.name);
  if (result.diff || result.failed || (kind !== "edit" && kind !== "write")) return result.diff;
  const input = asFields(call.input);
  const edits = input.edits ? asList(input.edits).map(asFields) : [input];
  const hunks = kind === "write" ? hunk("", asText(input.content)) : edits.map(editHunk).join("");
  return `--- ${filePathOf(input)}\n+++ ${filePathOf(input)}\n${hunks}`;
}
