// Finds what went wrong in a check's output.
import { FAILURE_FORMATS } from "./test-output/runners.ts";

const FAULT = /\w*error\b[^:]{0,30}:|expected|^\W*(?:FAIL|not ok)|^\s*[✖✗×] /i;
/** A command, or the name of a test that passed, may hold any of those words. */
const HARMLESS = /^\s*(?:[$>] |[✓✔]|ok \d|PASS|# Subtest:)|\.\.\. ok$/;
/** Stack frames, rulers and a runner's bookkeeping, which would push the message out of a short excerpt. */
const NOISE =
  /^\s*(?:at .*(?:\)|:\d+)$|[-=.⎯]{3,}$|(?:duration_ms|type|location|failureType): |Start +\d+: |\[INFO\]\s*$)/;
/** Patterns look no further into a line. */
const LONGEST_LINE = 2000;

/** Starts the line that the sandbox adds to the output of a command that failed over it. */
export const SANDBOX_REFUSED = "The sandbox refused";

interface Fault {
  /** The line most likely to say what went wrong. */
  gist: string;
  /** That line, and what follows it. */
  lines: string[];
}

const linesOf = (output: string): string[] =>
  output.split("\n").flatMap((line) => (line.trim() ? line.slice(0, LONGEST_LINE) : []));

const formatOf = (lines: readonly string[]): (typeof FAILURE_FORMATS)[number] | undefined =>
  FAILURE_FORMATS.find(({ heading }) => lines.some((line) => heading.test(line)));

const nameIn = (line: string, heading: RegExp): string | undefined => line.match(heading)?.slice(1).join(" ").trim();

/** The names of the tests that an output shows as failed. */
export function failedTestsIn(output: string): string[] {
  const lines = linesOf(output);
  const heading = formatOf(lines)?.heading;
  return heading ? [...new Set(lines.flatMap((line) => nameIn(line, heading) || []))] : [];
}

/** The first test that failed, with its message straight after its name. */
function failedTest(lines: readonly string[]): Fault | null {
  const format = formatOf(lines);
  if (!format) return null;
  const { heading, message, isOneLine } = format;
  const first = lines.findIndex((line) => heading.test(line));
  const below = lines.findIndex((line, index) => index > first && message?.test(line));
  // Of nested headings, the last before the message is the test's own.
  const title = lines.slice(first, Math.max(below, first + 1)).findLast((line) => heading.test(line)) ?? "";
  // `go test -v` prints the message first.
  const above = below < 0 ? lines.slice(0, first).filter((line) => message?.test(line)) : [];
  const rest = [...above.slice(-1), ...lines.slice(Math.max(below, first + 1))].filter((line) => !NOISE.test(line));
  const [said = "", more = ""] = rest.slice(0, 3).flatMap((line) => line.replace("error: |-", "").trim() || []);
  const gist = isOneLine ? title : `${nameIn(title, heading)}: ${said}${said.endsWith(":") ? ` ${more}` : ""}`;
  return { gist, lines: [title, ...rest] };
}

function findFault(lines: readonly string[]): Fault {
  const last = lines.at(-1) ?? "";
  if (last.startsWith("Timed out")) return { gist: last, lines: [last] };
  const test = failedTest(lines);
  const refusals = lines.slice(-2).filter((line) => line.startsWith(SANDBOX_REFUSED));
  if (refusals[0]) return { gist: refusals[0], lines: [...refusals, ...(test?.lines ?? [])] };
  if (test) return test;
  const at = lines.findIndex((line) => FAULT.test(line) && !HARMLESS.test(line));
  return { gist: lines.at(at) ?? "", lines: lines.slice(at) };
}

/** One line on what went wrong. */
export const gistOf = (output: string): string => findFault(linesOf(output)).gist;

/** The output from there on. */
export const fromGist = (output: string): string => findFault(linesOf(output)).lines.join("\n");

/** Its first few lines; or the last of all, where the fault is no test's and lies near the end. */
export function excerptOf(output: string, length: number): string[] {
  const all = linesOf(output);
  const { lines } = findFault(all);
  return lines.length < length && !formatOf(all) ? all.slice(-length) : lines.slice(0, length);
}
