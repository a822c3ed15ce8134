import type { EndReason } from "@ralph/agents/loop-events";
import type { Health, LoopState } from "../../lib/protocol.ts";
import type { IconName } from "./icons.ts";

export type Colour = "live" | "good" | "warning" | "bad" | "plain";

export interface Status {
  label: string;
  colour: Colour;
  icon: IconName;
}

const BY_HEALTH: Record<Health, Status> = {
  running: { label: "Running", colour: "live", icon: "loop" },
  waiting: { label: "Waiting", colour: "warning", icon: "clock" },
  stale: { label: "Stale", colour: "warning", icon: "alert" },
  errored: { label: "Errored", colour: "bad", icon: "cross" },
  completed: { label: "Completed", colour: "good", icon: "check" },
  disconnected: { label: "Disconnected", colour: "plain", icon: "unplugged" },
};

/** Why a loop ended with work left. Running into a limit is not a fault, though it wants a decision. */
const BY_END: Partial<Record<EndReason, Status>> = {
  blocked: { label: "Blocked", colour: "bad", icon: "alert" },
  needs_review: { label: "Needs review", colour: "bad", icon: "alert" },
  red_gate: { label: "Gate is red", colour: "bad", icon: "cross" },
  no_progress: { label: "No progress", colour: "bad", icon: "alert" },
  awaiting_merge: { label: "Awaiting merge", colour: "warning", icon: "branch" },
  checkpoint: { label: "At a checkpoint", colour: "warning", icon: "stop" },
  max_iterations: { label: "Iteration limit", colour: "warning", icon: "stop" },
  max_runtime: { label: "Time limit", colour: "warning", icon: "stop" },
  max_cost: { label: "Cost limit", colour: "warning", icon: "stop" },
  max_tokens: { label: "Token limit", colour: "warning", icon: "stop" },
  interrupted: { label: "Interrupted", colour: "warning", icon: "stop" },
  stopped: { label: "Stopped", colour: "plain", icon: "stop" },
};

export function hasEnded(loop: LoopState): boolean {
  return loop.health === "completed" || loop.health === "errored";
}

/** While the page is `offline`, all that is known of an unfinished loop is that it cannot be seen. */
export function statusOf(loop: LoopState, offline = false): Status {
  if (offline && !hasEnded(loop)) return BY_HEALTH.disconnected;
  const reason = loop.health === "errored" ? loop.ended?.reason : null;
  return (reason && BY_END[reason]) || BY_HEALTH[loop.health];
}

export function logNameOf(loop: LoopState): string {
  return loop.sessionFile.replace(/^.*\/|\.jsonl$/g, "");
}

export function nameOf(loop: LoopState): string {
  return loop.project ?? logNameOf(loop);
}
