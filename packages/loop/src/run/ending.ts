import type { EndReason } from "@ralph/agents/loop-events";
import type { Entry } from "@ralph/core/state/entries";
import { lanesOf } from "@ralph/core/state/journal";
import type { Ledger } from "@ralph/core/state/ledger";
import { count, listSome, oneLine, shellQuote } from "@ralph/core/system/text";
import { needsNoWork, reachedCheckpoints } from "@ralph/core/task-list/select";
import { type Suggest, suggestFor } from "@ralph/core/task-list/suggest";
import type { Ending, Lifetime } from "../exec/lifetime.ts";
import type { RunRequest } from "./request.ts";
import type { Run } from "./run.ts";

type Facts = Pick<Run, "config" | "ledger" | "lifetime" | "limits" | "gates" | "skipped">;

type Asked = Pick<RunRequest, "promptText" | "promptFile" | "taskId" | "step" | "watch">;

const LIMITS: readonly EndReason[] = ["max_iterations", "max_runtime", "max_cost", "max_tokens"];

export function exitCodeOf({ reason }: Ending): number {
  if (reason === "completed") return 0;
  return reason === "interrupted" ? 130 : LIMITS.includes(reason) ? 2 : 1;
}

/** A stop, a limit or an error has ended the run before it was through with its tasks. */
export function isCutShort(lifetime: Lifetime): boolean {
  if (!lifetime.isEnding()) return false;
  const { ending, control } = lifetime;
  return control.stopReason !== null || [...LIMITS, "error"].includes(ending?.reason ?? "");
}

/** The tasks that the run was asked to finish. */
function askedFor({ ledger, limits: { lastTask } }: Facts, { taskId, step }: Asked): Entry[] {
  const { entries } = ledger.read();
  if (step && lastTask) return entries.filter(({ record }) => record.key === lastTask);
  return taskId ? entries.filter(({ task }) => task.id === taskId) : entries;
}

export function isFinished(facts: Facts, asked: Asked): boolean {
  const entries = askedFor(facts, asked);
  const mayBeEmpty = facts.ledger.read().list?.dialect === "tracker";
  return (entries.length > 0 || mayBeEmpty) && entries.every(({ task }) => needsNoWork(task));
}

/** Why the run is over, from the facts first: one that finishes on its last allowed iteration has succeeded. */
export function concludeRun(
  facts: Facts,
  asked: Asked,
  { gatesRan, broken }: { gatesRan: boolean; broken: string | null },
): Ending {
  const { config, ledger, lifetime, limits, gates } = facts;
  const { ending, control } = lifetime;
  const suggest = suggestFor(ledger, config);
  const hint = commandAgain(asked, suggest);
  if (ending?.reason === "error") return { ...ending, hint: ending.hint || hint };
  const red = asked.step && limits.lastTask ? [] : [...gates.red.keys()];
  const finished = isFinished(facts, asked);
  if (broken)
    return {
      reason: "red_gate",
      message: broken,
      hint: 'Mend it, or add a task that does: ralph task add --title "…"',
    };
  if (finished && red.length === 0 && gatesRan) {
    const whyNow = asked.watch && ending?.isAtUntil ? `. ${ending.message}` : "";
    return { reason: "completed", message: completion(facts, asked) + whyNow };
  }
  const { stopReason: reason } = control;
  if (reason) return { reason, message: reason === "stopped" ? "Stopped on request" : "Interrupted", hint };
  if (finished) {
    const message = `No task is open, but a gate is red: ${listSome(red)}`;
    return { reason: "red_gate", message, hint: 'Add a task that fixes it: ralph task add --title "…"' };
  }
  if (ending?.message) return { ...ending, hint: ending.hint || hint };
  return facts.skipped.ending(`Fix that, then: ${hint}`) ?? whatWaits(ledger, suggest, hint);
}

/** The command that takes up the same job. */
export function commandAgain({ promptText, promptFile, taskId }: Asked, suggest: Suggest): string {
  if (promptFile) return suggest(`run -P ${shellQuote(promptFile)}`);
  if (promptText === undefined) return `${suggest("run")}${taskId ? ` --task-id ${shellQuote(taskId)}` : ""}`;
  return promptText === oneLine(promptText)
    ? suggest(`run -p ${shellQuote(promptText)}`)
    : `${suggest("run")} -p, and the same prompt`;
}

