// Finds what went wrong in a check's output. It is only shown, never acted on.

const FAULT = /\w*error\b[^:]{0,30}:|expected|^\W*(?:FAIL|not ok)|^\s*[✖✗×] /i;
/** A command, or the name of a test that passed, may hold any of those words. */
const HARMLESS = /^\s*(?:[$>] |[✓✔]|ok \d|PASS|# Subtest:)|\.\.\. ok$/;

function placeOfGist(lines: readonly string[]): number {
  const last = lines.length - 1;
  if (lines[last]?.startsWith("Timed out")) return last;
  const fault = lines.findIndex((line) => FAULT.test(line) && !HARMLESS.test(line));
  return fault === -1 ? last : fault;
}

const linesOf = (output: string): string[] => output.split("\n").filter((line) => line.trim());

/** The line most likely to say what went wrong. */
export function gistOf(output: string): string {
  const lines = linesOf(output);
  return lines[placeOfGist(lines)] ?? "";
}

/** That line and all that follows it. */
export function fromGist(output: string): string {
  const lines = linesOf(output);
  return lines.slice(placeOfGist(lines)).join("\n");
}

/** That line and a few after it, or before it near the end. Test runners often end on mere totals. */
export function excerptOf(output: string, length: number): string[] {
  const lines = linesOf(output);
  const start = Math.max(0, Math.min(placeOfGist(lines), lines.length - length));
  return lines.slice(start, start + length);
}
