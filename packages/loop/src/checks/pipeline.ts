import type { GateOutcome } from "@ralph/core/state/lane";
import type { Flag } from "@ralph/core/state/proof";
import type { Failure, TaskRecord } from "@ralph/core/state/schema";
import type { Task } from "@ralph/core/task-list/task";
import type { Account } from "../agent/agents.ts";
import type { ExecContext } from "../exec/executor.ts";
import type { CommandResult } from "../exec/shell-command.ts";
import type { Edits } from "../git/changed-files.ts";
import type { Checkout } from "../git/checkout.ts";
import type { AgentWork, Doubt } from "../prompt/opinion-prompt.ts";

/** What is to be checked: a task's claim, or a merge. It is in the checkout's files now. */
export interface Change {
  checkout: Checkout;
  lane: { id: string };
  /** The commit that it is a change to, and the files that differ. */
  base: string;
  paths: readonly string[];
  /** Where `paths` leaves out files that were reviewed before: all of them. */
  allPaths?: readonly string[];
  /** For several merges at once: the gates that any of them calls for. */
  gates?: readonly string[];
  /** The commit that holds it, if there is one yet. */
  head?: string;
  /** The tasks that are done if it passes. */
  tasks: readonly Task[];
  /** No other task is open, so none is left to fix a gate that has always been red. */
  isLast: boolean;
  /** Gates that do not count against it. */
  excusedGates?: readonly string[];
  /** Null where git or a formatter made it, from work that was checked before. */
  byAgent: (AgentWork & { account: Account; edits: Edits }) | null;
  /** Absent for a merge. */
  claim?: Claim;
}

export interface Claim {
  record: TaskRecord;
  /** The files that are changed by this task's agents, and not by a gate alone. Null where that cannot be told. */
  ownChanges: readonly string[] | null;
  /** A command can show that the task is done, even where nothing was changed. */
  needsNoChange: boolean;
  /** What git ignored when the agent had finished. */
  ignored: readonly string[];
  gatesBefore: readonly GateOutcome[];
  /** The checks that have failed on these very files. */
  failedBefore: readonly string[];
  /** Whether the files are no longer those that the checks began on. */
  hasMoved(): Promise<boolean>;
}

/** What the checks have found. */
export interface Evidence {
  /** The commands that were run on the change as it is. */
  results: CommandResult[];
  flags: Flag[];
  /** What only the judge can decide. */
  doubts: Doubt[];
  /** The changed files that are tests, or define a check. */
  testSide: string[];
  /** A check fails without the change. */
  isProved: boolean;
  /** Why the change is not acceptable; null where it is. */
  failure: Failure | null;
}

export const noEvidence = (): Evidence => ({
  results: [],
  flags: [],
  doubts: [],
  testSide: [],
  isProved: false,
  failure: null,
});

/** A stop or a cap came before the answer. */
export const CUT_SHORT = "cut_short";

/** The files changed under the checks, so that their results are about something else. */
export const MOVED = "moved";

export type Interruption = typeof CUT_SHORT | typeof MOVED;

export interface Check {
  /** It only runs the project's commands, so with `fail_fast` off it also runs on a change that has already failed. */
  isFree?: boolean;
  run(change: Change, context: ExecContext, soFar: Readonly<Evidence>): Promise<Partial<Evidence> | Interruption>;
}

export type CheckPipeline = (change: Change, context: ExecContext) => Promise<Evidence | Interruption>;

/** Runs the checks in turn. The first failure gives the reason, and the output is that of all. */
export function checkPipeline(checks: readonly Check[], { fail_fast }: { fail_fast: boolean }): CheckPipeline {
  return async (change, context) => {
    const evidence = noEvidence();
    for (const check of checks) {
      if (evidence.failure && (fail_fast || !check.isFree)) break;
      const found = await check.run(change, context, evidence);
      if (typeof found === "string") return found;
      evidence.results.push(...(found.results ?? []));
      evidence.flags.push(...(found.flags ?? []));
      evidence.doubts.push(...(found.doubts ?? []));
      evidence.testSide.push(...(found.testSide ?? []));
      evidence.isProved ||= found.isProved ?? false;
      evidence.failure = joinFailures([evidence.failure ?? [], found.failure ?? []].flat());
    }
    return evidence;
  };
}

export function joinFailures(failures: readonly Failure[]): Failure | null {
  const [first] = failures;
  return first ? { ...first, output: failures.map(({ output }) => output).join("\n\n") } : null;
}
