import { listLoops, locationOf } from "@ralph/core/loops/list";
import { pruneLoops } from "@ralph/core/loops/prune";
import { listProjects } from "@ralph/core/projects";
import { messageOf } from "@ralph/core/system/errno";
import { oneLine } from "@ralph/core/system/text";
import { defineCommand } from "../../command.ts";
import { showPath } from "../../output/layout.ts";
import { chosenWorkspace, isGlobal, warnOf, withScopeFlags } from "../../project/scope.ts";
import { wantsJson, withJsonFlags } from "../../usage/flags.ts";

export const command = defineCommand({
  options: (parser) =>
    withScopeFlags(withJsonFlags(parser), "Prune every known project").option("force", {
      type: "boolean",
      describe: "Also drop loops of which Ralph cannot tell whether they still run",
    }),
  examples: [["$0 loops prune -g", "After a reboot"]],

  async run(args, context) {
    const { output } = context;
    const chosen = isGlobal(args) ? null : await chosenWorkspace(args, context);
    const known = await listProjects(context.home);
    warnOf(context, known.problems);
    const pruned: { id: string; project: string }[] = [];
    const orphans: { id: string; project: string; location: string }[] = [];
    for (const project of chosen ? [chosen.projectRoot] : known.projects.map(({ path }) => path)) {
      try {
        const result = await pruneLoops(project, { force: args.force });
        warnOf(context, result.problems);
        pruned.push(...result.pruned.map((id) => ({ id, project })));
        const left = listLoops(project).loops.filter(({ status }) => status === "orphan");
        orphans.push(...left.map((loop) => ({ id: loop.id, project, location: locationOf(loop) })));
      } catch (error) {
        if (chosen) throw error;
        output.warn(`Could not prune ${project}: ${messageOf(error)}`);
      }
    }
    const vanished = known.vanished.map(({ path }) => path);
    if (wantsJson(args)) return output.json({ pruned, vanished, orphans });

    for (const { id, project } of pruned) output.line(`Pruned the stale loop ${oneLine(id)} in ${showPath(project)}.`);
    for (const path of vanished) output.line(`Forgot the vanished project ${showPath(path)}.`);
    if (pruned.length + vanished.length === 0) output.line("Nothing to prune.");
    for (const { id, project, location } of orphans) {
      const place = showPath(`${location} in ${project}`);
      output.line(`Kept the orphan worktree ${place}; \`ralph loops discard ${oneLine(id)}\` removes it.`);
    }
  },
});
