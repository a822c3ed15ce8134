import { newestFirst, readMemories } from "@ralph/core/memories/read";
import { defineCommand } from "../../command.ts";
import { agentWorkspace, readInScope, withScopeFlags } from "../../project/scope.ts";
import { countFlag } from "../../usage/flags.ts";
import { printMemories } from "../../views/memory.ts";
import { tagsFlag, typesFlag, withFormatFlags } from "./flags.ts";

export const command = defineCommand({
  options: (parser) =>
    withScopeFlags(withFormatFlags(parser), "List the memories of every known project")
      .option("type", typesFlag("Only these kinds"))
      .option("tags", tagsFlag("Only those with any of these tags"))
      .option("last", countFlag("last", "Only the newest N of each project")),
  examples: [["$0 tools memory list -g -t fix", "The fixes that agents found, in every project"]],

  async run(args, context) {
    const filter = { types: args.type, tags: args.tags };
    const groups = await readInScope(args, context, (root) => readMemories(root, filter), agentWorkspace);
    for (const group of groups) {
      const newest = new Set(newestFirst(group.memories).slice(0, args.last));
      group.memories = group.memories.filter((memory) => newest.has(memory));
    }
    printMemories(context.output, args, groups);
  },
});
