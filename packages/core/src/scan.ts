import type { ScanFinding } from "./scanner/finding.ts";
import { type ScanOptions, scanWorkspace } from "./scanner/scan-workspace.ts";
import { resolveWorkspace } from "./workspace.ts";

export type { Severity } from "./scanner/finding.ts";
export type { ScanPattern } from "./scanner/rules/project-patterns.ts";
export type { ScanFinding, ScanOptions };

export interface ProjectScan {
  /** Gravest first, then by file and line. */
  findings: ScanFinding[];
  filesScanned: number;
  /** What could not be read, or was left out. */
  warnings: string[];
}

/**
 * Finds what will box an agent in, in the checkout at `root`. It writes nothing, and reads neither the
 * project's `[scan]` settings nor its acknowledgements.
 */
export async function scanProject(root: string, options: ScanOptions): Promise<ProjectScan> {
  const { constraints, files_scanned, warnings } = await scanWorkspace(resolveWorkspace(root), options);
  return {
    findings: constraints.map(({ acknowledged, ...finding }) => finding),
    filesScanned: files_scanned,
    warnings,
  };
}
