import { narrateLoopEvent } from "@ralph/agents/narrate-loop";
import { appendEvent } from "@ralph/core/events/log";
import type { Presence } from "@ralph/core/loops/presence";
import type { Emit, RunEvent } from "../../events.ts";

function topicOf(event: RunEvent): string | null {
  switch (event.type) {
    case "run_started":
      return "loop.start";
    case "iteration_started":
      return "iteration.start";
    case "check_finished":
      return `${event.kind}.${event.passed ? "passed" : "failed"}`;
    case "iteration_finished":
      return event.outcome === "done" ? null : `iteration.${event.outcome}`;
    case "task_done":
      return "task.done";
    case "task_blocked":
      return "task.blocked";
    case "merge":
      return `merge.${event.state}`;
    case "waiting":
      return "loop.waiting";
    case "notice":
      return event.level === "warning" ? "loop.warning" : null;
    case "run_ended":
      return "loop.terminate";
    default:
      return null;
  }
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
      presence.record({
        kind: "iteration_completed",
        iteration: event.iteration,
        success: ["done", "passed", "progress"].includes(event.outcome),
      });
    }
    const topic = topicOf(event);
    if (!topic) return;
    const said = narrateLoopEvent(event, Date.now())?.text;
    const payload = event.type === "task_blocked" ? `${said} Reason: ${event.reason}` : said;
    appendEvent(presence.eventsFile, { topic, payload, loopId, iteration, hat: "loop" });
  };
}
