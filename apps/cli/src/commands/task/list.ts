import { statusOf } from "@ralph/core/state/status";
import { oneLine } from "@ralph/core/system/text";
import { defineCommand } from "../../command.ts";
import { withListFlags } from "../../project/ledger.ts";
import { listLedger } from "../../project/list-access.ts";
import { wantsJson, withJsonFlags } from "../../usage/flags.ts";
import { taskJson } from "../../views/task.ts";
import { taskTable } from "../../views/task-table.ts";

export const command = defineCommand({
  options: (parser) =>
    withJsonFlags(withListFlags(parser))
      .option("status", { choices: ["open", "done", "blocked"] as const, describe: "Only these tasks" })
      .example("$0 task list", "Every task, with what it waits for")
      .example("$0 task list --status open --json", "The open tasks, with their criteria"),

  run(args, context) {
    const { output } = context;
    const ledger = listLedger(context, args);
    const { taskList, tasks } = statusOf(ledger);
    const shown = tasks.filter(({ status }) => [args.status ?? status].flat().includes(status));
    if (wantsJson(args)) {
      const details = new Map(ledger.read().entries.map(({ task }) => [task.id, taskJson(task)]));
      output.json(shown.map(({ costUsd, ...task }) => ({ ...details.get(task.id), ...task, cost_usd: costUsd })));
    } else if (tasks.length === 0) {
      output.line(
        `${oneLine(taskList ?? "")} has no tasks yet. Add one with ralph task add, or have ralph plan write them.`,
      );
    } else output.line(shown.length > 0 ? taskTable(output, shown).join("\n") : `No task is ${args.status}.`);
  },
});
