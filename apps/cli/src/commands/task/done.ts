import { markDone } from "@ralph/core/state/outcomes";
import { oneLine } from "@ralph/core/system/text";
import { defineCommand } from "../../command.ts";
import { requireEntry, withListFlags } from "../../project/ledger.ts";
import { changeList, listLedger, requireAtRest } from "../../project/list-access.ts";
import { refuseAgents } from "../../project/people-only.ts";
import { wantsJson, withJsonFlags } from "../../usage/flags.ts";

export const command = defineCommand({
  options: (parser) =>
    withJsonFlags(withListFlags(parser))
      .positional("task", { type: "string", demandOption: true, describe: "The task's id" })
      .example("$0 task done 4", "Pass a checkpoint, or tick what you did yourself"),

  async run(args, context) {
    const { output } = context;
    refuseAgents(context, "task done");
    const ledger = listLedger(context, args);
    const { task, verified, leftover } = await changeList(ledger, (draft) => {
      const entry = requireEntry(draft.entries, args.task);
      if (entry.task.status === "done") return { task: entry.task, verified: entry.record.verified === true };
      const leftover = requireAtRest(ledger, entry);
      markDone(draft, entry.record.key, { verified: false, commit: null });
      return { task: entry.task, verified: false, leftover };
    });
    const changed = task.status !== "done";
    const name = `Task ${oneLine(task.id)} (${oneLine(task.title)})`;
    if (wantsJson(args)) output.json({ id: task.id, title: task.title, status: "done", verified, changed });
    else
      output.line(
        changed ? `${name} is done. No check was run, so it shows as unverified.` : `${name} was done already.`,
      );
    if (leftover) output.warn(leftover);
  },
});
