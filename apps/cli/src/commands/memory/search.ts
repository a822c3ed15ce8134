import { readMemories } from "@ralph/core/memories/read";
import { count } from "@ralph/core/system/text";
import { defineCommand } from "../../command.ts";
import { agentWorkspace, readInScope, withScopeFlags } from "../../project/scope.ts";
import { freeText } from "../../usage/free-text.ts";
import { printMemories } from "../../views/memory.ts";
import { tagsFlag, typesFlag, withFormatFlags } from "./flags.ts";

const MOST_MATCHES = 10;

export const command = defineCommand({
  options: (parser) =>
    withScopeFlags(withFormatFlags(parser), "Search every known project")
      .positional("query", { type: "string", describe: "Part of the text or of a tag, in any letter case" })
      .option("type", typesFlag("Only these kinds"))
      .option("tags", tagsFlag("Only those with any of these tags"))
      .option("all", { type: "boolean", describe: `Show more than ${MOST_MATCHES} matches for a project` }),
  examples: [["$0 tools memory search postgres -g", "What any project has learnt about it"]],

  async run(args, context) {
    const filter = { query: freeText(args.query, args), types: args.type, tags: args.tags };
    const groups = await readInScope(args, context, (root) => readMemories(root, filter), agentWorkspace);
    const hidden = args.all ? [] : groups.flatMap(({ memories }) => memories.splice(MOST_MATCHES));
    printMemories(context.output, args, groups);
    if (hidden.length > 0) context.output.warn(`${count(hidden.length, "more match", "more matches")}: add --all.`);
  },
});
