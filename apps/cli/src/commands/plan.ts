import { RalphError } from "@ralph/core/errors";
import { readSource } from "@ralph/core/source-text/read";
import { sourceKey } from "@ralph/core/state/lane";
import { formatCost } from "@ralph/core/system/format";
import { clip, count, listSome, oneLine, plainText } from "@ralph/core/system/text";
import { suggestFor } from "@ralph/core/task-list/suggest";
import { taskJson } from "@ralph/core/task-list/task-json";
import { type PlanResult, plan } from "@ralph/loop";
import { defineCommand } from "../command.ts";
import type { Context } from "../context.ts";
import type { Output } from "../output/output.ts";
import { typedPath, withListFlags } from "../project/ledger.ts";
import { listLedger } from "../project/list-access.ts";
import { refuseAgents } from "../project/people-only.ts";
import { engineInputs, inTerminal } from "../run/engine.ts";
import { AGENT_FLAGS } from "../run/flags.ts";
import { textFlag, wantsJson, withJsonFlags } from "../usage/flags.ts";
import { freeText } from "../usage/free-text.ts";
import { taskCard } from "../views/task.ts";

export const command = defineCommand({
  options: (parser) =>
    withJsonFlags(withListFlags(parser))
      .positional("description", { type: "string", array: true, describe: "What you want built" })
      .option("desc", textFlag("The description, as a flag"))
      .option("desc-file", textFlag("A file that holds the description"))
      .options(AGENT_FLAGS)
      .option("quiet", { type: "boolean", alias: "q", describe: "Print only warnings and the result" }),
  examples: [
    ['$0 plan "Add a shopping cart"', "Plan from a sentence"],
    ["$0 plan --desc-file idea.md", "Plan from a file"],
    ["$0 plan", "Plan what .ralph/specs/ asks for and is still missing"],
  ],

  async run(args, context) {
    const { output } = context;
    refuseAgents(context, "plan");
    const json = wantsJson(args);
    const typed = freeText(args.description, args);
    const parts = [typed, args.desc, args.descFile === undefined ? "" : readDescription(context, args.descFile)];
    const goal = parts.flatMap((part) => part?.trim() || []).join("\n\n") || null;
    const inputs = engineInputs(context, args, {
      loop: { agent: args.agent, model: args.model, max_cost_usd: args.maxCost },
      sandbox: { enabled: args.sandbox },
    });
    const ledger = listLedger(context, args, inputs.config, { forNewTasks: true });
    const file = sourceKey(ledger.source);

    const result = await inTerminal(context, inputs, { ...args, quiet: json || args.quiet }, (surroundings) =>
      plan({ ...surroundings, goal, file }).catch((error: unknown) => {
        if (surroundings.control.stopReason === "interrupted") return null;
        throw error;
      }),
    );
    if (!result) {
      output.error("Interrupted. No task was added.");
      return 130;
    }
    const { added, extended, costUsd, said } = result;
    if (added.length + extended.length === 0) {
      throw new RalphError(`The agent added no task to ${file}.`, {
        hint: said.trim() ? `It said: ${oneLine(said, 600)}` : "It did not say why. Try a more exact description.",
      });
    }
    if (json)
      output.json({ task_list: file, added: added.map(taskJson), extended: extended.map(taskJson), cost_usd: costUsd });
    else printPlan(output, result, suggestFor(ledger, inputs.config)("run"));
    return 0;
  },
});

function readDescription(context: Context, file: string): string {
  const text = readSource(typedPath(context, file), file);
  if (text?.trim()) return text.replaceAll("\r\n", "\n");
  throw new RalphError(text === null ? `There is no file ${file}.` : `${file} is empty.`, {
    hint: "--desc-file needs a file that says what you want built.",
  });
}

function printPlan(output: Output, { list, added, extended, costUsd, said }: PlanResult, run: string): void {
  const more = extended.length > 0 ? `, and gave ${extended.length} more detail` : "";
  const headline = `✓ Added ${count(added.length, "task")} to ${oneLine(list.file)}${more}`;
  output.line(`\n${output.style("green", headline)} ${output.style("dim", `· ${formatCost(costUsd)}`)}`);
  for (const task of [...extended, ...added]) output.line(`\n${taskCard(output, task)}`);
  if (said.trim()) output.line(`\n${output.style("bold", "The planner says:")}\n${clip(plainText(said).trim(), 2000)}`);
  const unchecked = added.filter((task) => task.verify.length === 0 && !task.checkpoint).map((task) => task.id);
  if (unchecked.length > 0) {
    output.line(
      `\n${output.style("yellow", `! No Verify command, so only the gates will check task ${listSome(unchecked)}.`)}`,
    );
  }
  output.line(
    `\n${output.style("bold", "Next:")} read the Verify commands, which Ralph will run, then: ${oneLine(run)}`,
  );
}
