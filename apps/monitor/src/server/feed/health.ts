import type { Health, LoopState } from "../../lib/protocol.ts";
import type { LogFacts } from "./log-facts.ts";

export const STALE_AFTER_MS = 5 * 60_000;

/** Failures that the script's next iteration will meet again. */
const NEEDS_A_PERSON = ["auth", "billing", "setup"];

export type Verdict = Pick<LoopState, "health" | "status" | "finishedAt" | "ended" | "waiting" | "doing">;

type Facts = Pick<LogFacts, "end" | "result" | "waiting" | "doing" | "isScripted"> & { isGone: boolean };

export function judgeHealth(facts: Facts, lastWrittenAt: number, isConnected: boolean, now: number): Verdict {
  const { end, result, waiting } = facts;
  const isSilent = facts.isGone || now - lastWrittenAt > STALE_AFTER_MS;
  const status = !isConnected ? "disconnected" : isSilent ? "inactive" : "connected";
  const open = (health: Health): Verdict => ({
    health,
    status,
    finishedAt: null,
    ended: null,
    waiting: health === "waiting" ? waiting : null,
    doing: health === "waiting" ? null : facts.doing,
  });
  const over = (succeeded: boolean, finishedAt: number, ended: Verdict["ended"]): Verdict => ({
    health: succeeded ? "completed" : "errored",
    status,
    finishedAt,
    ended,
    waiting: null,
    doing: null,
  });

  if (end) return over(end.succeeded, end.at, { reason: end.reason, message: end.message, hint: end.hint });
  // Neither silence nor an agent's result says what has happened since the VM was last reached.
  if (!isConnected) return open("disconnected");
  // Ralph writes a heartbeat while it waits. A script sleeps in silence until the limit lifts.
  const mayBeAsleep = result !== null && now < (waiting?.until ?? 0) + STALE_AFTER_MS;
  if (waiting && (!isSilent || mayBeAsleep)) return open("waiting");
  if (result && (!facts.isScripted || isSilent || NEEDS_A_PERSON.includes(result.failure?.kind ?? ""))) {
    return over(!result.failure, result.at, {
      reason: null,
      message: result.message,
      hint: result.failure?.hint ?? null,
    });
  }
  return open(isSilent ? "stale" : "running");
}
