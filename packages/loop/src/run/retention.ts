import { readdirSync, rmSync, statSync } from "node:fs";
import { join } from "node:path";
import type { Config } from "@ralph/core/config/schema";
import type { Ledger } from "@ralph/core/state/ledger";
import { unlessMissing } from "@ralph/core/system/errno";
import { safeName } from "../git/refs.ts";

/** With `auto_cleanup_stale`, deletes the attempt records of tasks that are done or no longer in the list. */
export function pruneAttempts(config: Config, ledger: Ledger): void {
  const { auto_cleanup_stale, protect_current_task: keepsCurrent, protect_recent_hours } = config.state;
  const { entries, state, list } = ledger.read();
  if (!auto_cleanup_stale || !list) return;
  const folder = join(ledger.workspace.root, ".ralph", "attempts");
  const inUse = entries.filter(({ task }) => task.status !== "done" || (keepsCurrent && task.id === state.task_id));
  const kept = new Set(inUse.map(({ task }) => safeName(task.id)));
  const cutoffMs = Date.now() - protect_recent_hours * 3_600_000;
  for (const entry of unlessMissing(() => readdirSync(folder, { withFileTypes: true })) ?? []) {
    const path = join(folder, entry.name);
    if (entry.isDirectory() && !kept.has(entry.name) && statSync(path).mtimeMs <= cutoffMs)
      rmSync(path, { recursive: true });
  }
}
