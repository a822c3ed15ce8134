import { join } from "node:path";
import type { Finding, ScanResult } from "../scanner/finding.ts";
import { writeJsonAtomic } from "../system/atomic-write.ts";
import type { GuidanceFile } from "./guidance-file.ts";

/** The guidance file is read at each iteration, so it keeps only the gravest findings. */
const MOST_RECORDED = 200;

export const lastScanPath = (home: string): string => join(home, ".claude/ralph-constraint-scan-results.json");

/** Saves the whole result as the user's last scan. */
export function saveLastScan(home: string, result: ScanResult): void {
  writeJsonAtomic(lastScanPath(home), result, { durable: false });
}

/** Puts the result into the guidance file. The same findings leave it alone, since it may be tracked. */
export function recordScan(file: GuidanceFile, result: ScanResult): void {
  const { scan_timestamp, project_dir, worktree_type, builtin_busywork } = result;
  const constraints = result.constraints.slice(0, MOST_RECORDED).map(withoutHookCommand);
  if (JSON.stringify(file.constraint_scan?.constraints) === JSON.stringify(constraints)) return;
  file.constraint_scan = {
    ...file.constraint_scan,
    scan_timestamp,
    project_dir,
    worktree_type,
    constraints,
    builtin_busywork,
  };
}

/** A personal hook's command may hold a token, and the guidance file may be committed. */
function withoutHookCommand(finding: Finding): Finding {
  return finding.category === "global_hook" ? { ...finding, value: "" } : finding;
}

/** Adds findings to one of the two lists of ids. */
export function markFindings(file: GuidanceFile, mark: "acknowledged" | "seen", findings: readonly Finding[]): void {
  file.constraint_review[mark] = [...new Set([...file.constraint_review[mark], ...findings.map(({ id }) => id)])];
}

/** The result with these findings flagged as acknowledged. */
export function withAcknowledged(result: ScanResult, ids: readonly string[]): ScanResult {
  const known = new Set(ids);
  return { ...result, constraints: result.constraints.map((one) => ({ ...one, acknowledged: known.has(one.id) })) };
}
