import { narrateLoopEvent } from "@ralph/agents/narrate-loop";
import { appendEvent } from "@ralph/core/events/log";
import type { Presence } from "@ralph/core/loops/presence";
import type { Emit, RunEvent } from "../../events.ts";

const TOPICS: Partial<Record<RunEvent["type"], string>> = {
  run_started: "loop.start",
  iteration_started: "iteration.start",
  task_done: "task.done",
  task_flagged: "task.flagged",
  task_blocked: "task.blocked",
  waiting: "loop.waiting",
  run_ended: "loop.terminate",
};

function topicOf(event: RunEvent): string | undefined {
  if (event.type === "check_finished") return `${event.kind}.${event.passed ? "passed" : "failed"}`;
  if (event.type === "iteration_finished" && event.outcome !== "done") return `iteration.${event.outcome}`;
  if (event.type === "pull_request") return `pull_request.${event.state}`;
  if (event.type === "merge") return `merge.${event.state}`;
  return event.type === "notice" && event.level === "warning" ? "loop.warning" : TOPICS[event.type];
}

/** Writes a loop's milestones to the project's events and history, where `ralph events` finds them. */
export function createEventLog(presence: Presence, loopId: string): Emit {
  let iteration = 0;
  return (event) => {
    if (event.type === "agent_output" || event.type === "log_opened") return;
    if (event.type === "iteration_started") {
      iteration = event.iteration;
      presence.record({ kind: "iteration_started", iteration });
    } else if (event.type === "iteration_finished") {
      const success = ["done", "passed", "progress"].includes(event.outcome);
      presence.record({ kind: "iteration_completed", iteration: event.iteration, success });
    }
    const topic = topicOf(event);
    if (!topic) return;
    const said = narrateLoopEvent(event, Date.now())?.text;
    const payload = event.type === "task_blocked" ? `${said} Reason: ${event.reason}` : said;
    appendEvent(presence.eventsFile, { topic, payload, loopId, iteration, hat: "loop" });
  };
}
