import { narrateAgentEvent } from "@ralph/agents/narrate-agent";
import { type Narration, narrateLoopEvent } from "@ralph/agents/narrate-loop";
import type { RunEvent } from "./events.ts";

/** Any event of a run in plain language: no line, one, or several. */
export function narrate(event: RunEvent, nowMs: number): Narration[] {
  if (event.type === "log_opened") return [];
  if (event.type === "agent_output") return event.events.flatMap((inner) => narrateAgentEvent(inner) ?? []);
  const narration = narrateLoopEvent(event, nowMs);
  return narration ? [narration] : [];
}
