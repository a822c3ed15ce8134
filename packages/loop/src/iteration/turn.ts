import { isAbsolute } from "node:path";
import type { Reply } from "../agent/agents.ts";
import type { Agent } from "../agent/resolve.ts";
import { warn } from "../events.ts";
import { buildPrompt } from "../prompt/build-prompt.ts";
import { endsWithPromise } from "../prompt/signals.ts";
import type { Iteration, IterationTools } from "./open.ts";

export type FinishedTurn = Reply & { promised: boolean };

/** Gives the agent its prompt, and waits until it has finished. */
export async function takeTurn(
  { place, entry, attempt, before, account, context }: Iteration,
  agent: Agent,
  { agents, prompts, steering }: Pick<IterationTools, "agents" | "prompts" | "steering">,
): Promise<FinishedTurn> {
  const { eventsFile } = place.launcher;
  const directions = steering.directions(eventsFile);
  if (directions.problem) warn(place.emit, `${directions.problem} The last good guidance stays in force.`);
  const { list } = place.ledger.read();
  const prompt = buildPrompt(prompts, {
    task: entry.task,
    list: list && { format: list.format, file: (isAbsolute(list.file) && place.taskFile) || list.file },
    directions,
    failure: entry.record.failure,
    isRepair: entry.record.broke !== undefined,
    changes: before.changes,
  });

  const reply = await agents.call(agent, { role: "build", prompt, account }, context);
  attempt.returnCode = reply.code;
  const promise = place.config.loop.completion_promise;
  const emitted = steering.read(eventsFile).includes(promise);
  return { ...reply, promised: emitted || endsWithPromise(reply.finalText, promise) };
}
