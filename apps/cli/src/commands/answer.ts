import { RalphError } from "@ralph/core/errors";
import { oneLine, shellQuote } from "@ralph/core/system/text";
import { suggestFor } from "@ralph/core/task-list/suggest";
import { answer, busyProcess, requireEntry } from "@ralph/loop";
import { defineCommand } from "../command.ts";
import { withListFlags } from "../project/ledger.ts";
import { listLedger } from "../project/list-access.ts";
import { refuseAgents } from "../project/people-only.ts";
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
    refuseAgents(context, "answer");
    const text = freeText(args.text, args)?.trim();
    if (!text)
      throw new RalphError("There is no answer.", { hint: `Give one: ralph answer ${shellQuote(args.task)} "…"` });
    const inputs = engineInputs(context, args);
    const ledger = listLedger(context, args, inputs.config);
    const entry = requireEntry(ledger.read().entries, args.task);
    const { branch } = await answer({ ...inputs, ledger, entry, reason: text });
    const { id, title } = entry.task;
    if (wantsJson(args)) return output.json({ id, title, status: "open", branch });

    const saved = branch ? `, and goes on from its work on ${branch}` : "";
    output.line(oneLine(`Task ${id} (${oneLine(title)}) is open again with your answer${saved}.`, 2000));
    output.line(
      busyProcess(inputs.workspace)
        ? "The running loop will take it up."
        : `Carry on with: ${suggestFor(ledger, inputs.config)("run")}`,
    );
  },
});
