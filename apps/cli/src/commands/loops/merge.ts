import { defineCommand } from "../../command.ts";
import { findLoop, withLoopTarget } from "../../project/loop-target.ts";
import { mergeOne, withMergeFlags } from "../../run/merging.ts";

export const command = defineCommand({
  options: (parser) =>
    withLoopTarget(withMergeFlags(parser))
      // ralph-orchestrator needs it for a merge whose process has died. Here such a merge is always taken up.
      .option("force", { type: "boolean", hidden: true }),
  examples: [["$0 loops merge loop-17723", "Merge it if the gates pass on the result"]],
  run: async (args, context) => mergeOne(await findLoop(args, context), args, context),
});
