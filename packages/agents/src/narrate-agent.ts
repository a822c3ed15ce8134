import { formatCost } from "@ralph/core/system/format";
import { listSome, oneLine } from "@ralph/core/system/text";
import type { AgentEvent, AgentFailure } from "./events.ts";
import type { Narration } from "./narrate-loop.ts";

type EventOf<Type extends AgentEvent["type"]> = Extract<AgentEvent, { type: Type }>;

const FAILURES: Record<AgentFailure["kind"], [string, Narration["tone"]]> = {
  usage_limit: ["Usage limit", "warning"],
  outage: ["Outage", "warning"],
  budget: ["Budget spent", "warning"],
  auth: ["Login refused", "bad"],
  billing: ["No credit", "bad"],
  setup: ["The agent cannot run", "bad"],
  crash: ["The agent failed", "bad"],
};

function say(text: string, tone: Narration["tone"] = "plain"): Narration | null {
  const line = oneLine(text, 300);
  return line ? { text: line, tone } : null;
}

function narrateToolResult({ call, result }: EventOf<"tool_result">): Narration | null {
  if (result.failed) {
    const reason = result.exitCode ? `exit ${result.exitCode}` : oneLine(result.output, 120);
    return say(`Failed: ${call?.summary ?? "a tool call"}${reason && ` (${reason})`}`, "bad");
  }
  return result.commits ? say(`Committed ${listSome(result.commits.map((id) => id.slice(0, 7)))}`, "good") : null;
}

function narrateResult({ costUsd, tokens, failure }: EventOf<"result">): Narration | null {
  if (failure) {
    const [label, tone] = FAILURES[failure.kind];
    return say(`${label}: ${failure.message}`, tone);
  }
  const grouped = String(tokens).replace(/\B(?=(?:\d{3})+$)/g, ",");
  return say(`The agent finished (${formatCost(costUsd)}${tokens === null ? "" : `, ${grouped} tokens`})`);
}

function narrate(event: AgentEvent): Narration | null {
  switch (event.type) {
    case "session":
    case "thinking":
      return null;
    case "text":
      return say(event.text);
    case "raw":
      return say(event.line);
    case "notice":
      return say(event.text, "warning");
    case "tool_call":
      return { text: event.call.summary, tone: "plain" };
    case "tool_result":
      return narrateToolResult(event);
    case "result":
      return narrateResult(event);
  }
}

/** One line that is safe for a terminal. Null where a reader needs none, as for a tool that simply worked. */
export function narrateAgentEvent(event: AgentEvent): Narration | null {
  const narration = narrate(event);
  return narration && event.nested ? { text: `Sub-agent: ${narration.text}`, tone: narration.tone } : narration;
}
