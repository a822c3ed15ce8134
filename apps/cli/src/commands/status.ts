import { listStatus } from "@ralph/core/task-list/suggest";
import { defineCommand } from "../command.ts";
import { projectConfig } from "../project/config.ts";
import { projectLedger, withListFlags } from "../project/ledger.ts";
import { chosenProject, refuseGlobal, withScopeFlags } from "../project/scope.ts";
import { loopsAtWork, statusOrEmpty } from "../project/status.ts";
import { wantsJson, withJsonFlags } from "../usage/flags.ts";
import { runningJson } from "../views/loop.ts";
import { printStatus, statusJson } from "../views/status.ts";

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
      const { storyJson, tellStory } = await import("../views/task-story.ts");
      const ledger = projectLedger(context, args, config);
      const about = [ledger, listStatus(ledger, config), args.task] as const;
      return wantsJson(args) ? output.json(storyJson(...about)) : tellStory(output, ...about);
    }
    const status = statusOrEmpty(context, args, config);
    const running = loopsAtWork(context);
    if (wantsJson(args)) output.json({ ...statusJson(status), running: running.map(runningJson) });
    else printStatus(output, status, running, { all: args.all === true });
  },
});
