import { oneLine } from "@ralph/core/system/text";
import { listTemplates, TEMPLATES_FOLDER } from "@ralph/core/templates/templates";
import { defineCommand } from "../../command.ts";
import { headedTable } from "../../output/layout.ts";
import { wantsJson, withJsonFlags } from "../../usage/flags.ts";

export const command = defineCommand({
  options: (parser) => withJsonFlags(parser),
  examples: [["$0 task templates", "The built-in templates, and the project's"]],

  run(args, { output, workspace }) {
    const templates = listTemplates(workspace().root);
    if (wantsJson(args)) {
      return output.json(
        templates.map(({ titleTemplate, criteria, ...template }) => ({
          ...template,
          title_template: titleTemplate,
          acceptance_criteria: criteria,
        })),
      );
    }
    const rows = templates.map(({ name, variables, file, description }) =>
      [name, variables.join(", "), file ? "project" : "built-in", description].map((cell) => oneLine(cell)),
    );
    output.line(headedTable(output, ["NAME", "NEEDS", "FROM", "FOR"], rows).join("\n"));
    output.line(
      output.style("dim", `\nUse one: ralph task add -t <name> --title "…". Yours go in ${TEMPLATES_FOLDER}/*.json.`),
    );
  },
});
