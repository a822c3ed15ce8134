import { gateCommands } from "@ralph/core/config/gates";
import type { Config } from "@ralph/core/config/schema";
import type { GuidanceFile } from "@ralph/core/guidance/guidance-file";
import { saveLastScan, withAcknowledged } from "@ralph/core/guidance/scan-record";
import type { ScanResult } from "@ralph/core/scanner/finding";
import { scanWorkspace } from "@ralph/core/scanner/scan-workspace";
import { messageOf } from "@ralph/core/system/errno";
import type { Workspace } from "@ralph/core/workspace";
import type { Context } from "../context.ts";

/** Scans with the project's settings, and flags what the user has acknowledged. */
export async function scanWithSettings(
  context: Context,
  workspace: Workspace,
  config: Config,
  stored: GuidanceFile | null,
): Promise<ScanResult> {
  const result = await scanWorkspace(workspace, {
    home: context.home,
    claudeDir: context.env.CLAUDE_CONFIG_DIR || undefined,
    ignore: config.scan.ignore,
    patterns: config.scan.patterns,
    gates: gateCommands(config),
  });
  return withAcknowledged(result, stored?.constraint_review.acknowledged ?? []);
}

/** A read-only home or checkout is no reason to withhold the findings, or to refuse a run. */
export async function saveOrWarn(context: Context, result: ScanResult, saveInProject: () => unknown): Promise<void> {
  for (const save of [() => saveLastScan(context.home, result), saveInProject]) {
    try {
      await save();
    } catch (error) {
      context.output.warn(`The scan's result was not saved: ${messageOf(error)}`);
    }
  }
}
