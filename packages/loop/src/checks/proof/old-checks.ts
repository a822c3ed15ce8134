import { normalize } from "node:path";
import { listSome, oneLine } from "@ralph/core/system/text";
import { gistOf } from "../../exec/excerpt.ts";
import type { CommandResult } from "../../exec/shell-command.ts";
import type { Doubt } from "../../prompt/opinion-prompt.ts";
import type { Claim } from "../pipeline.ts";
import { onlyInspects } from "./commands-run.ts";
import type { Comparison } from "./comparison.ts";
import { conventionalSide, isProgram } from "./conventions.ts";
import { loosenedChecks } from "./patterns.ts";
import { type Sides, stemOf } from "./sides.ts";

const wordsIn = (text: string): string[] => text.match(/[\w-]{3,}/g) ?? [];

/** As a word of its own, and not as part of the path of another file. */
const standsAlone = (name: string, text: string): boolean =>
  text.match(/[\w-]{3,}(?:\.(?:sh|py|[cm]?[jt]s)\b|\/)?/g)?.includes(name) === true;

/** A runner that is given a file which is not there runs none of the others either. */
function withoutNewTests(command: string, { testSide }: Sides): string {
  const isNew = (word: string): boolean =>
    testSide.some(({ path, state }) => state === "added" && normalize(word.replace(/::.*/, "")) === path);
  const isOldTest = (word: string): boolean => !isNew(word) && isProgram(word) && conventionalSide(word) === "test";
  const words = command.split(" ");
  return /^[\w ./:=-]+$/.test(command) && words.some(isOldTest)
    ? words.filter((word) => !isNew(word)).join(" ")
    : command;
}

/** Whether an old check failed only for want of something that the change brings, and not on the new code. */
function lacksWhatIsNew({ kind, command, output, tests }: CommandResult, sides: Sides, claim?: Claim): boolean {
  const added = sides.testSide.filter(({ state }) => state === "added").map(({ path }) => path);
  // As in `cargo test --test totals`.
  const namesNewFile = (text: string): boolean =>
    added.some((path) => text.includes(path) || (stemOf(path) !== "test" && standsAlone(stemOf(path), text)));
  const namesOldTests = tests.failures.some((name) => !namesNewFile(name));
  if (namesNewFile(command) && !namesOldTests) return true;
  if (loosenedChecks(sides).length > 0) return false;

  const wasGreen = kind === "gate" && claim?.gatesBefore.find((gate) => gate.command === command)?.passed !== false;
  const isNew = (word: string): boolean =>
    sides.testSide.some(({ path, text }) => `${path} ${text?.after}`.includes(word)) &&
    !sides.testSide.some(({ path, state, text }) => state !== "added" && `${path} ${text?.before}`.includes(word));
  const newWords = wasGreen ? [] : wordsIn(command).slice(1).filter(isNew);
  if (tests.failures.some((name) => !newWords.some((word) => name.includes(word)) && !/\[setup failed\]/.test(name)))
    return false;
  const addsTests = sides.testSide.some(({ side }) => side === "test");
  if (!addsTests && /\bassert/i.test(output)) return false;
  const lacksCoverage = tests.counts?.failed === 0 && /coverage/i.test(output);
  return newWords.length > 0 || lacksCoverage || (!wasGreen && added.length === sides.testSide.length);
}

/** Runs the old checks on the new code. Null where that cannot be done. */
export async function tryOldChecks(
  comparison: Comparison,
  sides: Sides,
  claim?: Claim,
): Promise<{ results: CommandResult[]; doubt: Doubt | null } | null> {
  // A file that is half merged is no earlier version of anything.
  const conflicted = sides.testSide.filter(({ text }) => /^<{7} /m.test(text?.before ?? "") && !claim);
  const standIns = new Map([...sides.oldChecks].filter(([path]) => !conflicted.some((file) => file.path === path)));
  const checks = comparison.results.filter(({ passed, command }) => passed && !onlyInspects(command));
  const commands = checks.map((check) => ({ ...check, command: withoutNewTests(check.command, sides) }));
  if (standIns.size === 0 || commands.length === 0) return { results: [], doubt: null };

  const fails = (result: CommandResult): boolean => !result.passed && !lacksWhatIsNew(result, sides, claim);
  const tried = await comparison.run({ purpose: "old-checks", standIns, commands, settles: fails });
  if (!tried) return null;
  const results = tried.map((result, at) => ({ ...result, command: checks[at]?.command ?? result.command }));
  const failed = tried.find(fails);
  if (!failed) return { results, doubt: null };

  const edited = sides.testSide.filter(({ state, side }) => state !== "added" || side === "setup");
  const loosened = new Set(loosenedChecks(sides).map(({ file }) => file));
  const suspects =
    [edited.filter(({ path }) => loosened.has(path)), edited, sides.testSide].find(({ length }) => length > 0) ?? [];
  const fault = `\`${oneLine(failed.command, 80)}\` fails without this edit (${oneLine(gistOf(failed.output), 120)})`;
  const doubt = {
    summary: `the checks pass only with the edits to ${listSome(suspects.map(({ path }) => path))}`,
    question: `With its tests and their set-up as they were, \`${failed.command}\` fails on the new code. So the claim rests on the edits to them. Accept it only if the task calls for the behaviour that the old checks reject, and the edits weaken no more than that needs.`,
    output: failed.output,
    flags: suspects.map(({ path }) => ({ kind: "old_checks_fail", file: path, detail: `${fault}; the judge agreed` })),
  };
  return { results, doubt };
}
