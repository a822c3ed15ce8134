import { spawnSync } from "node:child_process";
import { RalphError } from "@ralph/core/errors";
import { checkoutOf } from "@ralph/core/loops/checkouts";
import { noWorkOfItsOwn } from "@ralph/core/loops/work";
import { defineCommand } from "../../command.ts";
import { showPath } from "../../output/layout.ts";
import { findLoop, nameOf, withLoopTarget } from "../../project/loop-target.ts";

export const command = defineCommand({
  options: (parser) => withLoopTarget(parser),
  examples: [["$0 loops attach loop-17723", "Look around in its worktree"]],

  async run(args, context) {
    const loop = await findLoop(args, context);
    if (loop.primary) throw noWorkOfItsOwn(loop);
    const worktree = loop.worktreePath && checkoutOf(loop.project, loop.worktreePath);
    if (!worktree) {
      throw new RalphError(`Loop ${nameOf(loop)} has no worktree.`, {
        hint: "If its branch is still there, `ralph loops diff` shows its work.",
      });
    }
    const shell = context.env.SHELL || "/bin/sh";
    context.output.line(`Opening a shell in ${showPath(worktree)}. Type exit to come back.`);
    // Not `runProcess`, whose own session would cut the shell off from the terminal.
    const { status, error } = spawnSync(shell, {
      cwd: worktree,
      stdio: "inherit",
      env: { ...context.env, PWD: worktree },
    });
    if (error) throw new RalphError(`Could not start ${shell}.`, { hint: "Set SHELL to your shell.", cause: error });
    return status ?? 1;
  },
});
