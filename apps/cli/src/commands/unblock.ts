import { requireEntry } from "@ralph/core/state/entries";
import { count, listSome, oneLine, shellQuote } from "@ralph/core/system/text";
import { suggestFor } from "@ralph/core/task-list/suggest";
import { busyProcess, unblock } from "@ralph/loop";
import { defineCommand } from "../command.ts";
import { withListFlags } from "../project/ledger.ts";
import { listLedger } from "../project/list-access.ts";
import { refuseAgents } from "../project/people-only.ts";
import { engineInputs } from "../run/engine.ts";
import { textFlag, wantsJson, withJsonFlags } from "../usage/flags.ts";

export const command = defineCommand({
  options: (parser) =>
    withJsonFlags(withListFlags(parser))
      .positional("task", { type: "string", demandOption: true, describe: "The task's id" })
      .option("restore", { type: "boolean", describe: "Bring its saved work back into the tree" })
      .option("reason", textFlag("What has changed; the agent will read it")),
  examples: [
    ["$0 unblock 3", "Let the loop try task 3 afresh"],
    ['$0 unblock 3 --restore --reason "The key is in .env now"', "Let it carry on where it stopped"],
  ],

  async run(args, context) {
    const { output } = context;
    refuseAgents(context, "unblock");
    const inputs = engineInputs(context, args);
    const ledger = listLedger(context, args, inputs.config);
    const entry = requireEntry(ledger.read().entries, args.task);
    const { restore = false, reason } = args;
    const { branch, restored } = await unblock({ ...inputs, ledger, entry, restore, reason });
    const { id, title } = entry.task;
    if (wantsJson(args)) return output.json({ id, title, status: "open", branch, restored });

    const suggest = suggestFor(ledger, inputs.config);
    const say = (text: string): void => output.line(oneLine(text, 2000));
    say(`Task ${id} (${oneLine(title)}) is open again, with all of its attempts.`);
    if (restored.length > 0)
      say(`Restored ${count(restored.length, "file")} from ${branch}: ${listSome(restored, 10)}`);
    else if (restore) say(`The tree already holds everything that is on ${branch}.`);
    else if (branch)
      say(`It starts afresh. To go on from ${branch} instead: ${suggest(`unblock ${shellQuote(id)} --restore`)}`);
    say(busyProcess(inputs.workspace) ? "The running loop will take it up." : `Carry on with: ${suggest("run")}`);
  },
});
