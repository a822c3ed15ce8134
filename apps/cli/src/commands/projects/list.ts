import { oneLine } from "@ralph/core/system/text";
import { defineCommand } from "../../command.ts";
import { formatAge, headedTable, showPath } from "../../output/layout.ts";
import { knownProjects } from "../../project/scope.ts";
import { wantsJson, withJsonFlags } from "../../usage/flags.ts";
import { projectJson } from "../../views/project.ts";

export const command = defineCommand({
  options: (parser) => withJsonFlags(parser),
  examples: [["$0 projects", "The projects that --global covers"]],

  async run(args, context) {
    const { output } = context;
    const projects = await knownProjects(context);
    if (wantsJson(args)) return output.json(projects.map(projectJson));
    if (projects.length === 0)
      return output.line("No projects yet. `ralph run` or `ralph projects add` makes one known.");
    const rows = projects.map(({ name, lastSeen, path }) => {
      const age = formatAge(lastSeen, Date.now());
      return [oneLine(name), age ? `${age} ago` : "-", showPath(path)];
    });
    output.line(headedTable(output, ["NAME", "LAST SEEN", "PATH"], rows, { shrink: [] }).join("\n"));
  },
});
