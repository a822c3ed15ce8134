import { primeText, withinBudget } from "@ralph/core/memories/prompt";
import { readMemories } from "@ralph/core/memories/read";
import { plainText } from "@ralph/core/system/text";
import { defineCommand } from "../../command.ts";
import { warnOf, withScopeFlags } from "../../project/scope.ts";
import { countFlag, wantsJson } from "../../usage/flags.ts";
import { printMemories } from "../../views/memory.ts";
import { oneProject, tagsFlag, typesFlag, withFormatFlags } from "./flags.ts";

const DAY_MS = 86_400_000;

export const command = defineCommand({
  options: (parser) =>
    withScopeFlags(withFormatFlags(parser))
      .option("budget", countFlag("budget", "At most N tokens of four bytes, newest first (default: no limit)", 0))
      .option("type", typesFlag("Only these kinds"))
      .option("tags", tagsFlag("Only those with any of these tags"))
      .option("recent", countFlag("recent", "Only those of the last N days", 0)),
  examples: [["$0 tools memory prime --budget 1000", "What a prompt gets by default"]],

  async run(args, context) {
    const project = await oneProject(args, context, "prime fills the prompt of one project's agent");
    const found = readMemories(project, { types: args.type, tags: args.tags });
    warnOf(context, found.problems);
    const ageInDays = (created: string): number => Math.floor((Date.now() - Date.parse(created)) / DAY_MS);
    const memories = found.memories.filter(({ created }) => !(ageInDays(created) > (args.recent ?? Infinity)));
    const budget = args.budget ?? 0;
    if (wantsJson(args) || (args.format ?? "markdown") !== "markdown") {
      printMemories(context.output, args, [{ project, memories: withinBudget(memories, budget) }]);
    } else if (memories.length > 0) {
      context.output.line(plainText(primeText(memories, budget)).trimEnd());
    }
  },
});
