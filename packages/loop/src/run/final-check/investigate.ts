import type { CommandResult, ShellCommand } from "../../exec/shell-command.ts";
import type { Trial } from "./trials.ts";

export type Cause =
  /** It passed on the same commit when it was run again. */
  | { kind: "flaky" }
  /** It fails there also on the commit where it is known to have passed. */
  | { kind: "surroundings" }
  | { kind: "commit"; commit: string };

/** `commits` go from one where the check is known to have passed to the one where it has just failed. */
export async function findCause(
  trial: Trial,
  failed: CommandResult,
  gatesFirst: readonly ShellCommand[],
  commits: readonly string[],
): Promise<Cause> {
  // It may use what the gates build.
  const passesOn = async (index: number): Promise<boolean> =>
    (await trial(commits[index] ?? "", [...gatesFirst, failed]))?.at(-1)?.passed === true;
  let [good, bad] = [0, commits.length - 1];
  if (good === bad || !(await passesOn(good))) return { kind: "surroundings" };
  if (await passesOn(bad)) return { kind: "flaky" };
  while (bad - good > 1) {
    const middle = Math.floor((good + bad) / 2);
    if (await passesOn(middle)) good = middle;
    else bad = middle;
  }
  return { kind: "commit", commit: commits[bad] ?? "" };
}
