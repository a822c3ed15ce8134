import { resolve } from "node:path";
import { loadConfig } from "@ralph/core/config/load";
import { RalphError } from "@ralph/core/errors";
import { registerProject } from "@ralph/core/projects";
import { isFolder } from "@ralph/core/system/files";
import { oneLine } from "@ralph/core/system/text";
import { resolveWorkspace } from "@ralph/core/workspace";
import { defineCommand } from "../../command.ts";
import { showPath } from "../../output/layout.ts";
import { warnOf } from "../../project/scope.ts";
import { textFlag, wantsJson, withJsonFlags } from "../../usage/flags.ts";

export const command = defineCommand({
  options: (parser) =>
    withJsonFlags(parser)
      .positional("path", { type: "string", describe: "Any folder of the project (default: this one)" })
      .option("name", textFlag("What --project calls it (default: core.project_name, or the folder's name)")),
  examples: [["$0 projects add ~/code/api", "Cover it in --global views before its first run"]],

  async run(args, context) {
    const folder = resolve(context.cwd, args.path ?? ".");
    if (!isFolder(folder)) {
      throw new RalphError(`${folder} is not a folder.`, { hint: "Give the path of a project." });
    }
    const { projectRoot } = resolveWorkspace(folder);
    const name = args.name?.trim() || loadConfig(projectRoot).config.core.project_name;
    const { projects, problems } = await registerProject(context.home, projectRoot, { name });
    warnOf(context, problems);
    const added = { path: projectRoot, name: projects.find(({ path }) => path === projectRoot)?.name ?? "" };
    if (wantsJson(args)) context.output.json(added);
    else context.output.line(`${showPath(added.path)} is known as ${oneLine(added.name)}.`);
  },
});
