// What the report says, apart from how it is drawn.

import type { Loop } from "@ralph/core/loops/list";
import { describeFlag } from "@ralph/core/state/flag-text";
import { formatClock, formatCost, formatDuration } from "@ralph/core/system/format";
import { count, oneLine } from "@ralph/core/system/text";
import { needsNoWork } from "@ralph/core/task-list/select";
import {
  commandToShow,
  nextSteps,
  type ProjectReport,
  type ReportTask,
  runningIn,
  type Step,
  secondsIn,
} from "@ralph/loop";
import { waitingUntil } from "../views/loop.ts";
import { linksOf } from "../views/task.ts";

export type Tone = "good" | "doubtful" | "bad" | "plain";

interface Row {
  tone: Tone;
  id: string;
  title: string;
  /** By column name. A column that is empty throughout is left out. */
  facts: Record<string, string>;
  notes: string[];
  /** Shows what the notes are about. It is never cut or wrapped, so that it can be copied. */
  command?: string;
}

export interface Section {
  title: string;
  /** What a row's id and title are, where it is no task or loop. */
  heading?: [string, string];
  rows: Row[];
  /** What was left out. */
  more: string | null;
}

export interface Page {
  name: string;
  path: string;
  /** In a word or two. */
  state: string;
  tone: Tone;
  totals: string;
  lastRun: string | null;
  sections: Section[];
  steps: Step[];
}

export interface PageOptions {
  /** Every task of a long list. */
  all: boolean;
  nowMs: number;
}

const MOST_ROWS = { done: 20, open: 5 };

export function pageOf(report: ProjectReport, { all, nowMs }: PageOptions): Page {
  const { tasks, loops } = report;
  const showsCost = tasks.some((task) => task.costUsd !== null);
  const row = (task: ReportTask): Row => taskRow(task, showsCost, nowMs);
  const running = runningIn(report);
  const inHand = new Set(running.map(({ live }) => live?.task?.id));
  const having = (status: ReportTask["status"]): ReportTask[] => tasks.filter((task) => task.status === status);
  const done = having("done").sort((a, b) => (a.doneAt ?? "").localeCompare(b.doneAt ?? ""));
  const dated = done.filter((task) => task.doneAt);
  const shownDone = all ? done : (dated.length > 0 ? dated : done).slice(-MOST_ROWS.done);
  const open = having("open").filter((task) => !inHand.has(task.id));
  const shownOpen = open.filter(
    (task, index) => all || index < MOST_ROWS.open || task.attempts > 0 || task.awaitsPerson,
  );
  const flagged = tasks.filter(({ flags }) => flags.length > 0);
  const shownFlagged = all ? flagged : flagged.slice(-MOST_ROWS.done);
  const loopRows = (...statuses: Loop["status"][]): Row[] =>
    loops.filter(({ status }) => statuses.includes(status)).map((loop) => loopRow(loop, nowMs));
  const rest = (left: number, word: string): string | null =>
    left > 0 ? `${count(left, `${word} task`)}: ${report.status?.suggest("report --all")}` : null;

  const sections: Section[] = [
    {
      title: "Look at these",
      rows: [...shownFlagged.map(flaggedRow), ...(report.notes.length > 0 ? [noteRow(report.notes)] : [])],
      more: rest(flagged.length - shownFlagged.length, "more flagged"),
    },
    { title: "Running", rows: loopRows("running"), more: null },
    { title: "Done", rows: shownDone.map(row), more: rest(done.length - shownDone.length, "earlier") },
    { title: "Merged", rows: loopRows("merged"), more: null },
    { title: "Blocked", rows: having("blocked").map(row), more: null },
    { title: "Not merged", rows: loopRows("needs-review", "queued", "merging", "orphan"), more: null },
    { title: "Still open", rows: shownOpen.map(row), more: rest(open.length - shownOpen.length, "more") },
    { title: "Models", heading: ["Agent", "Model"], rows: report.models.map(modelRow), more: null },
  ];
  const steps = nextSteps(report);
  const [state, tone] = stateOf(report, steps);
  return {
    name: oneLine(report.name),
    path: report.project,
    state,
    tone,
    totals: totalsOf(report),
    lastRun: running.length > 0 ? null : lastRunOf(report, nowMs),
    sections: sections.filter(({ rows, more }) => rows.length > 0 || more),
    steps,
  };
}

function stateOf(report: ProjectReport, steps: readonly Step[]): [string, Tone] {
  const { tasks, status } = report;
  const urgent = steps.some((step) => step.urgent);
  if (runningIn(report).length > 0) return urgent ? ["running, needs you", "doubtful"] : ["running", "good"];
  if (urgent) return ["needs you", "bad"];
  if (tasks.length === 0) return ["no tasks", "plain"];
  const isFlagged = tasks.some(({ flags }) => flags.length > 0);
  if (tasks.every(needsNoWork)) return isFlagged ? ["all done, with flags", "doubtful"] : ["all done", "good"];
  return [status?.lastRun ? "paused" : "not started", "plain"];
}

