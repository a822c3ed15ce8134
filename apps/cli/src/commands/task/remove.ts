import { removeFromList } from "@ralph/core/operations/edit-tasks";
import { sourceKey } from "@ralph/core/state/lane";
import { oneLine } from "@ralph/core/system/text";
import { taskJson } from "@ralph/core/task-list/task-json";
import { defineCommand } from "../../command.ts";
import { projectConfig } from "../../project/config.ts";
import { withListFlags } from "../../project/ledger.ts";
import { listLedger } from "../../project/list-access.ts";
import { refuseAgents } from "../../project/people-only.ts";
import { wantsJson, withJsonFlags } from "../../usage/flags.ts";
import { taskCard } from "../../views/task.ts";

export const command = defineCommand({
  options: (parser) =>
    withJsonFlags(withListFlags(parser)).positional("task", {
      type: "string",
      demandOption: true,
      describe: "The task's id",
    }),
  examples: [["$0 task remove 4", "Remove task 4; the others keep their ids"]],

  async run(args, context) {
    const { output } = context;
    refuseAgents(context, "task remove");
    const ledger = listLedger(context, args, projectConfig(context, args).config);
    const file = sourceKey(ledger.source);
    const { task, copy, leftover } = await removeFromList(ledger, args.task);

    if (wantsJson(args)) output.json({ ...taskJson(task), task_list: file, copy });
    else {
      output.line(`Removed task ${oneLine(task.id)} from ${oneLine(file)}:\n${taskCard(output, task)}`);
      output.line(output.style("dim", `The list as it was is kept as ${copy}.`));
    }
    if (leftover) output.warn(leftover);
  },
});
