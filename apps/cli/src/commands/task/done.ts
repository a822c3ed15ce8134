import { finishByHand } from "@ralph/core/operations/edit-tasks";
import { oneLine } from "@ralph/core/system/text";
import { defineCommand } from "../../command.ts";
import { projectConfig } from "../../project/config.ts";
import { withListFlags } from "../../project/ledger.ts";
import { listLedger } from "../../project/list-access.ts";
import { refuseAgents } from "../../project/people-only.ts";
import { textFlag, wantsJson, withJsonFlags } from "../../usage/flags.ts";
import { freeText } from "../../usage/free-text.ts";

export const command = defineCommand({
  options: (parser) =>
    withJsonFlags(withListFlags(parser))
      .positional("task", {
        type: "string",
        demandOption: true,
        describe: "The task's id",
      })
      .positional("text", { type: "string", array: true, describe: "The same as --note" })
      .option("note", textFlag("What later tasks should know; it goes into the progress log")),
  examples: [
    ["$0 task done 4", "Pass a checkpoint, or tick what you did yourself"],
    ['$0 task done 4 --note "We use Postgres"', "Tell the later tasks what you decided"],
  ],

  async run(args, context) {
    const { output } = context;
    refuseAgents(context, "task done");
    const { config } = projectConfig(context, args);
    const ledger = listLedger(context, args, config);
    const { task, verified, isFlagged, leftover } = await finishByHand(
      ledger,
      config,
      args.task,
      args.note ?? freeText(args.text, args),
    );
    const changed = task.status !== "done";
    const name = `Task ${oneLine(task.id)} (${oneLine(task.title)})`;
    const settled = isFlagged ? " Its flags count as seen." : "";
    if (wantsJson(args)) output.json({ id: task.id, title: task.title, status: "done", verified, changed });
    else
      output.line(
        changed
          ? `${name} is done. No check was run, so it shows as unverified.`
          : `${name} was done already.${settled}`,
      );
    if (leftover) output.warn(leftover);
  },
});
