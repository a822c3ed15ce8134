import { RalphError } from "@ralph/core/errors";
import { hasCode, messageOf } from "@ralph/core/system/errno";

export interface Finding {
  /** An error stops `ralph run`, or makes its result wrong. */
  level: "ok" | "warning" | "error";
  message: string;
  hint: string | null;
  /** Only for a cure that can lose nothing. */
  fix?(): unknown;
}

type Findings = Iterable<Finding> | AsyncIterable<Finding>;

export const ok = (message: string): Finding => ({ level: "ok", message, hint: null });

export const warning = (message: string, hint: string): Finding => ({ level: "warning", message, hint });

export const error = (message: string, hint: string): Finding => ({ level: "error", message, hint });

export function fixable(message: string, fix: () => unknown): Finding {
  return { ...warning(message, "Run: ralph diagnose --fix"), fix };
}

export function findingOf(thrown: unknown): Finding {
  if (thrown instanceof RalphError) return error(thrown.message, thrown.hint);
  const forbidden = hasCode(thrown, "EACCES", "EPERM", "EROFS");
  return error(messageOf(thrown), forbidden ? "Give your user access to it." : "Fix or remove the file that it names.");
}

/** What `check` finds, else that all is well. Where it throws, that is a finding too, so that one fault hides no other. */
export async function collect(check: () => Findings, allIsWell?: () => string): Promise<Finding[]> {
  const findings: Finding[] = [];
  try {
    for await (const finding of check()) findings.push(finding);
    if (allIsWell && findings.length === 0) findings.push(ok(allIsWell()));
  } catch (thrown) {
    findings.push(findingOf(thrown));
  }
  return findings;
}