function completion(facts: Facts, asked: Asked): string {
  const { entries, list } = facts.ledger.read();
  if (!list) return "The prompt is complete";
  if (list.dialect === "tracker" && !asked.taskId) return "No issue is left to work on";
  return entries.every(({ task }) => needsNoWork(task))
    ? "The task list is complete"
    : `Task ${askedFor(facts, asked)[0]?.task.id} is done`;
}

/** Why no task can be taken, though some are not done. `again` is the command that carries on, if one is needed. */
export const whatWaits = (ledger: Ledger, suggest: Suggest, again = ""): Ending =>
  mergeEnding(ledger) ?? requestEnding(ledger, suggest, again) ?? taskEnding(ledger, suggest, again);

function mergeEnding({ workspace, source }: Ledger): Ending | null {
  const unmerged = lanesOf(workspace, source).flatMap(({ id, worktree }) =>
    worktree?.queue ? { id, ...worktree.queue } : [],
  );
  const first = unmerged.find(({ status }) => status === "needs_review") ?? unmerged[0];
  if (!first) return null;
  const { id, status, detail } = first;
  if (status === "needs_review") {
    const hint = `Fix it with ralph loops attach ${id}, then: ralph loops retry ${id}`;
    return { reason: "needs_review", message: `${id} needs review: ${detail}`, hint };
  }
  const message = `${count(unmerged.length, "branch waits", "branches wait")} to be merged${detail ? `: ${detail}` : ""}`;
  return { reason: "awaiting_merge", message, hint: "ralph loops process" };
}

/** A blocked task is the more urgent news. */
function requestEnding(ledger: Ledger, suggest: Suggest, again: string): Ending | null {
  const { entries, state } = ledger.read();
  if (entries.some(({ task, record }) => task.status === "blocked" && !record.issue?.on_hold)) return null;
  const waiting = entries.filter(({ task, record }) => task.status === "open" && record.submission?.waits);
  const branches = [...new Set(waiting.map(({ record }) => record.submission?.branch ?? ""))];
  const first = state.pull_requests?.[branches[0] ?? ""];
  if (!first) return null;
  const message =
    branches.length > 1
      ? `${branches.length} pull requests wait to be merged`
      : `A pull request waits for ${first.waits_for}`;
  const command = `${suggest("run")}${state.last_run?.pr ? "" : " --pr"}`;
  const hint = again ? `${command} picks up from here. With --watch it stays and follows.` : "Ralph keeps watching.";
  return { reason: "awaiting_merge", message, hint };
}

function taskEnding(ledger: Ledger, suggest: Suggest, again: string): Ending {
  const { entries } = ledger.read();
  const [checkpoint] = reachedCheckpoints(entries.map((entry) => entry.task));
  if (checkpoint) {
    const hint = `When it is settled: ${suggest(`task done ${shellQuote(checkpoint.id)}`)}${again && ` && ${again}`}`;
    return { reason: "checkpoint", message: `Waiting for you at "${oneLine(checkpoint.title)}"`, hint };
  }
  const blocked = entries.filter(({ task }) => task.status === "blocked");
  const asking = blocked.filter(({ record }) => record.failure?.isQuestion);
  const first = asking[0] ?? blocked.find(({ record }) => !record.issue?.on_hold) ?? blocked[0];
  if (first) {
    const id = shellQuote(first.task.id);
    // Saved work goes into the checkout only where no loop is running.
    const restore = again && first.record.blocked?.branch ? " --restore" : "";
    const hint =
      !asking[0] && first.record.issue?.on_hold
        ? `See to that in the tracker: task ${id} ${first.task.blockedReason}.`
        : suggest(asking[0] ? `answer ${id} "…"` : `unblock ${id}${restore}`);
    const questions = asking[0] ? `, with ${count(asking.length, "question")} for you` : "";
    return { reason: "blocked", message: `${count(blocked.length, "task is", "tasks are")} blocked${questions}`, hint };
  }
  const aside = entries.find(
    ({ task }) =>
      task.status === "deferred" &&
      entries.some((other) => other.task.status === "open" && other.task.dependsOn.includes(task.id)),
  )?.task;
  if (aside) {
    const message = `Open tasks wait for task ${aside.id}, which the plan puts aside: ${aside.blockedReason}`;
    return { reason: "blocked", message, hint: "Change that task, or the dependency, in the plan." };
  }
  const hint = "See ralph loops, or finish it with ralph run.";
  return { reason: "blocked", message: "The open tasks are held by unfinished work elsewhere", hint };
}
