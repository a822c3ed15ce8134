import { sourceKey } from "@ralph/core/state/journal";
import { oneLine } from "@ralph/core/system/text";
import { removeTask } from "@ralph/core/task-list/edit";
import { keepCopy } from "@ralph/loop/guard/list-guard";
import { defineCommand } from "../../command.ts";
import { requireEntry, withListFlags } from "../../project/ledger.ts";
import { changeList, listLedger, requireAtRest } from "../../project/list-access.ts";
import { refuseAgents } from "../../project/people-only.ts";
import { wantsJson, withJsonFlags } from "../../usage/flags.ts";
import { taskCard, taskJson } from "../../views/task.ts";

export const command = defineCommand({
  options: (parser) =>
    withJsonFlags(withListFlags(parser))
      .positional("task", { type: "string", demandOption: true, describe: "The task's id" })
      .example("$0 task remove 4", "Remove task 4; the others keep their ids"),

  async run(args, context) {
    const { output } = context;
    refuseAgents(context, "task remove");
    const ledger = listLedger(context, args);
    const file = sourceKey(ledger.source);
    const { task, copy, leftover } = await changeList(ledger, (draft) => {
      const entry = requireEntry(draft.entries, args.task);
      const leftover = requireAtRest(ledger, entry);
      const before = draft.list?.text ?? "";
      // Left in, its record could pass to another task of the same title.
      draft.entries = draft.entries.filter((other) => other !== entry);
      draft.editList((list, idOf) => removeTask(list, idOf(entry.task)));
      return { task: entry.task, copy: keepCopy(ledger, file, before), leftover };
    });
    if (wantsJson(args)) output.json({ ...taskJson(task), task_list: file, copy });
    else {
      output.line(`Removed task ${oneLine(task.id)} from ${oneLine(file)}:\n${taskCard(output, task)}`);
      output.line(output.style("dim", `The list as it was is kept as ${copy}.`));
    }
    if (leftover) output.warn(leftover);
  },
});
