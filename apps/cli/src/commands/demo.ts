import { once } from "node:events";
import { dirname, join } from "node:path";
import { shellQuote } from "@ralph/core/system/text";
import { runLoop } from "@ralph/loop";
import { defineCommand } from "../command.ts";
import { inProject } from "../context.ts";
import { createDemoProject, SCRIPTED_AGENT } from "../demo/project.ts";
import { engineInputs, inTerminal } from "../run/engine.ts";
import { printSummary } from "../run/summary.ts";
import { textFlag } from "../usage/flags.ts";

export const command = defineCommand({
  options: (parser) =>
    parser
      .option("agent", textFlag("Have a real agent do the job; it costs a little"))
      .option("model", textFlag("The model for that agent"))
      .option("monitor", { type: "boolean", describe: "Also show the run in the monitor's page" }),
  examples: [
    ["$0 demo", "A scripted agent; needs no account"],
    ["$0 demo --agent claude", "The same job, done by Claude Code"],
  ],

  async run(args, context) {
    const { output, env, home } = context;
    const pauseMs = args.monitor ? 1500 : output.columns ? 350 : 0;
    const root = await createDemoProject([...context.ralphArgv, "__demo-agent", "--pause", String(pauseMs)]);
    const scratch = dirname(root);
    const agent = args.agent ?? SCRIPTED_AGENT;
    const inputs = engineInputs({ ...inProject(context, root), env: {} }, {}, { loop: { agent, model: args.model } });
    output.line(`Demo in the scratch repository ${root}`);
    if (!args.agent)
      output.line(
        "The agent is a script, not a model, and it makes a false claim and takes a shortcut. The loop, the gate and the commits are real.",
      );

    const streams = join(scratch, "streams");
    const monitor =
      args.monitor &&
      (await (await import("monitor/server/start-monitor")).startMonitor({ home, env, port: 0, watchDir: streams }));
    if (monitor) output.line(`Watch it at ${output.style("bold", monitor.url)}`);
    output.line();
    try {
      // With a home of its own, the demo stays out of the user's list of projects.
      const summary = await inTerminal(
        context,
        { ...inputs, home: scratch, env: { ...env, RALPH_STREAM_DIR: streams } },
        { verbose: args.verbose },
        runLoop,
      );
      const tour = `See the commits: git -C ${shellQuote(root)} log --stat\nIn a project of your own: ralph init`;
      printSummary(output, { ...summary, hint: summary.exitCode === 0 ? tour : summary.hint });
      if (monitor && summary.reason !== "interrupted") {
        output.line(`\nThe page stays at ${monitor.url} until you press Ctrl-C.`);
        await Promise.race(["SIGINT", "SIGTERM", "SIGHUP"].map((signal) => once(process, signal)));
      }
      return summary.exitCode;
    } finally {
      if (monitor) await monitor.close();
    }
  },
});
