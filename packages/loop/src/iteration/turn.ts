import { join } from "node:path";
import type { AgentEvent } from "@ralph/agents/events";
import { gateCommands } from "@ralph/core/config/gates";
import { passedKeys } from "@ralph/core/state/lane";
import { insideRoot } from "@ralph/core/system/paths";
import type { Reply } from "../agent/agents.ts";
import type { Agent } from "../agent/resolve.ts";
import { type Emit, warn } from "../events.ts";
import { AS_AGENT } from "../git/history.ts";
import { buildPrompt } from "../prompt/build-prompt.ts";
import { feedbackTrouble } from "../prompt/project-context.ts";
import { endsWithPromise } from "../prompt/signals.ts";
import { areLastOpen, excusedAsRed } from "../tasks/entries.ts";
import { remark } from "../tasks/remarks.ts";
import type { Iteration, IterationTools } from "./open.ts";

export type FinishedTurn = Reply & { promised: boolean };

function modelNamedIn(events: readonly AgentEvent[]): string | undefined {
  for (const event of events) if (event.type === "session" && !event.nested) return event.model?.slice(0, 200);
}

/** Gives the agent its prompt, and waits until it has finished. */
export async function takeTurn(
  { place, entry, work, attempt, before, account, context }: Iteration,
  agent: Agent,
  { agents, prompts, steering }: Pick<IterationTools, "agents" | "prompts" | "steering">,
): Promise<FinishedTurn> {
  const { eventsFile } = place.launcher;
  const directions = steering.directions(eventsFile);
  if (directions.problem) warn(place.emit, `${directions.problem} The last good guidance stays in force.`);
  const trouble = feedbackTrouble(place);
  if (trouble) await remark(place, trouble);
  const { ledger, lane, config } = place;
  const file = place.taskFile && join(place.taskFile, entry.task.file ?? "");
  const isLast = areLastOpen(ledger, [work.key, ...passedKeys(lane.record)]);
  const prompt = buildPrompt(prompts, {
    entry,
    ledger,
    listFile: file && (insideRoot(lane.dir, file) ?? file),
    directions,
    work: { ...work, lastChanges: before.changes },
    excusedGates: [...(await place.excusedGates()), ...excusedAsRed(ledger, gateCommands(config), isLast)],
  });
  steering.noteSent(prompt);
  const emit: Emit = (event) => {
    if (attempt.model === undefined && event.type === "agent_output") attempt.model = modelNamedIn(event.events);
    context.emit(event);
  };
  const reply = await agents.call(
    agent,
    { role: "build", prompt, account },
    { ...context, emit, env: { ...context.env, ...AS_AGENT } },
  );
  if (reply.refusedModel)
    await remark(
      place,
      `${agent.name} cannot use the model ${reply.refusedModel}, so the run does without it: ${reply.failure?.message}`,
    );
  attempt.returnCode = reply.code;
  const promise = config.loop.completion_promise;
  const emitted = steering.read(eventsFile).includes(promise);
  return { ...reply, promised: emitted || endsWithPromise(reply.finalText, promise) };
}
