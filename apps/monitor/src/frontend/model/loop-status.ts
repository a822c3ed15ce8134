import type { Alert, Health, LoopState } from "../../lib/protocol.ts";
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

/** Why a loop ended with work left, or what waits for a person. Running into a limit is not a fault, though it wants a decision. */
const BY_CAUSE: Partial<Record<Alert["kind"], Status>> = {
  question: { label: "Asks you", colour: "bad", icon: "message" },
  flag: { label: "Flagged", colour: "warning", icon: "alert" },
  held_settings: { label: "Settings held", colour: "warning", icon: "alert" },
  killed: { label: "Killed", colour: "bad", icon: "cross" },
  refused: { label: "Did not start", colour: "bad", icon: "cross" },
  stale: BY_HEALTH.stale,
  disconnected: { ...BY_HEALTH.disconnected, colour: "bad" },
  unreadable: { label: "Cannot read logs", colour: "warning", icon: "alert" },
  blocked: { label: "Blocked", colour: "bad", icon: "alert" },
  needs_review: { label: "Needs review", colour: "bad", icon: "alert" },
  red_gate: { label: "Gate is red", colour: "bad", icon: "cross" },
  no_progress: { label: "No progress", colour: "bad", icon: "alert" },
  skipped: { label: "Task skipped", colour: "bad", icon: "alert" },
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
  return (reason && Object.hasOwn(BY_CAUSE, reason) && BY_CAUSE[reason]) || BY_HEALTH[loop.health];
}

export function statusOfAlert({ kind }: Alert): Status {
  return (Object.hasOwn(BY_CAUSE, kind) && BY_CAUSE[kind]) || BY_HEALTH.errored;
}

export function logNameOf(loop: LoopState): string {
  return loop.sessionFile.replace(/^.*\/|\.jsonl$/g, "");
}

export function nameOf(loop: LoopState): string {
  return loop.project ?? logNameOf(loop);
}
