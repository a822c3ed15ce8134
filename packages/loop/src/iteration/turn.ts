import type { Entry } from "@ralph/core/state/entries";
import type { Attempt } from "@ralph/core/state/journal";
import { oneLine } from "@ralph/core/system/text";
import { chargeCall } from "../agent/consult.ts";
import type { Agent } from "../agent/resolve.ts";
import { warn } from "../events.ts";
import type { Bench } from "../exec/shell-command.ts";
import type { Survey } from "../git/checkout.ts";
import { buildPrompt } from "../prompt/build-prompt.ts";
import { endsWithPromise } from "../prompt/signals.ts";
import { CUT_SHORT, type Ruling } from "./verdict.ts";

type Turn = Awaited<ReturnType<typeof chargeCall>> & { promised: boolean };

export interface Assignment {
  entry: Entry;
  attempt: Attempt;
  before: Survey;
  agent: Agent;
}

/** Gives the agent its prompt, and waits until it has finished. */
export async function takeTurn(
  { site, env, recorder }: Bench,
  { entry, attempt, before, agent }: Assignment,
): Promise<Turn> {
  const { run, presence, emit } = site;
  for (const file of new Set([run.presence.eventsFile, presence.eventsFile])) run.steering.read(file);
  const directions = run.steering.directions();
  if (directions.problem) warn(emit, `${directions.problem} The last good guidance stays in force.`);
  const { list } = site.ledger.read();
  const file = site.lane.worktree && list?.file.startsWith("/") ? env.RALPH_TASK_FILE : list?.file;
  const prompt = buildPrompt(run, {
    task: entry.task,
    list: list && { format: list.format, file: file ?? list.file },
    directions,
    failure: entry.record.failure,
    changes: before.changes,
  });

  const result = await chargeCall(site, agent, { role: "build", prompt, env, recorder, tab: attempt });
  attempt.returnCode = result.code;
  const promise = run.config.loop.completion_promise;
  const emitted = run.steering.read(presence.eventsFile).includes(promise);
  return { ...result, promised: emitted || endsWithPromise(result.finalText, promise) };
}

/** An agent that did not finish its turn has made no claim, whatever it ticked on the way. */
export function setbackOf({ cutShort, absorbed, timedOut, failure }: Turn): Ruling | null {
  // A failure with a remedy is told once, with that remedy.
  if (absorbed) return { outcome: "cut_short", note: failure?.hint ? "the agent cannot work" : failure?.message };
  if (cutShort) return CUT_SHORT;
  if (timedOut) return { outcome: "timed_out", failure: { reason: `timeout: ${timedOut}`, output: "" } };
  return (
    failure && {
      outcome: "crashed",
      failure: { reason: oneLine(failure.message, 300), output: failure.message.length > 300 ? failure.message : "" },
    }
  );
}
