// The two places where a check can be tried on one of the branch's commits.
import { RalphError } from "@ralph/core/errors";
import { type ExecContext, sideRuns } from "../../exec/executor.ts";
import { withGateSlot } from "../../exec/gate-slots.ts";
import { type CommandResult, runShellCommand, type ShellCommand } from "../../exec/shell-command.ts";
import { withTreeUnchanged } from "../../git/read-only.ts";
import { differingPaths } from "../../git/status.ts";
import { AS_BEFORE, canSwap, withStandIns } from "../../git/swap.ts";
import { withCleanCheckout } from "../../workplace/clean-checkout.ts";
import type { Workplace } from "../../workplace/workplace.ts";

/** Runs commands in turn on a commit, and gives their results. Null where that commit cannot be had there. */
export type Trial = (commit: string, commands: readonly ShellCommand[]) => Promise<CommandResult[] | null>;

/** A stop came in the middle. */
export class Stopped extends Error {}

async function runAll(
  { config }: Workplace,
  context: ExecContext,
  commands: readonly ShellCommand[],
): Promise<CommandResult[]> {
  const results: CommandResult[] = [];
  await withGateSlot(context, async (inSlot) => {
    for (const command of commands) {
      const result = await runShellCommand(inSlot, command, config);
      if (result.cutShort) throw new Stopped();
      results.push(result);
    }
  });
  return results;
}

export function inCleanCheckout(place: Workplace, branch: string, context: ExecContext): Trial {
  return (commit, commands) =>
    withCleanCheckout(place, { branch, commit }, sideRuns(context, "clean"), async (inside, setUpFailure) => {
      if (context.signal.aborted) throw new Stopped();
      if (setUpFailure === null) return runAll(place, inside, commands);
      const failed = {
        binding: true,
        passed: false,
        cutShort: false,
        unstartable: true,
        tests: { counts: null, failures: [] },
      };
      return commands.map((command) => ({
        ...command,
        ...failed,
        output: `The set-up command failed:\n${setUpFailure}`,
      }));
    }).catch((error: unknown) => {
      // As in a partial clone that lacks the commit's files.
      if (error instanceof RalphError) return null;
      throw error;
    });
}

/** For checks that need more than a clean checkout has. Only while no tracked file there is being worked on. */
export function inWorkplace(place: Workplace, context: ExecContext): Trial {
  const { checkout } = place;
  return async (commit, commands) => {
    const { entries, head } = await checkout.status({ fresh: true });
    if (!head || entries.some(({ path, kind }) => kind !== "untracked" && !checkout.own.has(path))) return null;
    const paths = (await differingPaths(checkout.dir, commit, head)).filter((path) => !checkout.own.has(path));
    const standIns = new Map(paths.map((path) => [path, AS_BEFORE] as const));
    if (!canSwap(checkout.dir, standIns)) return null;
    const baseline = { content: commit, untracked: {}, ignored: [], takenMs: 0 };
    return withTreeUnchanged(place, { name: "final", who: "The final check", ownFiles: [] }, () =>
      withStandIns(place, baseline, standIns, () => runAll(place, sideRuns(context, "final"), commands)),
    );
  };
}
