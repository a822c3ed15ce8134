import type { ScanResult } from "./scanner/finding.ts";
import { type ScanOptions, scanWorkspace } from "./scanner/scan-workspace.ts";
import { resolveWorkspace } from "./workspace.ts";

export type { Busywork, Finding, ScanResult, Severity } from "./scanner/finding.ts";
export type { ScanPattern } from "./scanner/rules/project-patterns.ts";
export type { ScanOptions };

/**
 * Finds what will box an agent in, in the checkout that holds `dir`. It writes nothing, and reads
 * neither the project's `[scan]` settings nor its acknowledgements.
 */
export async function scanProject(dir: string, options: ScanOptions): Promise<ScanResult> {
  return scanWorkspace(resolveWorkspace(dir), options);
}
