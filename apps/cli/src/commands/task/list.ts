import { listStatus } from "@ralph/core/task-list/suggest";
import { defineCommand } from "../../command.ts";
import { projectConfig } from "../../project/config.ts";
import { withListFlags } from "../../project/ledger.ts";
import { hasList, listLedger } from "../../project/list-access.ts";
import { wantsJson, withJsonFlags } from "../../usage/flags.ts";
import { NO_STATUS, withoutTasks } from "../../views/status.ts";
import { taskJson, taskStatusJson } from "../../views/task.ts";
import { taskTable } from "../../views/task-table.ts";

export const command = defineCommand({
  options: (parser) =>
    withJsonFlags(withListFlags(parser)).option("status", {
      choices: ["open", "done", "blocked"] as const,
      describe: "Only these tasks",
    }),
  examples: [
    ["$0 task list", "Every task, with what it waits for"],
    ["$0 task list --status open --json", "The open tasks, with their criteria"],
  ],

  run(args, context) {
    const { output } = context;
    const { config } = projectConfig(context, args);
    const ledger = listLedger(context, args, config);
    const status = args.prdFile || hasList(ledger) ? listStatus(ledger, config) : NO_STATUS;
    const { tasks } = status;
    const shown = tasks.filter((task) => [args.status ?? task.status].flat().includes(task.status));
    if (wantsJson(args)) {
      const entries = tasks.length > 0 ? ledger.read().entries : [];
      const details = new Map(entries.map(({ task }) => [task.id, taskJson(task)]));
      output.json(shown.map((task) => ({ ...details.get(task.id), ...taskStatusJson(task) })));
    } else if (tasks.length === 0) output.line(withoutTasks(status));
    else output.line(shown.length > 0 ? taskTable(output, status, shown).join("\n") : `No task is ${args.status}.`);
  },
});
