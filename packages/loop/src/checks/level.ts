import type { Config } from "@ralph/core/config/schema";
import { type Flag, PROOF_LEVELS, type Proof, type ProofLevel } from "@ralph/core/state/proof";
import { oneLine } from "@ralph/core/system/text";
import type { CommandResult } from "../exec/shell-command.ts";
import type { Change, Check, Evidence } from "./pipeline.ts";

const MOST_FLAGS = 20;

/** A check that has also failed on these files proves nothing by passing. */
export const isSound = ({ claim }: Pick<Change, "claim">, { passed, command }: CommandResult): boolean =>
  passed && !claim?.failedBefore.includes(command);

export const flakyFlag = ({ command }: CommandResult): Flag => ({
  kind: "flaky",
  file: null,
  detail: `\`${oneLine(command, 80)}\` is flaky: it both failed and passed on the same files, so it proves nothing`,
});

export function levelOf(
  change: Pick<Change, "claim">,
  evidence: Pick<Evidence, "results" | "flags" | "isProved">,
): ProofLevel {
  const { results, flags, isProved } = evidence;
  const holds = results.every(({ passed }) => passed) && results.some((result) => isSound(change, result));
  if (!holds || flags.some(({ kind }) => kind === "hidden_change")) return "unverified";
  return isProved ? "proved" : "checked";
}

/** The judge's questions come first, and say all that a pattern would of the same file. */
function flagsOf({ flags, doubts }: Pick<Evidence, "flags" | "doubts">): Flag[] {
  const judged = doubts.flatMap((doubt) => doubt.flags);
  const isNew = ({ kind, file }: Flag): boolean =>
    !kind.startsWith("check_") || !judged.some((flag) => flag.file === file);
  const all = [...judged, ...flags.filter(isNew)];
  const rest = { kind: "more", file: null, detail: `${all.length - MOST_FLAGS} more flags like these` };
  return all.length > MOST_FLAGS + 1 ? [...all.slice(0, MOST_FLAGS), rest] : all;
}

export const proofFrom = (change: Change, evidence: Evidence): Proof => ({
  level: levelOf(change, evidence),
  flags: flagsOf(evidence),
  witnesses: evidence.witnesses,
});

export const meets = (level: ProofLevel, { proof }: Pick<Config, "proof">): boolean =>
  PROOF_LEVELS.indexOf(level) >= PROOF_LEVELS.indexOf(proof.require);

/** Holds a claim to `require`. A repair has only to fix what its task broke. */
export function requiredLevelCheck(config: Config): Check {
  return {
    async run(change, _, evidence) {
      const results = evidence.results.filter(({ command }) => !change.excusedGates?.includes(command));
      const level = levelOf(change, { ...evidence, results });
      if (!change.byAgent || !change.claim || change.claim.record.broke || meets(level, config)) return {};
      const lacks =
        level === "checked"
          ? "no new or changed test, and no Verify command, fails without this change. Add a test that does"
          : "it takes a check that passes reliably, and no gate that is red";
      const reason = `the task is ${level === "checked" ? "only " : ""}${level}, and must be ${config.proof.require}: ${lacks}`;
      return { failure: { reason, output: "" } };
    },
  };
}
