/** Gravest first. */
export const SEVERITIES = ["critical", "high", "medium", "low"] as const;

export type Severity = "critical" | "high" | "medium" | "low";

/** Something in a project that will box an agent in. */
export interface ScanFinding {
  /** Stays the same when lines move, and in every checkout of the project. */
  id: string;
  severity: Severity;
  /** Such as "hardcoded_path", "rigid_structure" or "global_hook". */
  category: string;
  description: string;
  /** Relative to the checkout; absolute for the user's own settings. */
  file: string;
  /** From 1. */
  line: number;
  /** The matched text. */
  value: string;
  recommendation: string;
}

/** A finding, with the user's answer to it. */
export interface Finding extends ScanFinding {
  acknowledged: boolean;
}

/** A kind of low-stakes work that a user may want to encourage. */
export interface Busywork {
  id: string;
  name: string;
  description: string;
  enabled: boolean;
}

/** What `ralph scan --json` prints. */
export interface ScanResult {
  scan_timestamp: string;
  project_dir: string;
  worktree_type: "main" | "linked" | "not_git";
  /** The main checkout; the repository itself where that is bare. */
  main_repo_root: string;
  /** Gravest first, then by file and line. */
  constraints: Finding[];
  builtin_busywork: Busywork[];
  files_scanned: number;
  /** What could not be read, or was left out. */
  warnings: string[];
  /** Always null: a scan that fails throws. */
  error: null;
}

export function isAtLeast(severity: Severity, least: Severity): boolean {
  return SEVERITIES.indexOf(severity) <= SEVERITIES.indexOf(least);
}

/** The findings of one severity that the user has not acknowledged. */
export function openFindings(result: ScanResult, severity: Severity): Finding[] {
  return result.constraints.filter((finding) => finding.severity === severity && !finding.acknowledged);
}
