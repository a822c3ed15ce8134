import type { IterationOutcome } from "@ralph/agents/loop-events";
import type { Failure } from "@ralph/core/state/schema";
import type { TaskCommit } from "../delivery/delivery.ts";

export interface Ruling {
  outcome: IterationOutcome;
  /** For the next prompt. */
  failure?: Failure;
  /** For people only: why it was cut short. */
  note?: string;
  /** Set where the task passed. */
  committed?: TaskCommit;
}

/** How an iteration turned out. */
export interface Verdict extends Ruling {
  /** Whether it changed anything in the project. */
  progressed: boolean;
  /** Set where this was the task's last try. */
  blockedBy?: Failure;
  /** Why it could not begin, where trying again at once would be no use. */
  skipped?: string;
}

/** That of an iteration which was cut off before it could be judged. */
export const NO_VERDICT: Verdict = { outcome: "cut_short", progressed: false };
