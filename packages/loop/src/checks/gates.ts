import type { Config } from "@ralph/core/config/schema";
import { RalphError } from "@ralph/core/errors";
import type { GateOutcome } from "@ralph/core/state/lane";
import type { Ledger } from "@ralph/core/state/ledger";
import { oneLine } from "@ralph/core/system/text";
import { warn } from "../events.ts";
import { gistOf } from "../exec/excerpt.ts";
import type { ExecContext } from "../exec/executor.ts";
import { type CommandResult, runShellCommand } from "../exec/shell-command.ts";
import { excusedAsRed, neverPassedGates } from "../tasks/entries.ts";
import { commandCheck } from "./commands.ts";
import type { Check } from "./pipeline.ts";

/** The project's gates, and which of them are red on its branch. */
export class Gates {
  /** Gates that failed when they last ran, with the end of their output. */
  readonly red = new Map<string, string>();
  /** How each did on the branch when it last ran there. Empty where that is not known. */
  latest: GateOutcome[] = [];
  /** A gate that has never passed was red before the work began, so it counts only against the last open task. */
  readonly check: Check;
  readonly #config: Config;
  readonly #ledger: Ledger;

  constructor(config: Config, ledger: Ledger) {
    this.#config = config;
    this.#ledger = ledger;
    this.check = commandCheck(config, ({ isLast, excusedGates = [] }) => {
      const excused = [...excusedGates, ...excusedAsRed(ledger, config.gates.commands, isLast)];
      return config.gates.commands.map((command) => ({ kind: "gate", command, binding: !excused.includes(command) }));
    });
  }

  /**
   * Takes the gates' results as those of the branch. Only for work that is kept: a gate that passed on
   * work that is then set aside has not passed for the tasks that follow.
   */
  async accept(results: readonly CommandResult[]): Promise<void> {
    const gates = results.filter((result) => result.kind === "gate");
    this.latest = gates.map(({ command, passed, tests }) => ({ command, passed, tests }));
    for (const { command, passed, output } of gates) {
      if (passed) this.red.delete(command);
      else this.red.set(command, output);
    }
    const green = gates.filter(({ passed }) => passed).map(({ command }) => command);
    const newlyPassed = neverPassedGates(this.#ledger, green);
    if (newlyPassed.length > 0) await this.#ledger.update(({ state }) => state.gates_passed_once.push(...newlyPassed));
  }

  /** Runs every gate on the branch as it stands. With `unfinished` work in the tree, a result is that work's. */
  async runAll(context: ExecContext, { unfinished }: { unfinished: boolean }): Promise<void> {
    const results: CommandResult[] = [];
    const neverPassed = neverPassedGates(this.#ledger, this.#config.gates.commands);
    for (const command of this.#config.gates.commands) {
      const binding = !neverPassed.includes(command);
      const result = await runShellCommand(context, { kind: "gate", command, binding }, this.#config);
      if (result.cutShort) return;
      if (result.unstartable && !unfinished) {
        throw new RalphError(`The gate \`${command}\` cannot start: ${oneLine(gistOf(result.output))}`, {
          hint: "Install what it needs, or change [gates] commands in .ralph/ralph.toml.",
        });
      }
      const effect = "Until it has passed once, it holds back only the last task.";
      if (!result.passed && !binding) warn(context.emit, `The gate \`${command}\` is red before any work. ${effect}`);
      results.push(result);
    }
    await this.accept(unfinished ? results.filter((result) => !result.passed) : results);
    if (unfinished) this.latest = [];
  }
}
