import { defineCommand } from "../command.ts";
import { withStepFlags } from "../run/flags.ts";
import { startLoop } from "../run/start-loop.ts";

export const command = defineCommand({
  options: (parser) => withStepFlags(parser),
  examples: [
    ["$0 step", "One iteration; exits 0 only if its task is done"],
    ["$0 step --task-id 3 --dry-run", "See what the agent would be told"],
  ],
  run: (args, context) => startLoop(context, { ...args, maxIterations: 1 }, { step: true }),
});
