import type { Stopped } from "@ralph/core/loops/stop";
import { listSome, oneLine } from "@ralph/core/system/text";
import { defineCommand } from "../../command.ts";
import { nameOf, withLoopTarget } from "../../project/loop-target.ts";
import { stopNamedLoop, stoppedJson } from "../../project/stop.ts";
import { wantsJson, withJsonFlags } from "../../usage/flags.ts";

const SENTENCES: Record<Stopped["outcome"], (name: string) => string> = {
  stopped: (name) => `Stopped ${name}.`,
  killed: (name) => `Killed ${name}.`,
  requested: (name) => `Asked ${name} to stop after its iteration.`,
};

export const command = defineCommand({
  options: (parser) =>
    withLoopTarget(withJsonFlags(parser))
      .option("after-iteration", { type: "boolean", describe: "Let the iteration under way finish first" })
      .option("force", { type: "boolean", describe: "Kill the loop's process" })
      .conflicts("force", "after-iteration"),
  examples: [
    ["$0 loops stop", "Stop this project's loop now"],
    ["$0 loops stop loop-17723 --after-iteration", "Stop a loop of any project between iterations"],
  ],

  async run(args, context) {
    const { output } = context;
    const mode = args.force ? "force" : args.afterIteration ? "after-iteration" : "gently";
    const stopped = await stopNamedLoop(context, args, mode);
    if (wantsJson(args)) return output.json(stoppedJson(stopped));
    const { loop, outcome, alongWith } = stopped;
    output.line(SENTENCES[outcome](nameOf(loop)));
    if (outcome === "requested" && mode === "gently") {
      output.line("It is a loop of ralph-orchestrator, which stops only then; --force kills it now.");
    }
    if (alongWith.length > 0)
      output.line(`Its whole parallel run stops with it: ${oneLine(listSome(alongWith), 500)}.`);
  },
});
