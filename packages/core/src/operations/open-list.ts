import { existsSync } from "node:fs";
import { relative, resolve } from "node:path";
import type { Config } from "../config/schema.ts";
import { listIsGuarded } from "../state/journal.ts";
import { sourceKey } from "../state/lane.ts";
import { Ledger, loadState, placeOfList } from "../state/ledger.ts";
import { findSource } from "../state/status.ts";
import { undoCrashedPlans } from "../state/undo-plan.ts";
import { orRalphError } from "../system/problems.ts";
import { DEFAULT_TASK_LIST, findTaskList, listSource } from "../task-list/locate.ts";
import { trackerLabelOf } from "../task-list/tracker-file.ts";
import type { Caller } from "./caller.ts";

/** Who wants which task list. */
export interface ListRequest extends Caller {
  config: Config;
  /** From the root, unless it lies outside. Default: the list that a run would take. */
  listFile?: string;
  warn(text: string): void;
}

/** The ledger of the project's task list, never of a prompt. The list need not exist yet. */
export function openList({ workspace, config, listFile, warn }: ListRequest, { forNewTasks = false } = {}): Ledger {
  for (const text of undoCrashedPlans(workspace)) warn(text);
  const configured = config.files.prd;
  // Having no list is no error here, and a broken one says so again when it is read.
  const found = orRalphError(() => new Ledger(workspace, findSource(workspace, config.files, listFile)));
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
