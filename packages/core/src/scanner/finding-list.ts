import { createHash } from "node:crypto";
import { clip, listSome } from "../system/text.ts";
import { type Finding, SEVERITIES, type Severity } from "./finding.ts";
import type { Kind } from "./rules/rule.ts";

/** Both are counted for each severity, so that a flood of small findings cannot hide a grave one. */
const MOST_IN_A_FILE = 100;
const MOST_IN_ALL = 5000;
const LONGEST_VALUE = 200;

export interface FindingList {
  add(kind: Kind, severity: Severity, where: { file: string; line: number; value: string }): void;
  sorted(): Finding[];
  warnings(): string[];
}

export function createFindingList(): FindingList {
  const findings: Finding[] = [];
  const counts = new Map<string, number>();
  const cut = new Set<string>();
  function bump(key: string): number {
    const next = (counts.get(key) ?? 0) + 1;
    counts.set(key, next);
    return next;
  }

  return {
    add(kind, severity, { file, line, value: whole }) {
      if (bump(`${severity}\0${file}`) > MOST_IN_A_FILE || bump(severity) > MOST_IN_ALL) {
        // A changelog full of homes is not worth a warning at each start.
        if (severity !== "low") cut.add(file);
        return;
      }
      // A slice would keep the whole text of its file alive.
      const value = Buffer.from(clip(whole, LONGEST_VALUE)).toString();
      // No line number: the same text in the same file is told apart by its turn.
      const identity = [kind.name, severity, file, value].join("\0");
      const hash = createHash("sha256")
        .update(`${identity}\0${bump(identity)}`)
        .digest("hex");
      findings.push({
        id: `${kind.idPrefix}-${hash.slice(0, 10)}`,
        severity,
        category: kind.category,
        description: `${kind.title} in ${file}:${line}`,
        file,
        line,
        value,
        recommendation: kind.remedy,
        acknowledged: false,
      });
    },
    sorted: () => findings.toSorted(byGravityThenPlace),
    warnings: () => (cut.size > 0 ? [`Too many findings to list them all in ${listSome([...cut])}.`] : []),
  };
}

function byGravityThenPlace(a: Finding, b: Finding): number {
  const byFile = Number(a.file > b.file) - Number(a.file < b.file);
  return SEVERITIES.indexOf(a.severity) - SEVERITIES.indexOf(b.severity) || byFile || a.line - b.line;
}
