import type { ToolResult } from "../events.ts";
import { asFields, asList, asNumber, asText, type Fields, textOfBlocks } from "../fields.ts";

function hunkText(hunk: Fields): string {
  const range = (start: unknown, length: unknown): string => `${asNumber(start) ?? 0},${asNumber(length) ?? 0}`;
  const lines = asList(hunk.lines).map(asText).join("\n");
  return `@@ -${range(hunk.oldStart, hunk.oldLines)} +${range(hunk.newStart, hunk.newLines)} @@\n${lines}\n`;
}

/** A `tool_result` block, with the `tool_use_result` that stands beside its message. */
export function claudeToolResult(block: Fields, details: Fields): ToolResult {
  const failed = block.is_error === true;
  const result: ToolResult = {
    id: asText(block.tool_use_id),
    failed,
    output: asText(block.content) || textOfBlocks(block.content),
  };
  if (failed) {
    result.output = /^<tool_use_error>(.*)<\/tool_use_error>$/s.exec(result.output)?.[1] ?? result.output;
    const exitCode = /^Exit code (\d+)/.exec(result.output)?.[1];
    if (exitCode) result.exitCode = Number(exitCode);
  }
  const hunks = asList(details.structuredPatch);
  const path = asText(details.filePath);
  if (hunks.length > 0) result.diff = `--- ${path}\n+++ ${path}\n${hunks.map(asFields).map(hunkText).join("")}`;
  const commit = asText(asFields(asFields(details.gitOperation).commit).sha);
  if (commit) result.commits = [commit];
  return result;
}
