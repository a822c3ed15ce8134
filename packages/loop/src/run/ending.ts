import type { EndReason } from "@ralph/agents/loop-events";
import { type Lane, lanes, sourceKey } from "@ralph/core/state/journal";
import { count, listSome, oneLine, shellQuote } from "@ralph/core/system/text";
import { readyTasks } from "@ralph/core/task-list/select";
import { suggestFor } from "@ralph/core/task-list/suggest";
import type { Ending } from "./limits.ts";
import type { Run } from "./run.ts";

const LIMITS: readonly EndReason[] = ["max_iterations", "max_runtime", "max_cost", "max_tokens"];

export function exitCodeOf({ reason }: Ending): number {
  if (reason === "completed") return 0;
  return reason === "interrupted" ? 130 : LIMITS.includes(reason) ? 2 : 1;
}

/** The tasks that the run was asked to finish. */
function scopeOf({ ledger, taskId, step, lastTask }: Run): ReturnType<Run["ledger"]["read"]>["entries"] {
  const { entries } = ledger.read();
  if (step && lastTask) return entries.filter(({ record }) => record.key === lastTask);
  return taskId ? entries.filter(({ task }) => task.id === taskId) : entries;
}

export function isFinished(run: Run): boolean {
  const scope = scopeOf(run);
  return scope.length > 0 && scope.every(({ task }) => task.status === "done");
}

/** Why the run is over, from the facts first: one that finishes on its last allowed iteration has succeeded. */
export function concludeRun(run: Run): Ending {
  const ending = endingOf(run);
  return ending.hint || ending.reason === "completed" ? ending : { ...ending, hint: commandAgain(run) };
}

const suggest = ({ ledger, config }: Run, words: string): string => suggestFor(ledger, config)(words);

/** The command that takes up the same job. */
function commandAgain(run: Run): string {
  const { promptText, promptFile, taskId } = run;
  if (promptFile) return `ralph run -P ${shellQuote(promptFile)}`;
  if (promptText !== undefined)
    return promptText === oneLine(promptText)
      ? `ralph run -p ${shellQuote(promptText)}`
      : "ralph run -p, and the same prompt";
  return `${suggest(run, "run")}${taskId ? ` --task-id ${shellQuote(taskId)}` : ""}`;
}

function endingOf(run: Run): Ending {
  const { ending, control, ledger } = run;
  if (ending?.reason === "error") return ending;
  const red = run.step && run.lastTask ? [] : [...run.redGates.keys()];
  if (isFinished(run) && red.length === 0 && run.gatesSurveyed)
    return { reason: "completed", message: completion(run) };
  if (control.stopReason)
    return {
      reason: control.stopReason,
      message: control.stopReason === "stopped" ? "Stopped on request" : "Interrupted",
    };
  if (isFinished(run)) {
    return {
      reason: "red_gate",
      message: `No task is open, but a gate is red: ${listSome(red)}`,
      hint: 'Add a task that fixes it: ralph task add --title "…"',
    };
  }

  const unmerged = lanes
    .all(run.workspace)
    .filter((lane) => lane.worktree?.merge && sourceKey(lane.source) === sourceKey(run.source));
  const merging = mergeEnding(unmerged);
  if (ending?.message) return ending;
  if (merging) return merging;
  const tasks = ledger.read().entries.map((entry) => entry.task);
  const checkpoint = readyTasks(tasks).find((task) => task.checkpoint);
  if (checkpoint) {
    return {
      reason: "checkpoint",
      message: `Waiting for you at "${oneLine(checkpoint.title)}"`,
      hint: `When it is settled: ${suggest(run, `task done ${shellQuote(checkpoint.id)}`)} && ${commandAgain(run)}`,
    };
  }
  const blocked = tasks.filter((task) => task.status === "blocked");
  if (blocked.length > 0)
    return {
      reason: "blocked",
      message: `${count(blocked.length, "task is", "tasks are")} blocked`,
      hint: suggest(run, `unblock ${shellQuote(blocked[0]?.id ?? "")}`),
    };
  return {
    reason: "blocked",
    message: "The open tasks are held by unfinished work elsewhere",
    hint: "See ralph loops, or finish it with ralph run.",
  };
}

function completion(run: Run): string {
  const { entries, list } = run.ledger.read();
  if (!list) return "The prompt is complete";
  return entries.every(({ task }) => task.status === "done")
    ? "The task list is complete"
    : `Task ${scopeOf(run)[0]?.task.id} is done`;
}

function mergeEnding(unmerged: readonly Lane[]): Ending | null {
  const lane = unmerged.find(({ worktree }) => worktree?.merge === "needs_review") ?? unmerged[0];
  if (!lane?.worktree) return null;
  const { merge, mergeDetail } = lane.worktree;
  if (merge === "needs_review") {
    return {
      reason: "needs_review",
      message: `${lane.id} needs review: ${mergeDetail}`,
      hint: `Fix it with ralph loops attach ${lane.id}, then: ralph loops retry ${lane.id}`,
    };
  }
  return {
    reason: "awaiting_merge",
    message: `${count(unmerged.length, "branch waits", "branches wait")} to be merged${mergeDetail ? `: ${mergeDetail}` : ""}`,
    hint: "ralph loops process",
  };
}
