import { clip } from "@ralph/core/system/text";
import type { ToolCall } from "../events.ts";
import { asFields, asList, asText, type Fields } from "../fields.ts";
import { filePathOf, toolKind } from "./tool-kinds.ts";

/** Diffs are for a person to glance at; git has the whole change. */
const DIFF_LENGTH = 8000;
const SEARCHED_LENGTH = 64 * 1024;

export const clipDiff = (diff: string): string => clip(diff, DIFF_LENGTH);

export const unifiedDiff = (path: string, hunks: string): string => clipDiff(`--- ${path}\n+++ ${path}\n${hunks}`);

function marked(mark: string, text: string): string[] {
  if (!text) return [];
  const lines = clip(text, DIFF_LENGTH / 2).split("\n");
  if (lines.at(-1) === "") lines.pop();
  return lines.map((line) => mark + line);
}

/** The input does not say where in the file the text stands, so lines count from the start of that text. */
function hunk(before: string, after: string): string {
  const removed = marked("-", before);
  const added = marked("+", after);
  const range = (lines: string[]): string => (lines.length > 0 ? `1,${lines.length}` : "0,0");
  return `@@ -${range(removed)} +${range(added)} @@\n${removed.concat(added).join("\n")}\n`;
}

const editHunk = (edit: Fields): string =>
  hunk(asText(edit.old_string ?? edit.oldString), asText(edit.new_string ?? edit.newString ?? edit.new_source));

/** The change that a successful edit or write must have made. */
export function impliedDiff(call: ToolCall): string | undefined {
  const kind = toolKind(call.name);
  if (kind !== "edit" && kind !== "write") return undefined;
  const input = asFields(call.input);
  if (kind === "write") return unifiedDiff(filePathOf(input), hunk("", asText(input.content)));
  const edits = input.edits ? asList(input.edits).slice(0, 20).map(asFields) : [input];
  return unifiedDiff(filePathOf(input), edits.map(editHunk).join(""));
}

const COMMITTING_COMMAND = /\bgit\s[^\n;&|]{0,200}?\b(?:commit|revert|cherry-pick)\b/;
const COMMIT_LINE = /^\[(?:detached HEAD|[^\s\]]+)(?: \([^)\n]{1,40}\))? [0-9a-f]{7,64}\](?= )/gm;

/** Commits that git itself confirmed, in the output of a command that makes them. */
export function commitsMade(call: ToolCall, output: string): string[] | undefined {
  if (toolKind(call.name) !== "shell") return undefined;
  if (!COMMITTING_COMMAND.test(asText(asFields(call.input).command).slice(0, SEARCHED_LENGTH))) return undefined;
  const openings = output.slice(-SEARCHED_LENGTH).match(COMMIT_LINE);
  return openings?.map((opening) => opening.slice(opening.lastIndexOf(" ") + 1, -1));
}
