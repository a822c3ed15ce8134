import { describeFlag } from "@ralph/core/state/flag-text";
import { formatClock, formatCost, formatDuration } from "@ralph/core/system/format";
import { count, listSome, oneLine, shellQuote } from "@ralph/core/system/text";
import type { CheckKind, IterationOutcome, LoopEvent, TaskRef } from "./loop-events.ts";

export interface Narration {
  /** One plain line. */
  text: string;
  tone: "heading" | "plain" | "good" | "warning" | "bad";
}

type EventOf<Type extends LoopEvent["type"]> = Extract<LoopEvent, { type: Type }>;

const CHECK_NAMES: Record<CheckKind, string> = {
  gate: "Gate",
  verify: "Verify",
  setup: "Set-up",
  judge: "The judge",
  review: "The reviewer",
  proof: "Proof",
  hook: "Hook",
};

const OUTCOMES: Record<IterationOutcome, [string, Narration["tone"]] | null> = {
  done: null,
  passed: ["Checks passed; done once it is merged", "good"],
  progress: ["Progress, not finished yet", "plain"],
  refused: ["Claim refused", "bad"],
  no_change: ["Nothing changed", "warning"],
  asked: ["The agent asks", "warning"],
  crashed: ["The agent failed", "bad"],
  timed_out: ["The agent timed out", "bad"],
  cut_short: ["Cut short, no attempt used", "warning"],
};

const MERGE_STATES: Record<EventOf<"merge">["state"], [string, Narration["tone"]]> = {
  queued: ["Queued for merging", "plain"],
  merging: ["Merging", "plain"],
  waiting: ["Merge waits", "warning"],
  merged: ["Merged", "good"],
  needs_review: ["Needs review", "bad"],
};

const REQUEST_STATES: Record<EventOf<"pull_request">["state"], [string, Narration["tone"]]> = {
  opened: ["is open", "good"],
  waiting: ["waits for", "plain"],
  repairing: ["goes back to an agent:", "warning"],
  merged: ["is merged", "good"],
  closed: ["was closed:", "bad"],
};

const say = (text: string, tone: Narration["tone"] = "plain"): Narration => ({ text: oneLine(text, 600), tone });
const after = (separator: string, text: string | null): string => (text ? `${separator}${text}` : "");
const linkOf = (task: TaskRef): string => after(" · ", task.url ?? null);
const titleOf = (task: TaskRef): string => oneLine(task.title, 100);

/** A loop event in plain language; null for one that people need not read. */
export function narrateLoopEvent(event: LoopEvent, nowMs: number): Narration | null {
  switch (event.type) {
    case "run_started":
      return say(`Started in ${event.project} with ${event.agent}`, "heading");
    case "iteration_started": {
      const attempt = event.attempt > 1 ? ` (attempt ${event.attempt})` : "";
      return say(
        `Task ${event.position} of ${event.progress.total}: ${titleOf(event.task)}${attempt}${after(" · ", event.model ?? null)}${after(" · on ", event.machine ?? null)}${linkOf(event.task)}`,
        "heading",
      );
    }
    case "machine_step":
      return say(`${event.machine} is ${event.step}`);
    case "check_started":
      return say(
        event.kind === "judge" || event.kind === "review"
          ? `Asking ${event.command} to ${event.kind}`
          : `Running ${event.command}`,
      );
    case "check_waiting":
      return say(`Waiting for a turn, since only ${count(event.limit, "gate")} may run at once`);
    case "check_finished":
      return narrateCheck(event);
    case "iteration_finished": {
      const outcome = OUTCOMES[event.outcome];
      return outcome && say(`${outcome[0]}${after(": ", event.reason)}`, outcome[1]);
    }
    case "task_done": {
      const label = event.verified ? "Done" : "Done, unverified";
      const commit = event.commit ? ` (${event.commit.slice(0, 7)})` : "";
      const level = event.verified && event.proof ? ` · ${event.proof}` : "";
      return say(`${label}: ${titleOf(event.task)}${commit}${level}`, event.verified ? "good" : "warning");
    }
    case "task_flagged":
      return say(`Look at ${describeFlag(event.flag, `task ${event.task.id}`)}`, "warning");
    case "task_blocked": {
      const saved = event.branch ? ` Its work (${listSome(event.files)}) is on the branch ${event.branch}.` : "";
      const reply = event.isQuestion ? ` To reply: ralph answer ${shellQuote(event.task.id)} "…"` : "";
      return say(`Blocked: ${titleOf(event.task)}.${saved}${reply}${linkOf(event.task)}`, "bad");
    }
    case "merge": {
      const [label, tone] = MERGE_STATES[event.state];
      const company = event.others ? `with ${count(event.others, "other")}` : null;
      return say(`${label}: ${event.id}${after(" · ", event.detail ?? company)}`, tone);
    }
    case "merge_queue":
      return narrateQueue(event);
    case "pull_request": {
      const [words, tone] = REQUEST_STATES[event.state];
      const detail = after(" ", event.detail && oneLine(event.detail, 250));
      const titles = listSome(event.tasks.map(titleOf), 1);
      return say(`Pull request ${event.number} (${titles}) ${words}${detail} · ${event.url}`, tone);
    }
    case "waiting": {
      const until = event.untilMs === null ? "" : ` until ${formatClock(event.untilMs, nowMs)}`;
      return say(`Waiting${until}: ${event.detail}`, "warning");
    }
    case "resumed":
      return say("Going on");
    case "notice":
      return say(event.text, event.level === "warning" ? "warning" : "plain");
    case "run_ended": {
      const { done, total } = event.progress;
      const totals = `${total > 0 ? `${done} of ${total} done, ` : ""}${formatDuration(event.durationMs)}, ${formatCost(event.costUsd)}`;
      return say(`${event.message} (${totals})`, event.exitCode === 0 ? "good" : "bad");
    }
    default:
      return null;
  }
}

/** The `merge` event says all there is to say of one branch alone. */
function narrateQueue({ checking, waiting }: EventOf<"merge_queue">): Narration | null {
  if (checking.length === 0 || checking.length + waiting.length === 1) return null;
  const what = checking.length === 1 ? "a merge" : `${checking.length} merges together`;
  const titles = listSome(checking.map(({ title }) => oneLine(title, 40)));
  return say(`Checking ${what}: ${titles}${waiting.length > 0 ? ` · ${waiting.length} more in the queue` : ""}`);
}

function narrateCheck({ kind, command, passed, binding, durationMs }: EventOf<"check_finished">): Narration {
  const name = CHECK_NAMES[kind];
  if (kind === "judge" || kind === "review") {
    return passed ? say(`${name} (${command}) agrees`, "good") : say(`${name} (${command}) does not agree`, "bad");
  }
  if (passed) return say(`${name} passed: ${command} (${formatDuration(durationMs)})`, "good");
  if (kind === "hook") return say(`${name} failed: ${command}`, binding ? "bad" : "warning");
  return binding
    ? say(`${name} failed: ${command}`, "bad")
    : say(`${name} failed: ${command} (red since the start)`, "warning");
}
