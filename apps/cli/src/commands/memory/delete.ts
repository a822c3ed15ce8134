import { deleteMemory } from "@ralph/core/memories/write";
import { defineCommand } from "../../command.ts";
import { withScopeFlags } from "../../project/scope.ts";
import { wantsJson, withJsonFlags } from "../../usage/flags.ts";
import { noSuchMemory, oneProject } from "./flags.ts";

export const command = defineCommand({
  options: (parser) =>
    withScopeFlags(withJsonFlags(parser)).positional("id", {
      type: "string",
      demandOption: true,
      describe: "The memory's id",
    }),
  examples: [["$0 tools memory delete mem-1772359200-0a3f", "Drop one that no longer holds"]],

  async run(args, context) {
    const project = await oneProject(args, context);
    const id = args.id.toLowerCase();
    if (!(await deleteMemory(project, id))) throw noSuchMemory(args.id, project);
    if (wantsJson(args)) context.output.json({ id, project });
    else context.output.line(`Memory deleted: ${id}`);
  },
});
