import { existsSync } from "node:fs";
import { basename, resolve } from "node:path";
import type { Need, NotedList, NotedRun, ProjectNote } from "@ralph/agents/project-note";
import { loadConfig } from "@ralph/core/config/load";
import type { Config } from "@ralph/core/config/schema";
import { runNotes } from "@ralph/core/state/journal";
import { Ledger, loadState } from "@ralph/core/state/ledger";
import { findSource } from "@ralph/core/state/status";
import { messageOf, remedyFor } from "@ralph/core/system/errno";
import { isAlive } from "@ralph/core/system/process-identity";
import type { Workspace } from "@ralph/core/workspace";
import type { Environment } from "../../project.ts";
import { openStreamFolder } from "../../run/listeners/stream-file.ts";
import { gatherReport, type ProjectReport } from "../report/gather.ts";
import { need, needsOf } from "./needs.ts";
import { readNote, removeNotesOfVanished, writeNote } from "./note-file.ts";

type Place = Pick<Environment, "workspace" | "home" | "env"> & { config?: Config };

/** What only the calling command knows. */
interface News {
  started?: NotedRun;
  lastHint?: string | null;
  refusal?: Need;
}

/**
 * Brings the project's note for the monitor up to date. With no `news`, a project that has none gets none.
 * It never fails a command.
 */
export function restateProject(place: Place, news?: News): void {
  try {
    const before = readNote(place.home, place.workspace.root);
    if (before || news) writeNote(place.home, describeProject(place, before, news ?? {}));
    if (news?.lastHint !== undefined) removeNotesOfVanished(place.home);
  } catch {
    // Only a display. What keeps it from being written will be told by the next command that meets it.
  }
}

/** A start that was refused has no log, and often nobody at the terminal. */
export function noteRefusal(place: Place, error: unknown): void {
  const refusal = need("refused", [Date.now()], messageOf(error), "ralph run", remedyFor(error));
  if (place.workspace.gitDir) restateProject(place, { refusal });
}

function describeProject(place: Place, before: ProjectNote | null, news: News): ProjectNote {
  const { workspace, env } = place;
  const { started, lastHint = before?.lastHint ?? null } = news;
  const earlier = (before?.runs ?? []).filter(({ loopId }) => loopId !== started?.loopId);
  const runs = [...earlier, ...(started ? [started] : [])].flatMap((run) => {
    const owner = runNotes.get(workspace, run.loopId)?.owner;
    return owner ? { ...run, isDead: !isAlive(owner) } : [];
  });
  const reports = readReports(place);
  const isOver = started !== undefined || runs.some(({ isDead }) => !isDead);
  const refusal = isOver ? undefined : (news.refusal ?? before?.needs.find(({ kind }) => kind === "refused"));
  // What was true of a project stays so while it cannot be read, as with a broken config.
  const needs = reports ? needsOf(reports, runs, lastHint) : (before?.needs ?? []);
  return {
    version: 1,
    root: workspace.root,
    name: reports?.[0]?.name ?? before?.name ?? basename(workspace.root),
    writtenMs: Date.now(),
    logFolder: before && !started ? before.logFolder : resolve(openStreamFolder(env)),
    lists: reports?.flatMap(listOf) ?? before?.lists ?? [],
    runs,
    needs: [...(refusal ? [refusal] : []), ...needs.filter(({ kind }) => kind !== "refused")],
    lastHint,
  };
}

/** The last run's list or prompt, and each other list that may hold something for a person. Null where that fails. */
function readReports({ workspace, config: given }: Place): ProjectReport[] | null {
  try {
    const config = given ?? loadConfig(workspace.root).config;
    const last = gatherReport(workspace, config);
    const others = listsInQuestion(workspace)
      .filter((file) => file !== last.status?.taskList)
      .map((file) => gatherReport(workspace, config, new Ledger(workspace, findSource(workspace, config.files, file))));
    return [last, ...others];
  } catch {
    return null;
  }
}

function listsInQuestion(workspace: Workspace): string[] {
  return Object.entries(loadState(workspace).other_sources)
    .filter(([, records]) => Object.values(records).some(({ blocked, proof }) => blocked || proof?.flags.length))
    .flatMap(([file]) => (existsSync(resolve(workspace.root, file)) ? file : []));
}

function listOf({ status }: ProjectReport): NotedList[] {
  if (!status) return [];
  const tasks = status.tasks.map(({ flags, verified, asks, branch, issueUrl, pullRequestUrl, ...noted }) => {
    const pages = Object.entries({ Issue: issueUrl, "Pull request": pullRequestUrl });
    return { ...noted, links: pages.flatMap(([label, url]) => (url ? { label, url } : [])) };
  });
  return [{ file: status.taskList, progress: status.progress, costUsd: status.costUsd, tasks }];
}
