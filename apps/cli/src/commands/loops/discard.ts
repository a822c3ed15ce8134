import { loopBranch } from "@ralph/core/loops/checkouts";
import { checkDiscardable, discardLoop } from "@ralph/core/loops/discard";
import { listSome, oneLine, plainText, shellQuote } from "@ralph/core/system/text";
import { defineCommand } from "../../command.ts";
import { visit } from "../../context.ts";
import { confirm } from "../../output/confirm.ts";
import { findLoop, nameOf, withLoopTarget } from "../../project/loop-target.ts";
import { wantsJson, withJsonFlags, YES_FLAG } from "../../usage/flags.ts";

export const command = defineCommand({
  options: (parser) => withLoopTarget(withJsonFlags(parser)).option("yes", YES_FLAG),
  examples: [["$0 loops discard loop-17723", "Stop it, save its work under a ref, remove worktree and branch"]],

  async run(args, context) {
    const { output } = context;
    const loop = await findLoop(args, context);
    await checkDiscardable(loop);
    const verb = loop.status === "running" ? "Stop and discard" : "Discard";
    const question = `${verb} ${nameOf(loop)}? Its work is saved, apart from files that git ignores.`;
    if (!args.yes && !(await confirm(context, args, question))) {
      output.line("Nothing was discarded.");
      return 1;
    }
    visit(context, loop.project);
    const { stopped, saved } = await discardLoop(loop);
    if (wantsJson(args)) return output.json({ id: loop.id, project: loop.project, stopped: stopped !== null, saved });
    output.line(`${stopped ? "Stopped and discarded" : "Discarded"} ${nameOf(loop)}.`);
    if (stopped?.alongWith.length) {
      output.line(`Its whole parallel run stopped with it: ${oneLine(listSome(stopped.alongWith), 500)}.`);
    }
    for (const [index, ref] of saved.entries()) {
      const branch = loopBranch(index === 0 ? loop.id : `${loop.id}-branch`);
      const restore = ["git", "-C", loop.project, "branch", branch, ref].map(shellQuote).join(" ");
      output.line(plainText(`Its work is saved as ${ref}. To get it back:\n  ${restore}`));
    }
    return 0;
  },
});
