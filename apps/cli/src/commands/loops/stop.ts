import { type Stopped, stopLoop } from "@ralph/core/loops/stop";
import { listSome, oneLine } from "@ralph/core/system/text";
import { defineCommand } from "../../command.ts";
import { findLoop, nameOf, notRunning, withLoopTarget } from "../../project/loop-target.ts";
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
    const loop = await findLoop(args, context);
    const mode = args.force ? "force" : args.afterIteration ? "after-iteration" : "gently";
    const stopped = await stopLoop(loop.project, loop.id, mode);
    if (!stopped) throw notRunning(loop);
    const { outcome, alongWith } = stopped;
    if (wantsJson(args)) return output.json({ id: loop.id, project: loop.project, outcome, along_with: alongWith });
    output.line(SENTENCES[outcome](nameOf(loop)));
    if (outcome === "requested" && mode === "gently") {
      output.line("It is a loop of ralph-orchestrator, which stops only then; --force kills it now.");
    }
    if (alongWith.length > 0)
      output.line(`Its whole parallel run stops with it: ${oneLine(listSome(alongWith), 500)}.`);
  },
});
