import { formatMemory } from "@ralph/core/memories/format";
import { readMemories } from "@ralph/core/memories/read";
import { oneLine, plainText } from "@ralph/core/system/text";
import { defineCommand } from "../../command.ts";
import { withScopeFlags } from "../../project/scope.ts";
import { wantsJson } from "../../usage/flags.ts";
import { memoryJson } from "../../views/memory.ts";
import { noSuchMemory, oneProject, withFormatFlags } from "./flags.ts";

export const command = defineCommand({
  options: (parser) =>
    withScopeFlags(withFormatFlags(parser)).positional("id", {
      type: "string",
      demandOption: true,
      describe: "The memory's id",
    }),
  examples: [["$0 tools memory show mem-1772359200-0a3f", "All of its lines"]],

  async run(args, context) {
    const { output } = context;
    const project = await oneProject(args, context);
    const memory = readMemories(project).memories.find(({ id }) => id === args.id.toLowerCase());
    if (!memory) throw noSuchMemory(args.id, project);
    if (wantsJson(args)) return output.json(memoryJson(memory, project));
    if (args.format === "quiet") return output.line(memory.id);
    if (args.format === "markdown") return output.line(plainText(formatMemory(memory)).trimEnd());
    const facts = [memory.id, memory.type, memory.created, memory.tags.join(", ")].filter(Boolean);
    output.line(`${output.style("bold", oneLine(facts.join(" · "), 500))}\n${plainText(memory.content)}`);
  },
});
