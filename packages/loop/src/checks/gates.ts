import { type Gate, gateCommands, gatesOf } from "@ralph/core/config/gates";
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
import { matcherOf } from "./globs.ts";
import type { Change, Check } from "./pipeline.ts";

type Scope = Pick<Change, "paths" | "allPaths" | "claim" | "gates">;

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
  readonly #gates: Gate[];
  #skipped = new Set<string>();

  constructor(config: Config, ledger: Ledger) {
    this.#config = config;
    this.#ledger = ledger;
    this.#gates = gatesOf(config);
    this.check = commandCheck(config, (change) => {
      const due = this.dueFor(change);
      const excused = [...(change.excusedGates ?? []), ...excusedAsRed(ledger, due, change.isLast)];
      return due.map((command) => ({ kind: "gate", command, binding: !excused.includes(command) }));
    });
  }

  /** The gates that a change calls for, in the order in which they run. */
  dueFor(change: Scope): string[] {
    return this.#select(change).map(({ command }) => command);
  }

  #select({ paths, allPaths = paths, claim, gates }: Scope): Gate[] {
    if (gates) return this.#gates.filter(({ command }) => gates.includes(command));
    // A task that is sent back has broken something outside the paths that it touches.
    if (claim?.record.broke) return this.#gates;
    const due = this.#gates.filter((gate) => gate.paths.length === 0 || allPaths.some(matcherOf(gate.paths)));
    // With no gate at all, the change could never reach the level that is required.
    return due.length === 0 && this.#config.proof.require !== "unverified" ? this.#gates : due;
  }

  /** Whether the branch has work that some gate has not seen, because it lay outside that gate's paths. */
  get areBehind(): boolean {
    return this.#skipped.size > 0;
  }

  /** These have passed on the branch as it stands, though in another checkout. */
  confirm(commands: readonly string[]): void {
    for (const command of commands) this.#skipped.delete(command);
  }

  /**
   * Takes the gates' results as those of the branch. Only for work that is kept: a gate that passed on
   * work that is then set aside has not passed for the tasks that follow.
   */
  async accept(results: readonly CommandResult[]): Promise<void> {
    const gates = results.filter((result) => result.kind === "gate");
    const skipped = this.#gates.filter(
      ({ command, paths }) => paths.length > 0 && !gates.some((gate) => gate.command === command),
    );
    this.#skipped = new Set(skipped.map(({ command }) => command));
    this.latest = [
      ...this.latest.filter(({ command }) => this.#skipped.has(command)),
      ...gates.map(({ command, passed, tests }) => ({ command, passed, tests })),
    ];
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
    const neverPassed = neverPassedGates(this.#ledger, gateCommands(this.#config));
    for (const { command, paths } of this.#gates) {
      const binding = !neverPassed.includes(command);
      const result = await runShellCommand(context, { kind: "gate", command, binding }, this.#config);
      if (result.cutShort) return;
      if (result.unstartable && !unfinished) {
        throw new RalphError(`The gate \`${command}\` cannot start: ${oneLine(gistOf(result.output))}`, {
          hint: "Install what it needs, or change it under [gates] in .ralph/ralph.toml.",
        });
      }
      const effect =
        paths.length > 0
          ? "Until it has passed once, it holds back only a last task that touches its paths, and the run cannot succeed."
          : "Until it has passed once, it holds back only the last task.";
      if (!result.passed && !binding) warn(context.emit, `The gate \`${command}\` is red before any work. ${effect}`);
      results.push(result);
    }
    await this.accept(unfinished ? results.filter((result) => !result.passed) : results);
    if (unfinished) this.latest = [];
    this.#skipped.clear();
  }
}
