import { defineCommand } from "../command.ts";
import { withRunFlags } from "../run/flags.ts";
import { startLoop } from "../run/start-loop.ts";

export const command = defineCommand({
  options: (parser) => withRunFlags(parser),
  examples: [
    ["$0 run", "Work through the task list"],
    ['$0 run -p "Fix the flaky test"', "Work on a prompt until the gates agree"],
    ["$0 run --detach --max-cost 20", "Leave it running overnight"],
    ["$0 run --parallel --max-workers 4", "Four tasks at once"],
    ["$0 run --issues ralph --pr --watch", "Labelled issues in, pull requests out"],
    ["$0 run -- --max-turns 40", "Pass arguments to the agent"],
  ],
  run: (args, context) => startLoop(context, args, { step: false }),
});
