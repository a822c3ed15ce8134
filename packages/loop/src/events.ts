import type { AgentEvent } from "@ralph/agents/events";
import type { LoopEvent } from "@ralph/agents/loop-events";
import { narrateAgentEvent } from "@ralph/agents/narrate-agent";
import { type Narration, narrateLoopEvent } from "@ralph/agents/narrate-loop";

export type RunEvent =
  | LoopEvent
  /** One line of the agent's standard output, as printed and as understood. */
  | { type: "agent_output"; line: string; events: AgentEvent[] }
  /** Where this iteration's artifacts go. */
  | { type: "log_opened"; attemptId: string; logFile: string };

/** `worker` is 0 for the run itself, and counts from 1 for the workers of a parallel run. */
export type Listener = (event: RunEvent, worker: number) => void;

export type Emit = (event: RunEvent) => void;

export const warn = (emit: Emit, text: string): void => emit({ type: "notice", level: "warning", text });
export const inform = (emit: Emit, text: string): void => emit({ type: "notice", level: "info", text });

/** Any event of a run in plain language: no line, one, or several. */
export function narrate(event: RunEvent, nowMs: number): Narration[] {
  if (event.type === "log_opened") return [];
  if (event.type === "agent_output") return event.events.flatMap((inner) => narrateAgentEvent(inner) ?? []);
  const narration = narrateLoopEvent(event, nowMs);
  return narration ? [narration] : [];
}
