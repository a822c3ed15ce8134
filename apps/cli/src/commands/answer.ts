import { answer } from "@ralph/core/operations/answer";
import { oneLine } from "@ralph/core/system/text";
import { busyProcess } from "@ralph/loop";
import { defineCommand } from "../command.ts";
import { withListFlags } from "../project/ledger.ts";
import { listRequest } from "../project/list-access.ts";
import { engineInputs } from "../run/engine.ts";
import { wantsJson, withJsonFlags } from "../usage/flags.ts";
import { freeText } from "../usage/free-text.ts";

export const command = defineCommand({
  options: (parser) =>
    withJsonFlags(withListFlags(parser))
      .positional("task", { type: "string", demandOption: true, describe: "The task's id" })
      .positional("text", { type: "string", array: true, describe: "Your answer; the agent will read it" }),
  examples: [['$0 answer 3 "The key is in .env now"', "Let task 3 go on from its saved work"]],

  async run(args, context) {
    const { output } = context;
    const inputs = engineInputs(context, args);
    const request = listRequest(context, args, inputs.config);
    const { id, title, branch, suggest } = await answer(request, args.task, freeText(args.text, args) ?? "");
    if (wantsJson(args)) return output.json({ id, title, status: "open", branch });

    const saved = branch ? `, and goes on from its work on ${branch}` : "";
    output.line(oneLine(`Task ${id} (${oneLine(title)}) is open again with your answer${saved}.`, 2000));
    output.line(
      busyProcess(inputs.workspace) ? "The running loop will take it up." : `Carry on with: ${suggest("run")}`,
    );
  },
});