function totalsOf(report: ProjectReport): string {
  const { status, tasks, costUsd, planningCostUsd } = report;
  if (!status || tasks.length === 0) return "";
  const { done, total, blocked } = status.progress;
  const unverified = tasks.filter((task) => task.doneAt && !task.verified).length;
  const flagged = tasks.filter(({ flags }) => flags.length > 0).length;
  const seconds = secondsIn(report);
  const partial = costUsd !== null && tasks.some((task) => task.attempts > 0 && task.costUsd === null);
  const planning = planningCostUsd ? " with planning" : "";
  const totals = [
    `${done} of ${total} done${unverified > 0 ? ` (${unverified} unverified)` : ""}`,
    flagged > 0 && `${flagged} flagged`,
    blocked > 0 && `${blocked} blocked`,
    seconds > 0 && `${formatDuration(seconds * 1000)} of work`,
    (tasks.some((task) => task.attempts > 0) || costUsd !== null) &&
      `${partial ? "at least " : ""}${formatCost(costUsd)}${planning}`,
  ];
  return totals.filter(Boolean).join(" · ");
}

function lastRunOf({ status }: ProjectReport, nowMs: number): string | null {
  if (!status?.lastRun) return null;
  const { started, ended, message } = status.lastRun;
  const from = formatClock(Date.parse(started), nowMs);
  if (!ended) return `The last run began at ${from}, and was cut off.`;
  const words = oneLine(message ?? "", 400).replace(/\.$/, "");
  return `Last run, ${from} to ${formatClock(Date.parse(ended), nowMs)}: ${words}.`;
}

function toneOf({ status, verified, awaitsPerson }: ReportTask): Tone {
  if (status === "done") return verified ? "good" : "doubtful";
  if (status === "blocked") return "bad";
  return awaitsPerson ? "doubtful" : "plain";
}

function taskRow(task: ReportTask, showsCost: boolean, nowMs: number): Row {
  const { status, attempts, seconds, costUsd, branch } = task;
  const isDone = status === "done";
  const reason = task.awaitsPerson ? "waiting for you" : task.reason;
  return {
    tone: toneOf(task),
    id: oneLine(task.id, 24),
    title: oneLine(task.title, 100),
    facts: {
      Commit: oneLine(task.commit?.slice(0, 7) ?? ""),
      Machine: task.machine ? `on ${oneLine(task.machine, 60)}` : "",
      Checked: task.proof ?? "",
      At: task.doneAt ? formatClock(Date.parse(task.doneAt), nowMs) : "",
      Time: seconds > 0 ? formatDuration(seconds * 1000) : "",
      Cost: showsCost && (costUsd !== null || attempts > 0) ? formatCost(costUsd) : "",
      Attempts: attempts > (isDone ? 1 : 0) ? count(attempts, "attempt") : "",
    },
    notes: [reason, branch && `its work is on ${branch}`, ...linksOf(task)].flatMap((note) =>
      note ? oneLine(note, 600) : [],
    ),
  };
}

function modelRow(use: ProjectReport["models"][number]): Row {
  const { firstTries, costUsd, tokens } = use;
  return {
    tone: "plain",
    id: oneLine(use.agent, 24),
    title: oneLine(use.model ?? "default model", 100),
    facts: {
      Tasks: count(use.tasks, "task"),
      "First try": firstTries > 0 ? `${use.firstTriesPassed} of ${firstTries} passed first try` : "",
      Cost: costUsd === null && tokens > 0 ? `${tokens.toLocaleString("en-US")} tokens` : formatCost(costUsd),
    },
    notes: [],
  };
}

function flaggedRow(task: ReportTask): Row {
  const notes = task.flags.map((flag) => oneLine(describeFlag(flag), 600));
  return {
    tone: "doubtful",
    id: oneLine(task.id, 24),
    title: oneLine(task.title, 100),
    facts: {},
    notes,
    command: commandToShow(task),
  };
}

function noteRow(notes: string[]): Row {
  return {
    tone: "doubtful",
    id: "",
    title: "Warnings",
    facts: {},
    notes: notes.map((note) => oneLine(note, 600)),
  };
}

function loopRow({ id, status, prompt, live, failureReason, mergeCommit }: Loop, nowMs: number): Row {
  const words: Partial<Record<Loop["status"], string>> = { "needs-review": "needs review", orphan: "unfinished" };
  const note = waitingUntil(live, nowMs) || live?.activity || failureReason;
  return {
    tone: status === "merged" ? "good" : status === "needs-review" ? "bad" : "plain",
    id: oneLine(live?.task?.id ?? id, 40),
    title: oneLine(live?.task?.title ?? prompt, 100),
    facts: {
      Commit: oneLine(mergeCommit?.slice(0, 7) ?? ""),
      State: status === "running" || status === "merged" ? "" : (words[status] ?? status),
      Iteration: live?.iteration ? `iteration ${live.iteration}` : "",
    },
    notes: note ? [oneLine(note, 600)] : [],
  };
}

/** The names of the facts that some row has. */
export function columnsOf({ rows }: Section): string[] {
  return Object.keys(rows[0]?.facts ?? {}).filter((name) => rows.some(({ facts }) => facts[name]));
}
