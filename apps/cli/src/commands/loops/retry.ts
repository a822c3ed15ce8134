import { RalphError } from "@ralph/core/errors";
import { oneLine } from "@ralph/core/system/text";
import { defineCommand } from "../../command.ts";
import { findLoop, nameOf, withLoopTarget } from "../../project/loop-target.ts";
import { mergeOne, withMergeFlags } from "../../run/merging.ts";

export const command = defineCommand({
  options: (parser) => withLoopTarget(withMergeFlags(parser)),
  examples: [["$0 loops retry task-3", "After fixing it in its worktree"]],

  async run(args, context) {
    const loop = await findLoop(args, context);
    if (loop.status !== "needs-review" && !loop.failureReason) {
      throw new RalphError(`Loop ${nameOf(loop)} has no failed merge to retry: its status is ${loop.status}.`, {
        hint: `To merge a branch for the first time: ralph loops merge ${oneLine(loop.id)}`,
      });
    }
    return mergeOne(loop, args, context);
  },
});
