import type { Config } from "@ralph/core/config/schema";
import { oneLine } from "@ralph/core/system/text";
import { runShellCommand } from "../exec/shell-command.ts";
import type { Doubt } from "../prompt/opinion-prompt.ts";
import { type Check, CUT_SHORT } from "./pipeline.ts";

/** For a task that was sent back: the earlier tasks' checks that it broke pass again, or the judge lets them go. */
export function repairCheck(config: Config): Check {
  return {
    async run({ claim }, context) {
      const doubts: Doubt[] = [];
      for (const { command, task } of claim?.record.broke ?? []) {
        const result = await runShellCommand(context, { kind: "verify", command }, config);
        if (result.cutShort) return CUT_SHORT;
        if (result.passed) continue;
        const check = `\`${oneLine(command, 80)}\`, the check of ${task}`;
        doubts.push({
          summary: `it still breaks ${check}`,
          question: `\`${command}\` showed that ${task} was done, and fails since this task. Accept that only if this task is meant to replace the behaviour that it checks, so that the old check is superseded.`,
          output: result.output,
          flags: [{ kind: "superseded", file: null, detail: `it breaks ${check}, which the judge ruled superseded` }],
          supersedes: command,
        });
      }
      return { doubts };
    },
  };
}
