import type { IterationOutcome } from "@ralph/agents/loop-events";
import type { Failure } from "@ralph/core/state/schema";

/** How an iteration turned out. */
export interface Verdict {
  outcome: IterationOutcome;
  /** Whether it changed anything in the project. */
  progressed: boolean;
  /** For the next prompt. */
  failure?: Failure;
  /** For people only: why it was cut short. */
  note?: string;
  /** The commit that holds a task that passed. */
  commit?: string | null;
}

/** A verdict, before it is known whether the iteration changed anything. */
export type Ruling = Omit<Verdict, "progressed">;

export const refuse = (failure: Failure): Ruling => ({ outcome: "refused", failure });

export const CUT_SHORT: Ruling = { outcome: "cut_short" };

export const usesAttempt = ({ outcome }: Verdict): boolean => outcome !== "progress" && outcome !== "cut_short";

export const hasPassed = ({ outcome }: Pick<Verdict, "outcome">): boolean => outcome === "done" || outcome === "passed";
