import { defineCommand } from "../command.ts";
import { chosenRoot, guidanceExamples, runGuidanceCommand, withGuidanceFlags } from "../guidance/guidance-list.ts";

export const command = defineCommand({
  options: withGuidanceFlags,
  examples: guidanceExamples("encouraged", "Small, well-named functions"),
  run: async (args, context) => runGuidanceCommand("encouraged", await chosenRoot(args, context), args, context),
});
