import { memoriesFile } from "@ralph/core/memories/read";
import { initMemories } from "@ralph/core/memories/write";
import { defineCommand } from "../../command.ts";
import { showPath } from "../../output/layout.ts";
import { withScopeFlags } from "../../project/scope.ts";
import { wantsJson, withJsonFlags } from "../../usage/flags.ts";
import { oneProject } from "./flags.ts";

export const command = defineCommand({
  options: (parser) =>
    withScopeFlags(withJsonFlags(parser)).option("force", {
      type: "boolean",
      describe: "Replace the file that is there, keeping a copy",
    }),
  examples: [["$0 tools memory init", "Make a file to fill in by hand"]],

  async run(args, context) {
    const { output } = context;
    const project = await oneProject(args, context);
    const { copy } = await initMemories(project, args.force === true);
    if (wantsJson(args)) return output.json({ path: memoriesFile(project), copy });
    output.line(`Made ${showPath(memoriesFile(project))}.`);
    if (copy) output.line(`The old memories are in ${showPath(copy)}.`);
  },
});
