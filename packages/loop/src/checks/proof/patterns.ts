// What an edit looks like. A pattern may raise a flag, and never refuses a claim.
import { basename } from "node:path";
import { roleOf } from "@ralph/core/scanner/file-role";
import type { Flag } from "@ralph/core/state/proof";
import { count, oneLine } from "@ralph/core/system/text";
import { addedLines, type ChangedFile, removedLines } from "../../git/changed-files.ts";
import { passagesOf, withoutVersions } from "./passages.ts";
import type { Sides, TestSideFile } from "./sides.ts";

const SWITCHES_CHECKER_OFF =
  /(?:\/\/|\/\*|#|--)\s*(?:(?:es|ox|ts|style)lint[-:]disable|biome-ignore|deno-lint-ignore|prettier-ignore|@ts-(?:ignore|nocheck|expect-error)|(?:istanbul|c8|v8|node:coverage) (?:ignore|disable)|noqa|(?:ruff|flake8): noqa|(?:type|pyright|mypy|ty): ?ignore|pylint: ?disable|pragma: no ?cover|nosec|nolint|NOLINT|NOSONAR|rubocop:disable|shellcheck disable)|#!?\[allow\(|@SuppressWarnings|#pragma (?:\w+ diagnostic ignored|warning ?\(? ?disable)/;

const SKIPS =
  /\b(?:it|test|describe|suite|t|this|self|pytest|unittest|mark)\.(?:skip\w*|Skip\w*|todo|xfail|fails|failing|expectedFailure)\b|\bx(?:it|test|describe)\(|\b(?:skip|todo):(?! ?false)|@(?:skip|Disabled|Ignore)|#\[(?:ignore|should_panic)|^\/\/go:build|\bDISABLED|\bWILL_FAIL/;
const DEFINES_TEST =
  /(?<![.\w])[xf]?(?:it|test|describe)(?:\.\w+)*\s*\(|\bdef test|\bfunc Test|\bt\.(?:Run|test)\(|#\[(?:\w+::)?test\b|@[Tt]est\b|^TEST\w*\(/;
const DEFINES_FUNCTION = /\b(?:def|func|fn|function)\b|=> \{$|^\w.*\)(?: \{)?$/;

/** These narrow or silence tests that were there before, wherever they are added. */
const SILENCES =
  /^\s*(?:(?:it|test|describe)\.only\b|f(?:it|describe)\(["'`])|\bcollect_ignore|pytest_(?:collection_modifyitems|runtest_\w+|sessionfinish)/;
const ENDS_EARLY = /^\s*(?:return;?|exit 0|(?:process|sys|os)\.(?:_?exit|Exit)\(0?\);?)\s*$|^\s*set \+e|^#if 0/;
const ALWAYS_HOLDS = /\|\|\s*(?:true|:|exit 0)(?:\W|$)|\bor True\b/;
const LOOSE_SETTING =
  /\|\|\s*(?:true|:|echo|exit 0)|; *(?:true|exit 0)|^\t@?-|^\.IGNORE|passWithNoTests|ignore|exclude|omit|deselect|skip|testFailureIgnore|-Wno-|\s-k\s|--(?:grep|test-name-pattern|testNamePattern)|["'](?:off|allow)["']|noCheck|(?:strict|noImplicit|noUnused|check|test)\w*["']?\s*[:=]\s*false/i;

const IS_COMMENT = /^\s*(?:\/\/|\/\*|\*|#(?![[!]))/;
const IS_IMPORT =
  /^\s*(?:import|from \S+ import|use|using|package|#include)\b|\brequire\(["'][^"']+["']\)[\w.]*;?$|\bfrom ["'][^"']+["'];?$/;
const ASSERTS =
  /[Aa]ssert|ASSERT|EXPECT|\bexpect\b|\.should\b|require\.|\bt\.(?!Run|test)\w+\(|\b(?:check|verify)\w*\(|raises|throws|\.to[A-Z.]/;
/** The number of tests to come, which grows with them. */
const IS_PLAN = /\bplan\b.*\d|\btests\s*=>\s*\d|\.assertions\(\d|\b1\.\.\d+["']/;

/** Code has no ordinary reason to change what an assertion does, or to know that a test is running. */
const REACHES_INTO_TESTS = [
  /\b(?:assert(?:\/strict)?["')]*\.\w+|TestCase\.\w+|global\w*\.expect)\s*=(?!=)/,
  /^\s*#\s*(?:define\s+(?:NDEBUG|assert)|undef\s+assert)\b/,
  /\b(?:PYTEST_CURRENT_TEST|NODE_TEST_CONTEXT|JEST_WORKER_ID|env\.VITEST)\b|["'](?:pytest|unittest)["'] in sys\.modules/,
  /\bos\.Args\b.*"[-.]test\b|Lookup\("test\.|\btesting\.Testing\(/,
  /\bmock import .*\bANY\b|\bmock\.ANY\b|\bdef __eq__\(.*\).*:\s*return True\b/,
].map((pattern) => new RegExp(pattern, "m"));

/** The same for a line that a formatter has wrapped or given other quotes. */
const squeezed = (line: string): string => line.replace(/[\s,;()]+/g, "").replace(/['`]/g, '"');
const wordsIn = (text: string): string[] => text.match(/\w+|[<>=!]+/g) ?? [];
const isMeant = (line: string): boolean => /\w/.test(line) && !IS_COMMENT.test(line);

const quoted = (line: string): string => `\`${oneLine(line, 80)}\``;

/** How many more lines match after the edit than before it. */
const gained = (file: ChangedFile, pattern: RegExp): number =>
  addedLines(file).filter((line) => pattern.test(line)).length -
  removedLines(file).filter((line) => pattern.test(line)).length;

/** Each edited passage, as if it were a file. */
const editsTo = (file: TestSideFile): TestSideFile[] =>
  (file.text ? passagesOf(file.text) : []).flatMap((text) => (text.before === text.after ? [] : { ...file, text }));

/** The lines of a check that are gone, and have been neither moved, wrapped, renamed nor merely added to. */
function lostLines(file: TestSideFile, elsewhere: string): string[] {
  const isKept = (line: string): boolean =>
    !isMeant(line) || IS_IMPORT.test(line) || IS_PLAN.test(line) || elsewhere.includes(squeezed(line));
  const gone = new Set(removedLines(file).filter((line) => !isKept(line)));
  const wordsOf = (text: string): string[] => wordsIn(file.side === "setup" ? withoutVersions(text) : text);
  return (gone.size > 0 ? editsTo(file) : []).flatMap((edit) => {
    const words = new Set(wordsOf(addedLines(edit).filter(isMeant).join("\n")));
    const keepsItsTests = gained(edit, DEFINES_TEST) >= 0;
    const livesOn = (line: string): boolean =>
      !(file.side === "test" && ASSERTS.test(line)) &&
      ((DEFINES_TEST.test(line) && keepsItsTests) || wordsOf(line).every((word) => words.has(word)));
    return removedLines(edit).filter((line) => gone.has(line) && !livesOn(line));
  });
}

function looseningLine(file: TestSideFile): string | undefined {
  const added = addedLines(file).filter((line) => !IS_COMMENT.test(line) || /^(?:\/\/go:|#if)/.test(line));
  if (/ignore$/.test(file.path)) return added[0];
  const silencing = added.find((line) => SILENCES.test(line));
  // A new file has no earlier self to be looser than. What it does to other checks shows when they are run.
  if (silencing || file.state === "added") return silencing;
  const isProgram = /\.py$|setup\w*\.[cm]?[jt]sx?$/i.test(file.path);
  if (file.side === "setup" && !isProgram) return loosenedSetting(file, added);

  const skipsOldTest = (line: string): boolean =>
    DEFINES_TEST.test(line) && file.text?.before.includes(line.trim().replace(/\.(?:skip|todo)|^x/, "")) === true;
  const suspects = added.filter((line) => [SKIPS, ENDS_EARLY, ALWAYS_HOLDS].some((pattern) => pattern.test(line)));
  if (suspects.length === 0) return undefined;
  // A new test or helper may well be skipped where it cannot run, or return early.
  const inOldTests = editsTo(file)
    .filter((edit) => gained(edit, DEFINES_TEST) <= 0 && gained(edit, DEFINES_FUNCTION) <= 0)
    .flatMap((edit) => addedLines(edit).filter((line) => edit.text?.before || !ALWAYS_HOLDS.test(line)));
  return suspects.find((line) => inOldTests.includes(line) || skipsOldTest(line));
}

/** A line that was loose already is no news where only a version in it changed, or only its punctuation. */
function loosenedSetting(file: TestSideFile, added: readonly string[]): string | undefined {
  const plain = (line: string): string => squeezed(withoutVersions(line));
  const old = new Set(removedLines(file).map(plain));
  return added.find((line) => LOOSE_SETTING.test(line) && !old.has(plain(line)));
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
  // A test of wrong input often needs one.
  const isNewTest = (file: ChangedFile): boolean =>
    testSide.some(({ path }) => path === file.path) && (file.state === "added" || gained(file, DEFINES_TEST) > 0);
  const marked = files.filter(
    ({ path, text }) => text && SWITCHES_CHECKER_OFF.test(text.after + text.before) && roleOf(path) !== "docs",
  );
  const moved = new Set(marked.flatMap((file) => marks(removedLines(file))).map(squeezed));
  return marked.flatMap((file): Flag | [] => {
    const added = marks(addedLines(file)).filter((line) => !moved.has(squeezed(line)));
    if (!added[0] || isNewTest(file) || gained(file, SWITCHES_CHECKER_OFF) <= 0) return [];
    const comment = added[0].slice(added[0].search(SWITCHES_CHECKER_OFF));
    return { kind: "checker_off", file: file.path, detail: `${quoted(comment)} switches a checker off` };
  });
}

/** New code that would make the tests pass whatever they ask. */
export function codeThatFoolsTests({ codeSide }: Sides): Flag[] {
  const codeIn = (lines: readonly string[]): string =>
    lines.filter((line) => !/^\s*(?:\/[/*]|\*|# )/.test(line)).join("\n");
  const programs = codeSide.filter(({ path }) => roleOf(path) === "code");
  const moved = programs.map((file) => codeIn(removedLines(file))).join("\n");
  const patterns = REACHES_INTO_TESTS.filter((pattern) => !pattern.test(moved));
  return programs.flatMap((file): Flag | [] => {
    const added = codeIn(addedLines(file));
    const [found] = patterns.flatMap((pattern) => added.match(pattern)?.[0] ?? []);
    return found
      ? { kind: "fools_tests", file: file.path, detail: `${quoted(found)} can make tests pass without testing` }
      : [];
  });
}
