import { existsSync } from "node:fs";
import { relative, resolve } from "node:path";
import type { Config } from "@ralph/core/config/schema";
import { listIsGuarded } from "@ralph/core/state/journal";
import { sourceKey } from "@ralph/core/state/lane";
import { Ledger, loadState, placeOfList } from "@ralph/core/state/ledger";
import { orRalphError } from "@ralph/core/system/problems";
import { DEFAULT_TASK_LIST, findTaskList, listSource } from "@ralph/core/task-list/locate";
import { trackerLabelOf } from "@ralph/core/task-list/tracker-file";
import { undoCrashedPlans } from "@ralph/loop";
import type { Context } from "../context.ts";
import { type ListArgs, projectLedger } from "./ledger.ts";

/** The ledger of the project's task list, never of a prompt. The list need not exist yet. */
export function listLedger(context: Context, args: ListArgs, config: Config, { forNewTasks = false } = {}): Ledger {
  const workspace = context.workspace();
  for (const text of undoCrashedPlans(workspace)) context.output.warn(text);
  const configured = config.files.prd;
  // Having no list is no error here, and a broken one says so again when it is read.
  const found = orRalphError(() => projectLedger(context, args, config));
  // A tracker's tasks are written in the tracker.
  const isUsable = found instanceof Ledger && found.source.kind === "list";
  if (isUsable && !(forNewTasks && trackerLabelOf(found.source) !== null)) return found;
  const { root } = workspace;
  const file = findTaskList(root, configured) ?? relative(root, resolve(root, configured ?? DEFAULT_TASK_LIST));
  return new Ledger(workspace, listSource(root, file, config.files.prd_dialect));
}

export function hasList({ workspace, source }: Ledger): boolean {
  return (
    existsSync(resolve(workspace.root, placeOfList(workspace.root, loadState(workspace), sourceKey(source)))) ||
    listIsGuarded(workspace, source)
  );
}
