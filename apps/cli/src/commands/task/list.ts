import { hasList } from "@ralph/core/operations/open-list";
import { oneLine } from "@ralph/core/system/text";
import { notesOn } from "@ralph/core/task-list/select";
import { listStatus } from "@ralph/core/task-list/suggest";
import { taskJson } from "@ralph/core/task-list/task-json";
import { defineCommand } from "../../command.ts";
import { projectConfig } from "../../project/config.ts";
import { withListFlags } from "../../project/ledger.ts";
import { listLedger } from "../../project/list-access.ts";
import { wantsJson, withJsonFlags } from "../../usage/flags.ts";
import { NO_STATUS, withoutTasks } from "../../views/status.ts";
import { taskStatusJson } from "../../views/task.ts";
import { taskTable } from "../../views/task-table.ts";

export const command = defineCommand({
  options: (parser) =>
    withJsonFlags(withListFlags(parser)).option("status", {
      choices: ["open", "done", "blocked", "deferred"] as const,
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
    const list = tasks.length > 0 ? ledger.read().list : null;
    if (wantsJson(args)) {
      const details = new Map(list?.tasks.map((task) => [task.id, taskJson(task)]));
      return output.json(
        shown.map((task) => ({ ...details.get(task.id), ...taskStatusJson(task), dialect: list?.dialect })),
      );
    }
    if (!list) return output.line(withoutTasks(status));
    output.line(shown.length > 0 ? taskTable(output, status, shown).join("\n") : `No task is ${args.status}.`);
    for (const note of [`Read ${list.file} as: ${list.dialect}`, ...notesOn(list)])
      output.line(output.style("dim", oneLine(note, 600)));
  },
});
