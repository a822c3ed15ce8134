import type { Attempt, Work } from "@ralph/core/state/lane";
import type { Ledger } from "@ralph/core/state/ledger";
import { proofOf } from "@ralph/core/state/proof";
import { statsOf } from "@ralph/core/system/files";
import type { Delivery } from "../delivery/delivery.ts";
import { inform } from "../events.ts";
import { logFileOf } from "../exec/recorder.ts";
import { quoteTitles } from "../tasks/edits-in-words.ts";
import { findEntry } from "../tasks/entries.ts";
import type { Workplace } from "../workplace/workplace.ts";
import { sealTrailer } from "./commit.ts";
import { recordVerdict } from "./record.ts";
import type { Verdict } from "./verdict.ts";
import { NO_VERDICT } from "./verdict.ts";

/** Closes the iteration that a crash or an error left open in this lane, if any. */
export async function recoverIteration(place: Workplace, delivery: Delivery): Promise<Verdict | null> {
  const { workspace, lane, ledger, emit } = place;
  const { state } = lane;
  if (state.phase === "blocking") await place.setAside(state.work, state.failure);
  if (!("attempt" in state)) return null;
  const { work, attempt } = state;
  const endedMs = statsOf(logFileOf(workspace.root, attempt.id))?.mtimeMs ?? attempt.startedMs;
  const record = (verdict: Verdict): Promise<Verdict> => recordVerdict({ place, ...state, endedMs }, verdict, delivery);

  const found =
    state.phase === "committing" && (await place.findCommit(work, attempt, sealTrailer(attempt, state.seal)));
  if (found) {
    const committed = {
      commit: found.commit,
      proof: proofOf({ ...found, ...state }),
      alsoDone: state.alsoDone,
      results: [],
    };
    return record({ outcome: delivery.outcome, progressed: true, committed });
  }
  const booked = bookedSetback(ledger, work, attempt);
  const name = `Iteration ${attempt.iteration}, on ${quoteTitles([work])},`;
  if (!booked) inform(emit, `${name} was cut off. Its work is kept.`);
  await place.sortOutLeftovers(work, attempt);
  return record(booked ?? NO_VERDICT);
}

/** A verdict that is in the state already stands. Checking the claim again would use a second attempt. */
function bookedSetback(ledger: Ledger, work: Work, attempt: Attempt): Verdict | null {
  const past = ledger.read().state.history.find((other) => other.attempt_id === attempt.id);
  const outcome = past?.outcome as Verdict["outcome"] | undefined;
  if (!outcome || outcome === "passed" || outcome === "done") return null;
  return { outcome, progressed: past?.progress_made === true, failure: findEntry(ledger, work.key)?.record.failure };
}
