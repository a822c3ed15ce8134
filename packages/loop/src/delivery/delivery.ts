import type { Work } from "@ralph/core/state/lane";
import { markDone } from "@ralph/core/state/outcomes";
import { isVerified, type Proof, proofOf } from "@ralph/core/state/proof";
import type { Gates } from "../checks/gates.ts";
import type { CommandResult } from "../exec/shell-command.ts";
import { announceDone } from "../tasks/progress.ts";
import type { OpenLane } from "../workplace/workplace.ts";

/** A task's work, checked and committed in its workplace. */
export interface TaskCommit {
  /** Null where the user has switched commits off. */
  commit: string | null;
  proof: Proof;
  /** Keys of other tasks that it finishes too. */
  alsoDone: string[];
  /** None where the commit was found after a crash. */
  results: CommandResult[];
}

export type FinishedWork = Pick<Work, "key" | "title" | "handoff" | "listMovedTo"> & { baseline: { head: string } };

/** How a task's commit gets to the project's branch. */
export interface Delivery {
  /** What an iteration that made such a commit is called. */
  outcome: "done" | "passed";
  /** Takes the commit over, and frees the lane for another task. May be repeated after a crash. */
  accept(work: FinishedWork, commit: TaskCommit): Promise<void>;
  /** Frees the workplace for the next task, where the delivery needs only the commits. */
  vacate?(): Promise<void>;
  /** Takes what was accepted as far as it can go. Gives why the lane's work is stuck, if it is. */
  deliver(): Promise<"awaiting_merge" | "needs_review" | null>;
}

/** For commits that are made on the project's branch itself. */
export function directDelivery(
  place: Pick<OpenLane, "lane" | "ledger" | "emit">,
  gates: Pick<Gates, "accept">,
): Delivery {
  return {
    outcome: "done",
    async accept({ key, baseline: { head: base } }, { commit, proof, alsoDone, results }) {
      await place.ledger.update((draft) => {
        markDone(draft, key, { proof, commit, base });
        for (const other of alsoDone)
          markDone(draft, other, { proof: proofOf({ verified: isVerified(proof) }), commit, base });
      });
      await gates.accept(results);
      place.lane.finishTask();
      announceDone(place, [key, ...alsoDone]);
    },
    deliver: async () => null,
  };
}
