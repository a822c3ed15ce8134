import { existsSync } from "node:fs";
import { basename, resolve } from "node:path";
import { loadConfig } from "@ralph/core/config/load";
import type { Config } from "@ralph/core/config/schema";
import type { Problem } from "@ralph/core/errors";
import { type Loop, listLoops } from "@ralph/core/loops/list";
import { heldFiles } from "@ralph/core/state/held-settings";
import { lanes } from "@ralph/core/state/journal";
import { Ledger, loadState, placeOfList } from "@ralph/core/state/ledger";
import { addCost } from "@ralph/core/state/schema";
import { findSource, type TaskReport } from "@ralph/core/state/status";
import { findTaskList } from "@ralph/core/task-list/locate";
import { notesOn, reachedCheckpoints } from "@ralph/core/task-list/select";
import { type ListStatus, listStatus } from "@ralph/core/task-list/suggest";
import type { Workspace } from "@ralph/core/workspace";
import { type ModelReport, reportOnModels } from "./models.ts";

export interface ReportTask extends TaskReport {
  /** Null unless it was finished through Ralph. */
  doneAt: string | null;
  /** The commit that its work began on. */
  base: string | null;
  /** A checkpoint that the loop has reached. */
  awaitsPerson: boolean;
  /** A person has confirmed it since it was done. */
  isReviewed: boolean;
}

export interface ProjectReport {
  project: string;
  name: string;
  /** Null where the project has neither a list nor a run. */
  status: ListStatus | null;
  tasks: ReportTask[];
  models: ModelReport[];
  /** Running, waiting to be merged, or merged since the last run began. */
  loops: Loop[];
  /** The ids of those that no run merges unless it is asked to. */
  manualMerges: string[];
  /** Tasks and planning together. */
  costUsd: number | null;
  planningCostUsd: number | null;
  editedSettings: string[];
  /** What the last run wants a person to know. */
  notes: string[];
  problems: Problem[];
}

/** A project that cannot be read is news too, so it stays in the report. */
export interface Unreadable {
  project: string;
  error: string;
}

/** Reads one project, and changes nothing. `named` is the list that the user asked for, in place of the last run's. */
export function gatherReport(
  workspace: Workspace,
  config: Config = loadConfig(workspace.root).config,
  named?: Ledger,
): ProjectReport {
  const { root, projectRoot } = workspace;
  const state = loadState(workspace);
  const hasWork = state.source !== null || findTaskList(root, config.files.prd) !== null;
  const listFile =
    state.source && existsSync(resolve(root, placeOfList(root, state, state.source))) ? state.source : undefined;
  const ledger = named ?? (hasWork ? new Ledger(workspace, findSource(workspace, config.files, listFile)) : null);
  const view = ledger?.read();
  const status = ledger && listStatus(ledger, config, view);
  const { entries = [], list } = view ?? {};
  const records = new Map(entries.map(({ task, record }) => [task.id, record]));
  const reached = reachedCheckpoints(entries.map(({ task }) => task));

  const { loops, problems } = listLoops(projectRoot, { all: true });
  const startedMs = Date.parse(status?.lastRun?.started ?? "");
  // A parallel run's merges are its tasks, which the report shows anyway.
  const isNews = ({ id, since }: Loop): boolean => !id.startsWith("task-") && Date.parse(since ?? "") >= startedMs;
  const planningCostUsd = typeof state.planning_cost_usd === "number" ? state.planning_cost_usd : null;
  return {
    project: root,
    name: config.core.project_name ?? basename(root),
    status,
    tasks: (status?.tasks ?? []).map((task) => ({
      ...task,
      doneAt: (task.status === "done" && records.get(task.id)?.completed_at) || null,
      base: records.get(task.id)?.base ?? (task.commit && `${task.commit}^`),
      awaitsPerson: reached.some(({ id }) => id === task.id),
      isReviewed: (records.get(task.id)?.reviewed_at ?? "") > (records.get(task.id)?.completed_at ?? ""),
    })),
    models: reportOnModels([...records.values()]),
    loops: loops.filter((loop) => (loop.status === "merged" ? isNews(loop) : loop.status !== "discarded")),
    manualMerges: lanes.all(workspace).flatMap(({ id, worktree }) => (worktree?.queue?.status === "manual" ? id : [])),
    costUsd: addCost(status?.costUsd ?? null, planningCostUsd),
    planningCostUsd,
    editedSettings: heldFiles(workspace),
    notes: [...(state.last_run?.notes ?? []), ...(list ? notesOn(list) : [])],
    problems,
  };
}

export const runningIn = ({ loops }: ProjectReport): Loop[] => loops.filter(({ status }) => status === "running");

export const secondsIn = ({ tasks }: ProjectReport): number => tasks.reduce((sum, task) => sum + task.seconds, 0);
