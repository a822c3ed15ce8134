import { historyOf } from "@ralph/core/loops/trail";
import { oneLine } from "@ralph/core/system/text";
import { defineCommand } from "../../command.ts";
import { formatTime, headedTable } from "../../output/layout.ts";
import { findLoop, nameOf, withLoopTarget } from "../../project/loop-target.ts";
import { warnOf } from "../../project/scope.ts";
import { wantsJson, withJsonFlags } from "../../usage/flags.ts";

export const command = defineCommand({
  options: (parser) => withLoopTarget(withJsonFlags(parser)),
  examples: [["$0 loops history loop-17723", "Its start, iterations, end and merge"]],

  async run(args, context) {
    const { output } = context;
    const loop = await findLoop(args, context);
    const { records, problems } = historyOf(loop);
    warnOf(context, problems);
    if (wantsJson(args)) return output.json(records);
    if (records.length === 0) return output.line(`Loop ${nameOf(loop)} has no history.`);
    const rows = records.map(({ ts, type: { kind, ...fields } }) => {
      const details = Object.entries(fields).map(
        ([key, value]) => `${key}: ${typeof value === "string" ? value : JSON.stringify(value)}`,
      );
      return [formatTime(ts, Date.now()), oneLine(kind), oneLine(details.join(", "))];
    });
    output.line(headedTable(output, ["TIME", "STEP", "DETAILS"], rows).join("\n"));
  },
});
