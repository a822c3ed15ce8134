import { pendingMerges } from "@ralph/loop";
import { defineCommand } from "../../command.ts";
import { readInScope, withScopeFlags } from "../../project/scope.ts";
import { mergeAll, mergeJson, printReports, withMergeFlags } from "../../run/merging.ts";
import { wantsJson } from "../../usage/flags.ts";

export const command = defineCommand({
  options: (parser) => withScopeFlags(withMergeFlags(parser), "Merge in every known project"),
  examples: [["$0 loops process", "After a run with --no-auto-merge"]],

  async run(args, context) {
    const { output } = context;
    const projects = await readInScope(args, context, (root) => ({ ids: pendingMerges(root), problems: [] }));
    const loops = projects.flatMap(({ ids, project }) => ids.map((id) => ({ id, project })));
    const { reports, exitCode } = await mergeAll(loops, args, context);
    if (wantsJson(args)) output.json(reports.map(mergeJson));
    else if (reports.length === 0) output.line("Nothing is queued.");
    else printReports(output, reports);
    return exitCode;
  },
});
