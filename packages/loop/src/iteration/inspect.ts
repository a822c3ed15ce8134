import { oneLine } from "@ralph/core/system/text";
import { notesIn, questionIn } from "../prompt/signals.ts";
import type { Marks } from "../tasks/list-guard.ts";
import type { Inspection } from "../workplace/workplace.ts";
import { saveEvidence } from "./evidence.ts";
import type { Iteration } from "./open.ts";
import { settleOtherTicks } from "./other-ticks.ts";
import type { FinishedTurn } from "./turn.ts";
import type { Ruling } from "./verdict.ts";

export interface Findings extends Inspection {
  marks: Marks;
  progressed: boolean;
  /** The agent says that the task is done. */
  claimed: boolean;
  /** It also finished its turn, and none of its changes were undone. */
  claimStands: boolean;
  /** How its turn went wrong, or what it asks. */
  setback: Ruling | null;
  /** Its last message. */
  report: string;
}

/** `turn` is null for a claim that an earlier iteration made. */
export async function inspectTurn(iteration: Iteration, turn: FinishedTurn | null): Promise<Findings> {
  const { place, entry, work, attempt, before, fingerprint } = iteration;
  const inspection = await place.inspect(work, attempt);
  const marks = await place.readMarks(work, inspection);
  const { head, changes } = inspection.survey;
  Object.assign(work, { lastHead: head, lastChanges: changes });
  const progressed =
    changes.length !== before.changes.length || place.checkout.fingerprint(inspection.survey) !== fingerprint;
  // A task that was sent back has made its claim already, and may be right to change nothing.
  const standsByClaim = entry.record.broke !== undefined && marks.own !== "blocked";
  const takesPromise = place.ledger.source.kind === "prompt" || entry.task.claim === "by promise";
  const claimed = !turn || standsByClaim || marks.own === "done" || (takesPromise && turn.promised);
  const [setback, report] = [turn && setbackOf(turn), turn?.finalText ?? ""];
  saveEvidence(place, attempt, entry.task, report);
  if (turn) {
    const { subject = work.subject, handoff } = notesIn(report, place.config.loop.completion_promise);
    Object.assign(work, { subject, handoff });
  }
  const claimStands = claimed && !setback && !inspection.undone;
  return { ...inspection, marks, progressed, claimed, claimStands, setback, report };
}

/** An agent that did not finish its turn, or that asks for help, has made no claim, whatever it ticked on the way. */
function setbackOf({ cutShort, excused, refusedModel, timedOut, failure, finalText }: FinishedTurn): Ruling | null {
  if (refusedModel) return { outcome: "cut_short", note: `the model ${refusedModel} was refused` };
  // A failure with a remedy is told once, with that remedy.
  if (excused) return { outcome: "cut_short", note: failure?.hint ? "the agent cannot work" : failure?.message };
  if (cutShort) return { outcome: "cut_short" };
  if (timedOut) return { outcome: "timed_out", failure: { reason: `timeout: ${timedOut}`, output: "" } };
  if (!failure) {
    const question = questionIn(finalText);
    return question ? { outcome: "asked", failure: { reason: question, output: "", isQuestion: true } } : null;
  }
  const { message } = failure;
  const output = message.length > 300 ? message : "";
  return { outcome: "crashed", failure: { reason: oneLine(message, 300), output } };
}

/** The ruling on an iteration that has no claim to check. */
export async function withoutClaim({ place, work, context }: Iteration, findings: Findings): Promise<Ruling> {
  const { marks, survey, setback, undone, claimed, progressed } = findings;
  await settleOtherTicks(place, context, marks, survey, work);
  if (setback) return setback;
  if (undone)
    return { outcome: claimed || !progressed ? "refused" : "progress", failure: { reason: undone, output: "" } };
  if (progressed && marks.own !== "blocked") return { outcome: "progress" };
  const report = findings.report.trim();
  const said = report && `: "${oneLine(report.slice(-400), 400)}"`;
  const reason =
    marks.own === "blocked"
      ? `the agent gave up${said}`
      : `the agent made no change and no claim${said && `, and said${said}`}`;
  return { outcome: progressed ? "refused" : "no_change", failure: { reason, output: "" } };
}
