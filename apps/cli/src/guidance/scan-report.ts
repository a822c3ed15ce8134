import { type Finding, type ScanResult, SEVERITIES, type Severity } from "@ralph/core/scanner/finding";
import { REPORT_HEADING } from "@ralph/core/scanner/passed-over";
import { count, oneLine } from "@ralph/core/system/text";
import type { Output, Style } from "../output/output.ts";

const COLOURS: Record<Severity, Style> = { critical: "red", high: "yellow", medium: "cyan", low: "dim" };
const CHECKOUTS = { main: "main worktree", linked: "linked worktree", not_git: "no git" };

export const placeOf = ({ file, line }: Finding): string => oneLine(`${file}:${line}`, 500);

/** The description without its place. */
export function titleOf({ description, file, line }: Finding): string {
  return oneLine(description.slice(0, -` in ${file}:${line}`.length));
}

export const summaryOf = (finding: Finding): string =>
  `${oneLine(finding.description, 300)}: ${oneLine(finding.value)}`;

/** Findings by severity and kind, each kind with its remedy. At most `mostOfAKind` of each are spelled out. */
export function formatFindings(findings: readonly Finding[], style: Output["style"], mostOfAKind = Infinity): string[] {
  const kinds = new Map<string, [Finding, ...Finding[]]>();
  for (const finding of findings) {
    const key = `${finding.severity} ${titleOf(finding)}`;
    if (!kinds.get(key)?.push(finding)) kinds.set(key, [finding]);
  }
  return [...kinds.values()].flatMap((group) => {
    const [first] = group;
    const more = group.length - mostOfAKind;
    return [
      `${style(COLOURS[first.severity], first.severity.toUpperCase())} ${style("bold", titleOf(first))}`,
      ...group.slice(0, mostOfAKind).map((finding) => {
        const tag = finding.acknowledged ? `${finding.id}, acknowledged` : finding.id;
        return `  ${placeOf(finding)}  ${oneLine(finding.value)}  ${style("dim", `[${tag}]`)}`;
      }),
      ...(more > 0 ? [style("dim", `  and ${more} more (ralph scan --verbose lists all)`)] : []),
      `  Remedy: ${oneLine(first.recommendation, 500)}`,
      "",
    ];
  });
}

/** "1 critical, 2 low". */
export function tally(findings: readonly Finding[]): string {
  const counts = SEVERITIES.map((severity) => [findings.filter((one) => one.severity === severity).length, severity]);
  return counts.flatMap(([amount, severity]) => (amount ? `${amount} ${severity}` : [])).join(", ");
}

export function formatReport(result: ScanResult, style: Output["style"], mostOfAKind: number): string {
  const { constraints } = result;
  const acknowledged = constraints.filter((finding) => finding.acknowledged).length;
  const blocked = constraints.some((finding) => finding.severity === "critical" && !finding.acknowledged);
  const about = `${CHECKOUTS[result.worktree_type]}, ${count(result.files_scanned, "file")}`;
  return [
    `${REPORT_HEADING} ${oneLine(result.project_dir, 500)} (${about})`,
    "",
    ...formatFindings(constraints, style, mostOfAKind),
    constraints.length === 0
      ? "No findings."
      : `${count(constraints.length, "finding")}: ${tally(constraints)}${acknowledged ? ` (${acknowledged} acknowledged)` : ""}.`,
    ...(blocked
      ? ["Critical findings block `ralph run`. Fix them, or accept them: ralph scan --acknowledge <id|all>"]
      : []),
  ].join("\n");
}

export function formatNdjson({ constraints, builtin_busywork, ...metadata }: ScanResult): string {
  return [
    { _type: "metadata", ...metadata },
    ...constraints.map((finding) => ({ _type: "constraint", ...finding })),
    ...builtin_busywork.map((busywork) => ({ _type: "busywork", ...busywork })),
  ]
    .map((record) => JSON.stringify(record))
    .join("\n");
}
