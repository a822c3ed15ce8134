import { RalphError } from "@ralph/core/errors";
import { addMemory } from "@ralph/core/memories/write";
import { defineCommand } from "../../command.ts";
import { withScopeFlags } from "../../project/scope.ts";
import { wantsJson } from "../../usage/flags.ts";
import { freeText } from "../../usage/free-text.ts";
import { memoryJson } from "../../views/memory.ts";
import { oneProject, tagsFlag, typesFlag, withFormatFlags } from "./flags.ts";

export const command = defineCommand({
  options: (parser) =>
    withScopeFlags(withFormatFlags(parser))
      .positional("content", {
        type: "string",
        describe: "Text of any number of lines; after -- if it starts with a dash",
      })
      .option("type", typesFlag("Its kind (default: pattern)"))
      .option("tags", tagsFlag("Tags, with commas between")),
  examples: [['$0 tools memory add "Start the database first" -t fix --tags db', "Tell later iterations"]],

  async run(args, context) {
    const [type = "pattern", ...more] = args.type ?? [];
    if (more.length > 0) throw new RalphError("A memory has one type.", { hint: "Use --tags for the rest." });
    const project = await oneProject(args, context);
    const memory = await addMemory(project, {
      type,
      content: freeText(args.content, args) ?? "",
      tags: args.tags ?? [],
    });
    if (wantsJson(args)) context.output.json(memoryJson(memory, project));
    else context.output.line(args.format === "quiet" ? memory.id : `Memory stored: ${memory.id}`);
  },
});
