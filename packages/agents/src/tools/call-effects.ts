import type { ToolCall } from "../events.ts";
import { asFields, asText } from "../fields.ts";
import { toolKind } from "./tool-kinds.ts";

const SEARCHED_LENGTH = 64 * 1024;

const COMMITTING_COMMAND = /\bgit\s[^\n;&|]{0,200}?\b(?:commit|revert|cherry-pick)\b/;
const COMMIT_LINE = /^\[(?:detached HEAD|[^\s\]]+)(?: \([^)\n]{1,40}\))? [0-9a-f]{7,64}\](?= )/gm;

/** Commits that git itself confirmed, in the output of a command that makes them. */
export function commitsMade(call: ToolCall, output: string): string[] | undefined {
  if (toolKind(call.name) !== "shell") return undefined;
  if (!COMMITTING_COMMAND.test(asText(asFields(call.input).command).slice(0, SEARCHED_LENGTH))) return undefined;
  const openings = output.slice(-SEARCHED_LENGTH).match(COMMIT_LINE);
  return openings?.map((opening) => opening.slice(opening.lastIndexOf(" ") + 1, -1));
}
