import { gateCommands, gatesOf } from "@ralph/core/config/gates";
import type { Entry } from "@ralph/core/state/entries";
import { git } from "@ralph/core/system/git";
import { count, oneLine } from "@ralph/core/system/text";
import type { Gates } from "../../checks/gates.ts";
import { inform } from "../../events.ts";
import { gistOf } from "../../exec/excerpt.ts";
import type { ExecContext } from "../../exec/executor.ts";
import type { CommandResult, ShellCommand } from "../../exec/shell-command.ts";
import { commitOf } from "../../git/refs.ts";
import { differingPaths } from "../../git/status.ts";
import { neverPassedGates } from "../../tasks/entries.ts";
import { remark } from "../../tasks/remarks.ts";
import { isManifest } from "../../workplace/follow-tree.ts";
import type { Workplace } from "../../workplace/workplace.ts";
import { type Cause, findCause } from "./investigate.ts";
import { inCleanCheckout, inWorkplace } from "./trials.ts";

export interface Breakage {
  result: CommandResult;
  /** The task whose Verify it is; none for a gate. */
  victim: Entry | undefined;
  /** The first commit on which it fails. */
  commit: string;
}

interface Branch {
  name: string;
  tip: string;
  /** The tasks that the run has finished, and every commit that it has made for one. */
  tasks: readonly Entry[];
  taskCommits: ReadonlySet<string>;
  gates: Pick<Gates, "red" | "confirm">;
}

/** The commits at which a task began or ended, oldest first, and the tip. */
async function milestonesOf(root: string, { tip, tasks, taskCommits }: Branch): Promise<string[]> {
  const bases = await Promise.all(tasks.map(({ record }) => commitOf(root, record.base ?? `${record.commit}^`)));
  const marks = new Set([...bases, ...taskCommits, tip]);
  const line = await git(root, ["rev-list", "--first-parent", "--max-count=100000", tip]);
  return line
    .split("\n")
    .filter((commit) => marks.has(commit))
    .reverse();
}

/** Runs the gates and the tasks' Verify commands on a clean checkout, and says what that could not show. */
export async function examineBranch(place: Workplace, branch: Branch, context: ExecContext): Promise<Breakage[]> {
  const { workspace, config, ledger, emit } = place;
  const red = [...neverPassedGates(ledger, gateCommands(config)), ...branch.gates.red.keys()];
  const gates = gateCommands(config).flatMap((command): ShellCommand | [] =>
    red.includes(command) ? [] : { kind: "gate", command },
  );
  const superseded = ledger.read().entries.flatMap(({ record }) => record.supersedes ?? []);
  const verify = [...new Set(branch.tasks.flatMap(({ task }) => task.verify))]
    .filter((command) => !superseded.includes(command) && !gates.some((gate) => gate.command === command))
    .map((command): ShellCommand => ({ kind: "verify", command }));
  const [broken, notes]: [Breakage[], string[]] = [[], []];
  if (gates.length + verify.length === 0) return broken;

  emit({ type: "check_started", kind: "proof", command: `the checks on a clean checkout of ${branch.name}` });
  const [clean, here] = [inCleanCheckout(place, branch.name, context), inWorkplace(place, context)];
  const results = await clean(branch.tip, [...gates, ...verify]);
  if (!results) notes.push("Git could not make a clean checkout, so the final check was left out.");
  branch.gates.confirm((results ?? []).flatMap(({ passed, command }) => (passed ? command : [])));
  const failures = (results ?? []).filter(({ passed }) => !passed);
  const milestones = failures.length > 0 ? await milestonesOf(workspace.root, branch) : [];
  const victimOf = ({ kind, command }: CommandResult): Entry | undefined =>
    kind === "verify" ? branch.tasks.find(({ task }) => task.verify.includes(command)) : undefined;
  const since = (result: CommandResult): string[] =>
    milestones.slice(Math.max(0, milestones.indexOf(victimOf(result)?.record.commit ?? "")));
  const gatesBefore = ({ command }: CommandResult): ShellCommand[] =>
    gates.slice(
      0,
      [...gates, { command }].findIndex((gate) => gate.command === command),
    );

  function settle(result: CommandResult, cause: Cause): void {
    if (cause.kind === "commit") broken.push({ result, victim: victimOf(result), commit: cause.commit });
    if (cause.kind === "flaky")
      notes.push(`\`${oneLine(result.command, 80)}\` is flaky: it failed and then passed on the same commit.`);
  }
  const lacksInstall = async (cause: Cause): Promise<boolean> =>
    cause.kind === "commit" &&
    !config.parallel.setup_command?.trim() &&
    (await differingPaths(workspace.root, milestones[0] ?? branch.tip, cause.commit)).some(isManifest);

  const unclear: CommandResult[] = [];
  for (const result of failures) {
    // Where a gate fails for want of its surroundings, so may all that follows it.
    const cause = unclear.some(({ kind }) => kind === "gate")
      ? null
      : await findCause(clean, result, gatesBefore(result), since(result));
    if (!cause || cause.kind === "surroundings" || (await lacksInstall(cause))) unclear.push(result);
    else settle(result, cause);
  }
  const [first] = unclear;
  if (first) {
    const others = unclear.length > 1 ? `, nor can ${count(unclear.length - 1, "other check")}` : "";
    const why = `\`${oneLine(first.command, 80)}\` cannot pass on a clean checkout, even where it passed in this one${others} (${oneLine(gistOf(first.output), 120)})`;
    notes.push(
      `${why}. So the final check could not confirm it. If it needs a set-up command, add setup_command under [parallel].`,
    );
  }
  // The other gates have passed here on the last commit. Those with paths, and an earlier task's Verify, may not have run since.
  const hasPaths = ({ command }: CommandResult): boolean =>
    gatesOf(config).some((gate) => gate.command === command && gate.paths.length > 0);
  const earlier = unclear.filter(
    (result) => (result.kind === "verify" || hasPaths(result)) && since(result).length > 1,
  );
  for (const result of (earlier.length > 0 && (await here(branch.tip, earlier))) || []) {
    if (result.passed) branch.gates.confirm([result.command]);
    else settle(result, await findCause(here, result, gatesBefore(result), since(result)));
  }

  for (const note of notes) await remark(place, note);
  const left = gateCommands(config).length - gates.length;
  const leftOut = left > 0 ? ` ${count(left, "red gate was", "red gates were")} left out.` : "";
  if (results && failures.length === 0)
    inform(emit, `${count(results.length, "check passes", "checks pass")} on a clean checkout.${leftOut}`);
  return broken;
}
