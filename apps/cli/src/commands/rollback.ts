import { lanes } from "@ralph/core/state/journal";
import { undoCrashedPlans } from "@ralph/core/state/undo-plan";
import { count, listSome } from "@ralph/core/system/text";
import { rollBack } from "@ralph/loop";
import { defineCommand } from "../command.ts";
import { confirm } from "../output/confirm.ts";
import { refuseAgents } from "../project/people-only.ts";
import { wantsJson, withJsonFlags, YES_FLAG } from "../usage/flags.ts";
import { describeRollback } from "../views/rollback.ts";

export const command = defineCommand({
  options: (parser) =>
    withJsonFlags(parser)
      .positional("name", { type: "string", demandOption: true, describe: "The snapshot" })
      .option("yes", { ...YES_FLAG, alias: ["y", "force", "f"] })
      .option("dry-run", { type: "boolean", describe: "Show what would change, and change nothing" }),
  examples: [["$0 rollback evening", "See what would change, then decide"]],

  async run(args, context) {
    const { output } = context;
    refuseAgents(context, "rollback");
    const workspace = context.workspace();
    const json = wantsJson(args);
    for (const text of undoCrashedPlans(workspace)) output.warn(text);
    const { plan, undo } = await rollBack(workspace, args.name, async (planned, snapshot) => {
      if (!json) output.line(describeRollback(output, planned, snapshot, Boolean(args.verbose || args.dryRun)));
      if (planned.pushed > 0)
        output.warn(`A remote has ${count(planned.pushed, "commit")} of those that leave, and keeps them.`);
      const unmerged = lanes.all(workspace).flatMap(({ id, worktree }) => (worktree ? id : []));
      if (unmerged.length > 0)
        output.warn(`Not rolled back: ${listSome(unmerged)}. A merge of that work brings its commits back.`);
      if (args.dryRun) return "no";
      if (args.yes) return "yes";
      return (await confirm(context, args, "Roll back?")) ? "asked" : "no";
    });

    const { files, leaving, returning, target } = plan;
    if (json) {
      const commits = { commits_removed: leaving, commits_restored: returning };
      output.json({
        name: args.name,
        rolled_back: undo !== null,
        undo,
        branch: target.branch,
        commit: target.head,
        ...commits,
        files,
      });
    } else if (undo)
      output.line(`${output.style("green", `✓ Rolled back to ${args.name}.`)} To undo that: ralph rollback ${undo}`);
    else output.line(plan.idle ? `Everything is already as it was in ${args.name}.` : "Nothing was changed.");
    return undo || plan.idle || args.dryRun ? 0 : 1;
  },
});
