import { formatMemories, type Memory } from "@ralph/core/memories/format";
import { count, oneLine, plainText } from "@ralph/core/system/text";
import { headedTable, indentedTable, showPath, underTitles } from "../output/layout.ts";
import type { Output } from "../output/output.ts";
import { isGlobal, type ScopeArgs } from "../project/scope.ts";
import type { JsonArgs } from "../usage/flags.ts";
import { wantsJson } from "../usage/flags.ts";

type Groups = readonly { project: string; memories: Memory[] }[];

export function memoryJson({ id, type, content, tags, created }: Memory, project: string): object {
  return { id, memory_type: type, content, tags, created, project };
}

export function printMemories(output: Output, args: JsonArgs & ScopeArgs, all: Groups): void {
  const groups = all.filter(({ memories }) => memories.length > 0);
  const memories = groups.flatMap((group) => group.memories);
  if (wantsJson(args)) {
    output.json(groups.flatMap((group) => group.memories.map((memory) => memoryJson(memory, group.project))));
  } else if (args.format === "quiet") {
    for (const { id } of memories) output.line(id);
  } else if (memories.length === 0) {
    output.line("No memories found.");
  } else if (args.format === "markdown") {
    const title = (project: string): string => (isGlobal(args) ? `<!-- ${showPath(project)} -->\n` : "");
    output.line(
      plainText(groups.map((group) => title(group.project) + formatMemories(group.memories)).join("\n")).trim(),
    );
  } else if (isGlobal(args)) {
    output.line(drawGlobal(output, groups));
  } else {
    const rows = memories.map((memory) => [memory.id, ...cellsOf(memory)]);
    output.line(headedTable(output, ["ID", "TYPE", "CONTENT", "TAGS"], rows, { shrink: [3, 2] }).join("\n"));
  }
}

function drawGlobal(output: Output, groups: Groups): string {
  const titles = groups.flatMap(({ project, memories }) =>
    memories.map(() => `${project}  (${count(memories.length, "memory", "memories")})`),
  );
  const rows = groups.flatMap(({ memories }) => memories.map(cellsOf));
  const lines = indentedTable(output, rows, { shrink: [2, 1] });
  return underTitles(
    output,
    lines.map((text, row) => ({ title: titles[row] ?? "", text })),
  );
}

function cellsOf({ type, content, tags }: Memory): string[] {
  return [type, oneLine(content), tags.length > 0 ? `[${oneLine(tags.join(", "))}]` : ""];
}
