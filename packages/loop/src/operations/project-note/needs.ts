import type { EndReason } from "@ralph/agents/loop-events";
import type { Need, NotedRun } from "@ralph/agents/project-note";
import { loopBranch } from "@ralph/core/loops/checkouts";
import type { Loop } from "@ralph/core/loops/list";
import { describeFlag } from "@ralph/core/state/flag-text";
import { listSome, oneLine, shellQuote } from "@ralph/core/system/text";
import { needsNoWork } from "@ralph/core/task-list/select";
import { type Suggest, suggestPlainly } from "@ralph/core/task-list/suggest";
import { type ProjectReport, type ReportTask, runningIn } from "../report/gather.ts";
import { AFTER_ENDING, commandToShow } from "../report/next-steps.ts";

const REASON_LENGTH = 2000;

/** Ends that a task or a merge accounts for, or that need nobody. */
const ACCOUNTED_FOR = ["completed", "stopped", "blocked", "checkpoint", "needs_review", "awaiting_merge"];

export function need(kind: Need["kind"], key: unknown[], reason: string, command: string, hint?: string | null): Need {
  return { kind, key: key.join(" "), task: null, reason: oneLine(reason, REASON_LENGTH), hint: hint || null, command };
}

/** All that waits for a person. `reports` has one for each list, and first that of the last run. */
export function needsOf(reports: ProjectReport[], runs: readonly NotedRun[], lastHint: string | null): Need[] {
  const [last] = reports as [ProjectReport];
  const { editedSettings } = last;
  const held = `${listSome(editedSettings)} changed during a run, and the change is not in force.`;
  const accept = "To use it: ralph config --accept";
  return [
    ...reports.flatMap(({ status, tasks }) =>
      tasks.flatMap((task) => {
        const own = needOfTask(task, status?.suggest ?? suggestPlainly);
        const { id, title } = task;
        return own ? { ...own, key: `${status?.taskList} ${title} ${own.key}`, task: { id, title } } : [];
      }),
    ),
    ...last.loops.flatMap((loop) => needOfMerge(loop, reports) ?? []),
    ...(editedSettings.length > 0 ? [need("held_settings", editedSettings, held, "ralph config --held", accept)] : []),
    ...(runs.length === 0 ? needOfEnding(last, lastHint) : []),
  ];
}

function needOfTask(task: ReportTask, suggest: Suggest): Need | null {
  const id = shellQuote(task.id);
  const reason = task.reason ?? "";
  // Another try takes time, so a task that is blocked again has another key.
  if (task.asks) return need("question", [task.seconds], reason, suggest(`answer ${id} "…"`));
  if (task.status === "blocked") {
    const restore = task.branch && `Add --restore to go on from its work on ${task.branch}.`;
    return need("blocked", [task.seconds], reason, suggest(`unblock ${id}`), restore);
  }
  if (task.awaitsPerson)
    return need("checkpoint", [], "The list has this step for a person.", suggest(`task done ${id}`));
  if (task.status !== "done" || task.flags.length === 0 || task.isReviewed) return null;
  const flags = task.flags.map((flag) => describeFlag(flag)).join("; ");
  return need("flag", [task.doneAt], flags, commandToShow(task), `If it is right: ${suggest(`task done ${id}`)}`);
}

function needOfMerge({ id, status, since, failureReason, prompt }: Loop, reports: ProjectReport[]): Need | null {
  const held = reports.flatMap(({ tasks }) => tasks).find(({ branch }) => branch === loopBranch(id));
  const task = held ? { id: held.id, title: held.title } : { id, title: oneLine(prompt) };
  const name = shellQuote(id);
  if (status === "needs-review") {
    const [reason, hint] = [failureReason ?? "Its merge failed.", `Fix it there, then: ralph loops retry ${name}`];
    return { ...need("needs_review", [id, since], reason, `ralph loops attach ${name}`, hint), task };
  }
  // A running loop merges what is queued, unless it was told not to or something is in the way.
  const isInHand = reports.some((report) => runningIn(report).length > 0 && !report.manualMerges.includes(id));
  if (status !== "queued" || (isInHand && !failureReason)) return null;
  const reason = failureReason ?? "Its work has passed, and waits to be merged.";
  return { ...need("awaiting_merge", [id, since], reason, `ralph loops merge ${name}`), task };
}

function needOfEnding({ status, tasks }: ProjectReport, hint: string | null): Need[] {
  const { reason, message, ended } = status?.lastRun ?? {};
  if (!status || !reason || ACCOUNTED_FOR.includes(reason)) return [];
  if (reason !== "red_gate" && tasks.every(needsNoWork)) return [];
  const command = status.suggest(AFTER_ENDING[reason]?.[0] ?? "run");
  const isCommand = hint?.startsWith("ralph ") === true;
  return [need(reason as EndReason, [ended], message ?? "", isCommand ? hint : command, isCommand ? null : hint)];
}
