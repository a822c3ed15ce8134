import type { Config } from "@ralph/core/config/schema";
import type { Failure } from "@ralph/core/state/schema";
import { oneLine } from "@ralph/core/system/text";
import { gistOf } from "../exec/excerpt.ts";
import type { ExecContext } from "../exec/executor.ts";
import { withGateSlot } from "../exec/gate-slots.ts";
import { type CommandResult, runShellCommand, type ShellCommand } from "../exec/shell-command.ts";
import { type Change, type Check, CUT_SHORT, joinFailures } from "./pipeline.ts";

/** A check that passes where each binding one of some shell commands does. */
export function commandCheck(config: Config, commandsFor: (change: Change) => ShellCommand[]): Check {
  async function runAll(commands: ShellCommand[], context: ExecContext): ReturnType<Check["run"]> {
    const results: CommandResult[] = [];
    const failures: Failure[] = [];
    for (const command of commands) {
      const result = await runShellCommand(context, command, config);
      if (result.cutShort) return CUT_SHORT;
      results.push(result);
      if (result.binding && !result.passed) failures.push(failureOf(result));
      if (failures.length > 0 && config.gates.fail_fast) break;
    }
    return { results, failure: joinFailures(failures) };
  }
  return {
    isFree: true,
    async run(change, context) {
      const commands = commandsFor(change);
      return commands.length > 0 ? withGateSlot(context, (inSlot) => runAll(commands, inSlot)) : {};
    },
  };
}

/** The tasks' own `Verify:` commands. */
export function verifyCheck(config: Config): Check {
  return commandCheck(config, ({ tasks }) =>
    [...new Set(tasks.flatMap((task) => task.verify))].map((command) => ({ kind: "verify", command })),
  );
}

function failureOf({ kind, command, output }: CommandResult): Failure {
  return {
    reason: `${kind === "gate" ? "the gate" : "the Verify command"} \`${command}\` failed: ${oneLine(gistOf(output), 160)}`,
    output: `$ ${command}\n${output}`,
    check: kind === "gate" ? command : undefined,
  };
}
