import { defineCommand } from "../command.ts";
import { chosenRoot, runListCommand, withListOptions } from "../guidance/guidance-list.ts";

export const command = defineCommand({
  options: (parser) => withListOptions(parser, "encouraged", "Small, well-named functions"),
  run: async (args, context) => runListCommand("encouraged", await chosenRoot(args, context), args, context),
});
