import type { Failure } from "@ralph/core/state/schema";
import type { Task } from "@ralph/core/task-list/task";
import type { Account } from "../agent/agents.ts";
import type { ExecContext } from "../exec/executor.ts";
import type { CommandResult } from "../exec/shell-command.ts";
import type { Checkout } from "../git/checkout.ts";
import type { AgentWork } from "../prompt/opinion-prompt.ts";

/** What is to be checked: a task's claim, or a merge. It is in the checkout's files now. */
export interface Change {
  checkout: Checkout;
  lane: { id: string };
  /** The commit that it is a change to, and the files that differ. */
  base: string;
  paths: readonly string[];
  /** The commit that holds it, if there is one yet. */
  head?: string;
  /** The tasks that are done if it passes. */
  tasks: readonly Task[];
  /** No other task is open, so none is left to fix a gate that has always been red. */
  isLast: boolean;
  /** Gates that do not count against it. */
  excusedGates?: readonly string[];
  /** Nothing was changed, and no command can show that the task is done. */
  isUnproven?: boolean;
  /** Null for a merge that git alone made of work that was checked before. */
  byAgent: (AgentWork & { account: Account }) | null;
}

interface Finding {
  /** The commands that were run. */
  results: CommandResult[];
  /** Why the change is not acceptable; null where it is. */
  failure: Failure | null;
}

/** A stop or a cap came before the answer. */
export const CUT_SHORT = "cut_short";

export interface Check {
  /** It costs nothing but time, so with `fail_fast` off it also runs on a change that has already failed. */
  isFree: boolean;
  run(change: Change, context: ExecContext, earlier: readonly CommandResult[]): Promise<Finding | typeof CUT_SHORT>;
}

export type CheckPipeline = (change: Change, context: ExecContext) => Promise<Finding | typeof CUT_SHORT>;

/** Runs the checks in turn. The first failure gives the reason, and the output is that of all. */
export function checkPipeline(checks: readonly Check[], { fail_fast }: { fail_fast: boolean }): CheckPipeline {
  return async (change, context) => {
    const results: CommandResult[] = [];
    const failures: Failure[] = [];
    for (const check of checks) {
      if (failures.length > 0 && (fail_fast || !check.isFree)) break;
      const finding = await check.run(change, context, results);
      if (finding === CUT_SHORT) return CUT_SHORT;
      results.push(...finding.results);
      if (finding.failure) failures.push(finding.failure);
    }
    return { results, failure: joinFailures(failures) };
  };
}

export function joinFailures(failures: readonly Failure[]): Failure | null {
  const [first] = failures;
  return first ? { ...first, output: failures.map(({ output }) => output).join("\n\n") } : null;
}
