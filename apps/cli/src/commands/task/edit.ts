import { RalphError } from "@ralph/core/errors";
import { editInList } from "@ralph/core/operations/edit-tasks";
import { sourceKey } from "@ralph/core/state/lane";
import { oneLine, shellQuote } from "@ralph/core/system/text";
import { draftTask } from "@ralph/core/task-list/directives";
import { suggestFor } from "@ralph/core/task-list/suggest";
import { taskJson } from "@ralph/core/task-list/task-json";
import { defineCommand } from "../../command.ts";
import { projectConfig } from "../../project/config.ts";
import { withListFlags } from "../../project/ledger.ts";
import { listLedger } from "../../project/list-access.ts";
import { refuseAgents } from "../../project/people-only.ts";
import { partsOf, TASK_FLAGS } from "../../project/task-flags.ts";
import { repeatableFlag, textFlag, wantsJson, withJsonFlags } from "../../usage/flags.ts";
import { taskCard } from "../../views/task.ts";

const PARTS = {
  description: "description",
  criteria: "criteria",
  verify: "verify",
  "depends-on": "dependsOn",
  priority: "priority",
  group: "group",
  model: "model",
  agent: "agent",
} as const;
const NOTHING = { ...draftTask("", "", 0), model: "", agent: "" };

export const command = defineCommand({
  options: (parser) =>
    withJsonFlags(withListFlags(parser))
      .positional("task", { type: "string", demandOption: true, describe: "The task's id" })
      .option("title", textFlag("The title"))
      .options(TASK_FLAGS)
      .option("clear", { ...repeatableFlag("Take this part out"), choices: Object.keys(PARTS) }),
  examples: [
    ['$0 task edit 3 --verify "npm test -- cart"', "Replace the Verify commands of task 3"],
    ["$0 task edit 3 --clear depends-on", "Let it start at once"],
  ],

  async run(args, context) {
    const { output } = context;
    refuseAgents(context, "task edit");
    const cleared = (args.clear ?? [])
      .map((name) => PARTS[name as keyof typeof PARTS])
      .map((part) => [part, NOTHING[part]]);
    const given = Object.entries({ title: args.title?.trim(), ...partsOf(args) }).filter(
      ([, value]) => value !== undefined,
    );
    if (cleared.length + given.length === 0) {
      throw new RalphError("Nothing was given to change.", {
        hint: "Each of --title, --verify, --criterion and the other flags replaces that part of the task.",
      });
    }
    const { config } = projectConfig(context, args);
    const ledger = listLedger(context, args, config);
    const file = sourceKey(ledger.source);
    const task = await editInList(ledger, args.task, Object.fromEntries([...cleared, ...given]));
    if (wantsJson(args)) return output.json({ ...taskJson(task), task_list: file });
    output.line(`Task ${oneLine(task.id)} in ${oneLine(file)} now reads:\n${taskCard(output, task)}`);
    if (task.status === "blocked")
      output.line(`It is still blocked. To reopen it: ${suggestFor(ledger, config)(`unblock ${shellQuote(task.id)}`)}`);
  },
});
