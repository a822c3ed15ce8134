import type { Config } from "@ralph/core/config/schema";
import { readLiveStatus } from "@ralph/core/loops/live-status";
import { runningLoops } from "@ralph/core/loops/registry";
import { NoTaskListError } from "@ralph/core/state/status";
import { type ListStatus, listStatus } from "@ralph/core/task-list/suggest";
import { defineCommand } from "../command.ts";
import type { Context } from "../context.ts";
import { projectConfig } from "../project/config.ts";
import { type ListArgs, projectLedger, withListFlags } from "../project/ledger.ts";
import { chosenProject, refuseGlobal, withScopeFlags } from "../project/scope.ts";
import { wantsJson, withJsonFlags } from "../usage/flags.ts";
import { liveJson } from "../views/loop.ts";
import { NO_STATUS, printStatus, statusJson } from "../views/status.ts";

export const command = defineCommand({
  options: (parser) =>
    withScopeFlags(withJsonFlags(withListFlags(parser)))
      .positional("task", {
        type: "string",
        describe: "Tell this task's story: attempts, receipts, evidence and commit",
      })
      .option("all", { type: "boolean", describe: "List every task of a long list" }),
  examples: [
    ["$0 status", "Progress, and what is going on now"],
    ["$0 status 3", "Everything about task 3"],
  ],

  async run(args, here) {
    refuseGlobal(args, "`ralph report -g` and `ralph loops -g` cover every project");
    const context = await chosenProject(args, here);
    const { output } = context;
    const { config } = projectConfig(context, args);
    if (args.task !== undefined) {
      const { tellStory } = await import("../views/task-story.ts");
      const ledger = projectLedger(context, args, config);
      return tellStory(context, ledger, listStatus(ledger, config), args.task, { json: wantsJson(args) });
    }
    const status = statusOrEmpty(context, args, config);
    const { projectRoot } = context.workspace();
    const running = runningLoops(projectRoot).map(({ id }) => ({ id, live: readLiveStatus(projectRoot, id) }));
    if (!wantsJson(args)) return printStatus(output, status, running, { all: args.all === true });
    output.json({ ...statusJson(status), running: running.map(({ id, live }) => ({ id, ...liveJson(live) })) });
  },
});

function statusOrEmpty(context: Context, args: ListArgs, config: Config): ListStatus {
  try {
    return listStatus(projectLedger(context, args, config), config);
  } catch (error) {
    if (error instanceof NoTaskListError) return NO_STATUS;
    throw error;
  }
}
