// Brings the ledger's list in line with what the tracker says.
import { existsSync } from "node:fs";
import { join } from "node:path";
import type { Entry } from "@ralph/core/state/entries";
import type { LedgerDraft } from "@ralph/core/state/ledger";
import type { IssueRecord } from "@ralph/core/state/remote";
import { writeAtomic } from "@ralph/core/system/atomic-write";
import { readTextIfPresent } from "@ralph/core/system/files";
import { type TrackerTask, writeTrackerList } from "@ralph/core/task-list/dialects/tracker";
import { parseTaskList } from "@ralph/core/task-list/parse";
import { listOfLabel, TRACKER_FOLDER } from "@ralph/core/task-list/tracker-file";
import type { Tracked } from "./tracker.ts";

/** Finished tasks stay for `status` and `report`, but not for ever. */
const MOST_FINISHED = 200;

interface Row {
  task: TrackerTask;
  issue: IssueRecord;
}

export function startMirror(root: string, label: string): void {
  writeAtomic(join(root, TRACKER_FOLDER, ".gitignore"), "*\n", { durable: false });
  const path = join(root, listOfLabel(label));
  if (!existsSync(path)) writeAtomic(path, writeTrackerList([]));
}

/** Null where it is no task. */
function nextRow(old: Entry | undefined, news: Tracked | undefined): Row | null {
  const issue = { url: null, ...old?.record.issue };
  if (old?.task.status === "done" && !(issue.left && news?.state === "open"))
    return { task: old.task, issue: { ...issue, left: issue.left || news === undefined || news.state === "done" } };
  if (news?.state === "open") {
    const staysBlocked = old?.task.status === "blocked" && !issue.on_hold;
    const status = staysBlocked ? "blocked" : "open";
    const blockedReason = staysBlocked ? old.task.blockedReason : null;
    return {
      task: { id: news.id, ...news.wording, status, blockedReason, dependsOn: [] },
      issue: { ...issue, url: news.url, approval: news.approval, on_hold: undefined, left: undefined },
    };
  }
  if (!old || !news) return old ? { task: old.task, issue } : null;
  // Only its pull request can tell whether its work was merged.
  const isUnmerged = old.record.submission?.waits || old.record.submission?.feedback;
  if (news.state === "done" && !isUnmerged)
    return { task: { ...old.task, status: "done", blockedReason: null }, issue: { ...issue, left: true } };
  const blockedReason = news.state === "done" ? "the issue was closed before its pull request was merged" : news.reason;
  return { task: { ...old.task, status: "deferred", blockedReason }, issue };
}

function hold({ task, issue }: Row, reason: string): void {
  if (task.status !== "open") return;
  Object.assign(task, { status: "blocked", blockedReason: reason });
  issue.on_hold = true;
}

/** A blocker that is a task becomes a dependency. Any other holds the task until the tracker has it as done. */
function link(rows: ReadonlyMap<string, Row>, tracked: readonly Tracked[]): void {
  for (const { task } of rows.values()) task.dependsOn = [];
  const leadsTo = (from: string, to: string, seen = new Set<string>()): boolean =>
    from === to ||
    (!seen.has(from) && (rows.get(from)?.task.dependsOn ?? []).some((id) => leadsTo(id, to, seen.add(from))));
  for (const news of tracked) {
    const row = rows.get(news.id);
    if (!row || news.state !== "open" || row.task.status === "done") continue;
    for (const { id, state } of news.blockers) {
      const other = rows.get(id)?.task;
      if (other && other.status !== "deferred" && leadsTo(id, news.id))
        hold(row, `waits for issue ${id}, which waits for this one`);
      else if (other && other.status !== "deferred") row.task.dependsOn.push(id);
      else if (state !== "done" || other)
        hold(
          row,
          `waits for issue ${id}, which ${state === "dropped" ? "was closed without being done" : "is not finished"}`,
        );
    }
  }
}

/** The list as it is to be, or null where nothing changes. */
export function planMirror(entries: readonly Entry[], tracked: readonly Tracked[]): Row[] | null {
  const old = new Map(entries.map((entry) => [entry.task.id, entry]));
  const news = new Map(tracked.map((each) => [each.id, each]));
  const all = [...new Set([...old.keys(), ...news.keys()])].flatMap((id) => nextRow(old.get(id), news.get(id)) ?? []);
  const isOver = ({ task, issue }: Row): boolean =>
    !issue.claimed && (task.status === "deferred" || (task.status === "done" && issue.left === true));
  const pruned = new Set(all.filter(isOver).slice(0, -MOST_FINISHED));
  const rows = all.filter((row) => !pruned.has(row)).map(({ task, issue }) => ({ task: { ...task }, issue }));
  link(new Map(rows.map((row) => [row.task.id, row])), tracked);

  const textOf = (list: readonly { task: TrackerTask; issue?: IssueRecord }[]): string =>
    writeTrackerList(list.map(({ task }) => task)) + JSON.stringify(list.map(({ issue }) => issue));
  return textOf(rows) === textOf(entries.map(({ task, record }) => ({ task, issue: record.issue }))) ? null : rows;
}

const wordingOf = ({ title, description, criteria, verify }: TrackerTask): string =>
  JSON.stringify([title, description, criteria, verify]);

/** Where an agent has ticked the file, it stays: the guard reads the tick, and then puts the trusted list there. */
export function writeMirror(draft: LedgerDraft, root: string, rows: readonly Row[]): void {
  if (!draft.list) return;
  const { file, text: before } = draft.list;
  const list = parseTaskList(file, writeTrackerList(rows.map(({ task }) => task)));
  const byId = new Map(rows.map((row) => [row.task.id, row]));
  // Left in, a record could pass to another issue of the same title.
  draft.entries = draft.entries.filter(({ task }) => byId.has(task.id));
  for (const { task, record } of draft.entries) {
    if (wordingOf(task) !== wordingOf(byId.get(task.id)?.task ?? task)) record.edited_at = new Date().toISOString();
    if (task.status === "deferred" && byId.get(task.id)?.task.status === "open")
      Object.assign(record, { attempts: 0, iterations: 0 });
    if (byId.get(task.id)?.task.status !== "blocked" && record.blocked?.branch)
      record.resume_from = record.blocked.branch;
  }
  if (readTextIfPresent(join(root, file)) === before) writeAtomic(join(root, file), list.text);
  draft.trustList(list, new Map(list.tasks.map((task) => [task.id, task])));
  for (const { task, record } of draft.entries) record.issue = byId.get(task.id)?.issue;
}
