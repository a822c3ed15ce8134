// How the common test runners print their totals and their failures.

export interface TestCounts {
  passed: number;
  failed: number;
  skipped: number;
}

/** The line by which a runner names a failed test, in its groups. */
interface FailureFormat {
  heading: RegExp;
  /** The first line of the message. Default: the one after the heading. */
  message?: RegExp;
  /** The heading holds the message too. */
  isOneLine?: boolean;
}

/** Of these, the first that occurs in an output is that output's. */
export const FAILURE_FORMATS: readonly FailureFormat[] = [
  // TAP, which node:test prints where there is no terminal
  { heading: /^\s*not ok\b ?\d* ?-? ?(?!.*# (?:TODO|SKIP))(.*)/, message: /^\s*(?:error|message):/ },
  // node:test's spec reporter. The duration tells it from a linter's total.
  { heading: /^\s*✖ (.+) \([\d.]+ms\)$/ },
  { heading: /^ FAIL {2}(?!\s)(.+)/ }, // vitest
  { heading: /^ {2}● (?!Console$)(.+)/ }, // jest
  { heading: /^_{3,} (\S.*?) _{3,}$/, message: /^E {3}/ }, // pytest
  { heading: /^(?:FAILED|ERROR) (\S+\.py\b\S*)/, isOneLine: true }, // pytest without tracebacks
  { heading: /^(?:FAIL|ERROR): (\S+) \([\w.]+\)/, message: /^[\w.]+(?:Error|Exception)\b/ }, // unittest
  { heading: /^\s*--- FAIL: (\S+)/, message: /^\s+\S+\.go:\d+: \S|^panic: / },
  { heading: /^---- (.+) stdout ----$/, message: /^thread '.*panicked|^Error: / }, // cargo test
  { heading: /^\[ERROR\] (?!Tests run)(\S.*?)(?: --)? +Time elapsed: .*<<< (?:FAILURE|ERROR)!/ }, // Maven
  { heading: /^\s*\d+\/\d+ Test +#\d+: (.+?) \.+ *(?:\*\*\*(?!Not Run \(Dis|Skipped)|Subprocess aborted)/ }, // CTest
  { heading: /^\s*<testcase name="([^"]*)".* failure=/, message: /<failure / }, // node:test's JUnit reporter
  { heading: /^\s*(\S+?)(?:\(\d+,\d+\):|:\d+:\d+ -) error (TS\d+):/, isOneLine: true }, // tsc
  { heading: /^ +\d+\) (.+)/, message: /Error\b/ }, // mocha and RSpec
  { heading: /^\s*(?:FAIL(?:ED)?\b:?|\[ +FAILED +\]) +(\S[^:]*)/, isOneLine: true }, // a project's own script, and GoogleTest
];

const matches = (output: string, pattern: RegExp): RegExpMatchArray[] => [...output.matchAll(pattern)];

/** Adds up the first group of each match. */
const sum = (output: string, pattern: RegExp): number =>
  matches(output, pattern).reduce((total, [, amount]) => total + Number(amount), 0);

/** For totals in words, such as "1 failed, 21 passed". */
function inWords(output: string, line: RegExp): TestCounts | null {
  const totals = (output.match(line) ?? []).join("\n");
  if (!totals) return null;
  return {
    passed: sum(totals, /(\d+) (?:passed|passing|xpassed)/g),
    failed: sum(totals, /(\d+) (?:failed|failing|errors?)/g),
    skipped: sum(totals, /(\d+) (?:skipped|todo|ignored|pending|xfailed|deselected)/g),
  };
}

const ofTotal = (total: number, failed: number, skipped: number): TestCounts => ({
  passed: total - failed - skipped,
  failed,
  skipped,
});

function nodeTest(output: string): TestCounts | null {
  if (!/^[#ℹ] tests \d+$/m.test(output)) return null;
  const total = (words: string): number => sum(output, new RegExp(`^[#ℹ] (?:${words}) (\\d+)$`, "gm"));
  // A file that ends before it has defined a test is itself listed as one.
  const files = (mark: string): number =>
    new Set(output.match(new RegExp(`^(?:${mark}) (?:/.*|\\S*(?:/|test)\\S*)\\.[cm]?[jt]s(?= \\(|$)`, "gm"))).size;
  return {
    passed: Math.max(0, total("pass") - files("ok \\d+ -|✔")),
    failed: Math.max(0, total("fail|cancelled") - files("not ok \\d+ -|✖")),
    skipped: total("skipped|todo"),
  };
}

function tap(output: string): TestCounts | null {
  if (!/^(?:1\.\.\d+|TAP version \d+)\b/m.test(output)) return null;
  const points = output.match(/^\s*(?:not )?ok\b.*/gm) ?? [];
  const run = points.filter((point) => !/# (?:skip|todo)/i.test(point));
  return ofTotal(points.length, run.filter((point) => /^\s*not/.test(point)).length, points.length - run.length);
}

function unittest(output: string): TestCounts | null {
  if (!/^Ran \d+ tests? in /m.test(output)) return null;
  const verdicts = (output.match(/^(?:OK|FAILED) \(.*\)$/gm) ?? []).join("\n");
  const failed = sum(verdicts, /(?<!expected )(?:failures|errors)=(\d+)/g);
  return ofTotal(sum(output, /^Ran (\d+) tests? in /gm), failed, sum(verdicts, /(?:skipped|expected failures)=(\d+)/g));
}

/** Without -v, go test names only packages. */
function goTest(output: string): TestCounts | null {
  const lines = (pattern: RegExp): number => matches(output, pattern).length;
  if (/^=== RUN /m.test(output))
    return { passed: lines(/^ *--- PASS/gm), failed: lines(/^ *--- FAIL/gm), skipped: lines(/^ *--- SKIP/gm) };
  const [passed, failed] = [lines(/^ok {2}\t(?!.*no tests to run)/gm), lines(/^FAIL\t/gm)];
  return passed + failed > 0 ? { passed, failed, skipped: 0 } : null;
}

function maven(output: string): TestCounts | null {
  const totals = (output.match(/Tests run: \d+, Failures: \d+, Errors: \d+, Skipped: \d+$/gm) ?? []).join("\n");
  if (!totals) return null;
  return ofTotal(sum(totals, /run: (\d+)/g), sum(totals, /(?:Failures|Errors): (\d+)/g), sum(totals, /ped: (\d+)/g));
}

function ctest(output: string): TestCounts | null {
  const tests = output.match(/^ *\d+\/\d+ Test +#\d+: .*/gm);
  const having = (pattern: RegExp): number => tests?.filter((line) => pattern.test(line)).length ?? 0;
  const [passed, skipped] = [having(/ Passed /), having(/\*\*\*(?:Skipped|Not Run \(Disabled)/)];
  return tests && { passed, failed: tests.length - passed - skipped, skipped };
}

/** cargo test, vitest, jest, pytest and mocha. */
const TOTALS_IN_WORDS =
  /^(?:test result: .*| +Tests {2}\d.*|Tests: +\d.*|=* ?\d+ (?:passed|failed|skipped|deselected|errors?|x\w+)\b.* in [\d.]+s.*| +\d+ (?:passing|failing|pending)\b.*)$/gm;

export const testsRun = (counts?: TestCounts | null): number => (counts ? counts.passed + counts.failed : 0);

export function addCounts(all: readonly (TestCounts | null)[]): TestCounts | null {
  const known = all.filter((counts) => counts !== null);
  const total = (kind: keyof TestCounts): number => known.reduce((amount, counts) => amount + counts[kind], 0);
  return known.length > 0 ? { passed: total("passed"), failed: total("failed"), skipped: total("skipped") } : null;
}

/** One command may start several runners. Null where none has printed its totals. */
export function countsIn(output: string): TestCounts | null {
  const others = [unittest, goTest, maven, ctest].map((read) => read(output));
  return addCounts([nodeTest(output) ?? tap(output), inWords(output, TOTALS_IN_WORDS), ...others]);
}
