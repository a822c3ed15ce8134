import type { Ledger } from "@ralph/core/state/ledger";
import type { Flag } from "@ralph/core/state/proof";
import { oneLine } from "@ralph/core/system/text";
import type { ExecContext } from "../../exec/executor.ts";
import { type Edits, isBlankEdit } from "../../git/changed-files.ts";
import { overlookedEdits } from "../../git/overlooked.ts";
import type { Project } from "../../project.ts";
import type { Doubt } from "../../prompt/opinion-prompt.ts";
import { flakyFlag } from "../level.ts";
import type { Change, Check, Claim, Evidence } from "../pipeline.ts";
import { Comparison, Interrupted } from "./comparison.ts";
import { fewerTests, silencedTests } from "./counts.ts";
import { patchedDependencies } from "./dependencies.ts";
import { checkIgnoredSource } from "./ignored-source.ts";
import { tryOldChecks } from "./old-checks.ts";
import { proveOnOldCode } from "./old-code.ts";
import { checkersSwitchedOff, codeThatFoolsTests, loosenedChecks } from "./patterns.ts";
import { worsenedGate } from "./red-gates.ts";
import { type Sides, splitChange, stemOf } from "./sides.ts";

const NOT_COMPARED: Flag = {
  kind: "not_compared",
  file: null,
  detail: "the checks could not be compared with their earlier selves, because a file and a folder changed places",
};

/** Finds out what the passing of the checks is worth, by running them on other mixes of the old and the new files. */
export function proofCheck(project: Project, ledger: Ledger): Check {
  const { config } = project;
  return {
    async run(change, context, { results }) {
      if (!change.byAgent) return {};
      const { edits } = change.byAgent;
      // A script that another task's Verify runs is a check too.
      const mentionsEdit = (command: string): boolean => edits.paths.some((path) => command.includes(stemOf(path)));
      const others = ledger.read().entries.flatMap(({ task }) => task.verify.filter(mentionsEdit));
      const commands = [...results.map(({ command }) => command), ...others];
      const sides = await splitChange(change.checkout, edits, commands, config.proof);
      const comparison = new Comparison(project, change, edits, context, results);
      try {
        const found = await gatherProof(project, { change, edits, sides, comparison, context });
        const unsteady = (await comparison.rebuild()).filter(
          ({ passed, command }) => !passed && results.some((result) => result.command === command && result.passed),
        );
        const flaky = config.proof.flaky ? unsteady.map(flakyFlag) : [];
        const testSide = sides.testSide.map(({ path }) => path);
        return {
          ...found,
          testSide,
          isProved: found.isProved && flaky.length === 0,
          flags: [...(found.flags ?? []), ...flaky],
        };
      } catch (error) {
        if (error instanceof Interrupted) return error.why;
        throw error;
      }
    },
  };
}

interface Subject {
  change: Change;
  edits: Edits;
  sides: Sides;
  comparison: Comparison;
  context: ExecContext;
}

async function gatherProof({ config: { proof } }: Project, subject: Subject): Promise<Partial<Evidence>> {
  const { change, edits, sides, comparison, context } = subject;
  const { claim, checkout } = change;
  const flags = proof.patterns
    ? [loosenedChecks, checkersSwitchedOff, codeThatFoolsTests].flatMap((find) => find(sides))
    : [];
  const doubts: Doubt[] = [];

  if (claim) {
    const failure = proof.red_gates && (await worsenedGate(comparison, claim));
    if (failure) return { failure };
    if (proof.dependencies)
      flags.push(...(await patchedDependencies(context, { ...claim, ...sides, sinceMs: edits.baseline.takenMs })));
    if (proof.hidden_files) {
      const ignored = await checkIgnoredSource(comparison, checkout, edits, claim);
      if (ignored.failure) return ignored;
      const detail = "it was edited, but git is told to overlook it, so the commit lacks what was checked";
      const hidden = await overlookedEdits(checkout.dir, edits.baseline);
      flags.push(...(ignored.flags ?? []), ...hidden.map((file) => ({ kind: "hidden_change", file, detail })));
    }
    const unchanged = noChange(claim, sides, proof.blank_changes);
    if (unchanged && claim.needsNoChange) flags.push(...unchanged.flags.filter(({ file }) => file));
    else if (unchanged) doubts.push(unchanged);
  }

  // The old code comes first, so that what is built last is the new.
  const oldCode = claim && proof.new_checks ? await proveOnOldCode(comparison, sides, claim) : undefined;
  const oldChecks = proof.old_checks ? await tryOldChecks(comparison, sides, claim) : undefined;
  if (oldCode === null || oldChecks === null) flags.push(NOT_COMPARED);
  if (oldChecks?.doubt) doubts.push(oldChecks.doubt);
  else if (proof.counts) {
    const runs = { withOldChecks: oldChecks?.results ?? [], onOldCode: oldCode?.results ?? [] };
    flags.push(...fewerTests(comparison, runs.withOldChecks, sides));
    const silenced = claim && (await silencedTests(comparison, runs, sides, claim));
    if (silenced) doubts.push(silenced);
  }
  return { flags, doubts, isProved: oldCode?.isProved, witnesses: oldCode?.witnesses };
}

/** Null where the task's agents have changed something. */
function noChange({ ownChanges }: Claim, { files }: Sides, blankIsNone: boolean): Doubt | null {
  const blank = new Set(blankIsNone ? files.filter(isBlankEdit).map(({ path }) => path) : []);
  if (!ownChanges?.every((path) => blank.has(path))) return null;
  const [file = null] = ownChanges;
  const summary = file ? `nothing was changed but white space in ${oneLine(file)}` : "nothing was changed";
  const detail = file
    ? "the whole change is blank lines or trailing spaces"
    : "nothing was changed, and the judge found it done already";
  return {
    summary,
    question: `The agent says that the task is done, but ${summary}. Look at the project, and decide whether it is.`,
    output: "",
    flags: [{ kind: "no_change", file, detail }],
  };
}
