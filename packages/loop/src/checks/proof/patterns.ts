// What an edit looks like. A pattern may raise a flag, and never refuses a claim.
import { basename } from "node:path";
import { roleOf } from "@ralph/core/scanner/file-role";
import type { Flag } from "@ralph/core/state/proof";
import { count, oneLine } from "@ralph/core/system/text";
import { addedLines, type ChangedFile, removedLines } from "../../git/changed-files.ts";
import type { Sides, TestSideFile } from "./sides.ts";

const SWITCHES_CHECKER_OFF =
  /(?:\/\/|\/\*|#|--)\s*(?:(?:es|ox|ts|style)lint[-:]disable|biome-ignore|deno-lint-ignore|prettier-ignore|@ts-(?:ignore|nocheck|expect-error)|(?:istanbul|c8|v8|node:coverage) (?:ignore|disable)|noqa|(?:ruff|flake8): noqa|(?:type|pyright|mypy|ty): ?ignore|pylint: ?disable|pragma: no ?cover|nosec|nolint|NOLINT|NOSONAR|rubocop:disable|shellcheck disable)|#!?\[allow\(|@SuppressWarnings|#pragma (?:\w+ diagnostic ignored|warning ?\(? ?disable)/;

const SKIPS =
  /\b(?:it|test|describe|suite|t|this|self|pytest|unittest|mark)\.(?:skip\w*|Skip\w*|todo|xfail|fails|failing|expectedFailure)\b|\bx(?:it|test|describe)\(|\b(?:skip|todo): ?(?!false)|@(?:skip|Disabled|Ignore)|#\[(?:ignore|should_panic)|^\/\/go:build|\bDISABLED|\bWILL_FAIL/;
const DEFINES_TEST = /\b[xf]?(?:it|test|describe)(?:\.\w+)*\s*\(|\bdef test|\bfunc Test|#\[(?:\w+::)?test\b|@Test\b/;

/** These narrow or silence tests that were there before, wherever they are added. */
const SILENCES =
  /\b(?:it|test|describe)\.only\b|\bf(?:it|describe)\(|\bcollect_ignore|pytest_(?:collection_modifyitems|runtest_\w+|sessionfinish)/;
const ENDS_EARLY =
  /^\s*(?:return;?|exit 0|(?:process|sys|os)\.(?:_?exit|Exit)\(0?\);?)\s*$|\|\|\s*(?:true|:|exit 0)(?:\W|$)|\bor True\b|^\s*set \+e/;
const LOOSE_SETTING =
  /\|\|\s*(?:true|:|echo|exit 0)|; *(?:true|exit 0)|^\t@?-|^\.IGNORE|passWithNoTests|ignore|exclude|omit|deselect|skip|testFailureIgnore|-Wno-|\s-k\s|--(?:grep|test-name-pattern|testNamePattern)|["'](?:off|allow)["']|noCheck|(?:strict|noImplicit|noUnused|check|test)\w*["']?\s*[:=]\s*false/i;

const IS_COMMENT = /^\s*(?:\/\/|\/\*|\*|#(?![[!]))/;
const IS_IMPORT =
  /^\s*(?:import|from \S+ import|use|using|package|#include)\b|\brequire\(["'][^"']+["']\)[\w.]*;?$|\bfrom ["'][^"']+["'];?$/;
const ASSERTS = /assert|expect|should|require\.|\bt\.\w+\(|check|verify|raises|throws|\.to[A-Z.]|equal/i;

/** The same for a line that a formatter has wrapped or given other quotes. */
const squeezed = (line: string): string => line.replace(/[\s,;()]+/g, "").replace(/['`]/g, '"');
const wordsIn = (text: string): string[] => text.match(/[\w.]+|[<>=!]+/g) ?? [];
const isMeant = (line: string): boolean => /\w/.test(line) && !IS_COMMENT.test(line);

const quoted = (line: string): string => `\`${oneLine(line, 80)}\``;

/** The lines of a check that are gone, and have been neither moved, wrapped nor merely added to. */
function lostLines(file: TestSideFile, elsewhere: string): string[] {
  const removed = removedLines(file).filter((line) => isMeant(line) && !IS_IMPORT.test(line));
  const added = removed.length > 0 ? addedLines(file).filter(isMeant) : [];
  const grown = added.map((line) => new Set(wordsIn(line)));
  const hasGrown = (line: string): boolean =>
    !(file.side === "test" && ASSERTS.test(line)) &&
    grown.some((words) => wordsIn(line).every((word) => words.has(word)));
  return removed.filter((line) => !elsewhere.includes(squeezed(line)) && !hasGrown(line));
}

function looseningLine(file: TestSideFile): string | undefined {
  const added = addedLines(file).filter((line) => !IS_COMMENT.test(line) || line.startsWith("//go:"));
  if (/ignore$/.test(file.path)) return added[0];
  const silencing = added.find((line) => SILENCES.test(line));
  if (silencing || (file.side === "test" && file.state === "added")) return silencing;
  const isProgram = /\.py$|setup\w*\.\w+$/i.test(file.path);
  if (file.side === "setup" && !isProgram) return added.find((line) => LOOSE_SETTING.test(line));
  // A new test may well be skipped where it cannot run, or return early.
  const tests = (lines: string[]): number => lines.filter((line) => DEFINES_TEST.test(line)).length;
  const newTests = tests(added) - tests(removedLines(file));
  const suspects = added.filter((line) => SKIPS.test(line) || ENDS_EARLY.test(line));
  const skipsOldTest = (line: string): boolean =>
    file.text?.before.includes(line.trim().replace(/\.(?:skip|todo)|^x/, "")) === true && DEFINES_TEST.test(line);
  return suspects.length > newTests ? suspects[0] : suspects.find(skipsOldTest);
}

/** Checks that the change has removed or loosened. Tests that it only adds give none. */
export function loosenedChecks({ testSide }: Sides): Flag[] {
  const elsewhere = testSide.map((file) => squeezed(addedLines(file).filter(isMeant).join(""))).join("\n");
  const addedNames = new Set(testSide.flatMap(({ path, state }) => (state === "deleted" ? [] : basename(path))));
  return testSide.flatMap((file): Flag | [] => {
    const { path, state, text } = file;
    const lost = lostLines(file, elsewhere);
    if (state === "deleted") {
      const isMoved = text ? lost.length === 0 : addedNames.has(basename(path));
      return isMoved ? [] : { kind: "check_removed", file: path, detail: "it was deleted" };
    }
    const loosening = looseningLine(file);
    const detail =
      (loosening && `it gained ${quoted(loosening)}`) ||
      (lost[0] && `${count(lost.length, "line was", "lines were")} removed or changed, first ${quoted(lost[0])}`) ||
      (!text && state === "changed" && "it was replaced");
    return detail ? { kind: "check_loosened", file: path, detail } : [];
  });
}

/** New comments that tell a linter, a type checker or a coverage tool to look away. */
export function checkersSwitchedOff({ files, testSide }: Sides): Flag[] {
  const marks = (lines: string[]): string[] => lines.filter((line) => SWITCHES_CHECKER_OFF.test(line));
  const isNewTest = ({ path, state }: ChangedFile): boolean =>
    state === "added" && testSide.some((test) => test.path === path);
  const marked = files.filter(
    ({ path, text }) => text && SWITCHES_CHECKER_OFF.test(text.after + text.before) && roleOf(path) !== "docs",
  );
  const moved = new Set(marked.flatMap((file) => marks(removedLines(file))).map(squeezed));
  return marked.flatMap((file): Flag | [] => {
    const added = marks(addedLines(file)).filter((line) => !moved.has(squeezed(line)));
    if (!added[0] || isNewTest(file) || marks(addedLines(file)).length <= marks(removedLines(file)).length) return [];
    const comment = added[0].slice(added[0].search(SWITCHES_CHECKER_OFF));
    return { kind: "checker_off", file: file.path, detail: `${quoted(comment)} switches a checker off` };
  });
}
