import { resolve } from "node:path";
import { RalphError } from "@ralph/core/errors";
import { forgetProject, listProjects } from "@ralph/core/projects";
import { findProject } from "@ralph/core/projects/find";
import { removeNote } from "@ralph/loop";
import { defineCommand } from "../../command.ts";
import { showPath } from "../../output/layout.ts";
import { warnOf } from "../../project/scope.ts";
import { wantsJson, withJsonFlags } from "../../usage/flags.ts";

export const command = defineCommand({
  options: (parser) =>
    withJsonFlags(parser).positional("project", { type: "string", demandOption: true, describe: "Its name or path" }),
  examples: [["$0 projects remove api", "Leave it out of --global views until its next run"]],

  async run(args, context) {
    const { projects, vanished, problems } = await listProjects(context.home, { readOnly: true });
    warnOf(context, problems);
    const entries = [...projects, ...vanished];
    const isKnown = (root: string): boolean => entries.some(({ path }) => path === root);
    const asPath = resolve(context.cwd, args.project);
    const path =
      args.project.includes("/") && isKnown(asPath) ? asPath : findProject(entries, args.project, context.cwd);
    if (!isKnown(path))
      throw new RalphError(`${path} is not a known project.`, { hint: "`ralph projects` lists them." });
    await forgetProject(context.home, path);
    removeNote(context.home, path);
    if (wantsJson(args)) context.output.json({ path });
    else context.output.line(`Forgot ${showPath(path)}. Its files are untouched.`);
  },
});
