import { listLoops } from "@ralph/core/loops/list";
import { defineCommand } from "../../command.ts";
import { isGlobal, readInScope, withScopeFlags } from "../../project/scope.ts";
import { wantsJson, withJsonFlags } from "../../usage/flags.ts";
import { drawGlobal, drawLocal, loopJson } from "../../views/loop-list.ts";

const NONE_HERE = "No loops found. `ralph loops -g` looks in every project.";

export const command = defineCommand({
  options: (parser) =>
    withScopeFlags(withJsonFlags(parser), "List the loops of every known project").option("all", {
      alias: "a",
      type: "boolean",
      describe: "Also list merged and discarded loops",
    }),
  examples: [
    ["$0 loops", "This project's loops"],
    ["$0 loops -g", "Every loop on this machine"],
  ],

  async run(args, context) {
    const { output } = context;
    const projects = await readInScope(args, context, (root) => listLoops(root, { all: args.all }));
    const loops = projects.flatMap((project) => project.loops);
    const nowMs = Date.now();
    if (wantsJson(args)) output.json(loops.map((loop) => loopJson(loop, nowMs)));
    else if (loops.length === 0) output.line(isGlobal(args) ? "No loops found." : NONE_HERE);
    else output.line(isGlobal(args) ? drawGlobal(output, loops, nowMs) : drawLocal(output, loops, nowMs));
  },
});
