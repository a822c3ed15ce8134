import { basename } from "node:path";
import { type Problem, RalphError } from "../errors.ts";
import { checkedEventsFile, loopIdInName } from "../events/files.ts";
import { appendEvent, GUIDANCE_TOPIC } from "../events/log.ts";
import { type Destination, routeEvent, routeToLoop } from "../events/route.ts";
import { DEEPEST_NESTING, nestsTooDeep } from "../system/fields.ts";
import { oneLine } from "../system/text.ts";
import type { Workspace } from "../workspace.ts";

interface Sender {
  workspace: Pick<Workspace, "root" | "projectRoot">;
  /** Where it is an agent's, the event goes to that agent's loop. */
  env: NodeJS.ProcessEnv;
}

export interface Emission {
  topic: string;
  payload?: unknown;
  ts?: string;
  /** The whole id of the one running loop to send it to. */
  loopId?: string;
}

export interface Emitted {
  /** The running loops that read it. */
  loopIds: string[];
  fromAgent: boolean;
  warnings: string[];
}

export function emit(sender: Sender, event: Emission): Emitted {
  requireSendable(event);
  const { ts, topic, payload } = event;
  const problems: Problem[] = [];
  const own = event.loopId === undefined ? agentsOwnLoop(sender, problems) : null;
  const destinations = own ? [own] : destinationsOf(sender, event, problems);
  const iteration = own ? sender.env.RALPH_ITERATION?.match(/^\d{1,9}$/)?.map(Number)[0] : undefined;
  for (const { file, loopId } of destinations) {
    appendEvent(file, { ts, topic, payload, loopId: loopId ?? undefined, iteration });
  }

  const loopIds = destinations.flatMap(({ loopId }) => loopId ?? []);
  const warnings = [...new Set(problems.map(({ message }) => message))];
  if (topic === GUIDANCE_TOPIC && !own && loopIds.length === 0) {
    warnings.push("No loop is running there, so no agent will see this. For the next run, use .ralph/FEEDBACK.md.");
  }
  return { loopIds, fromAgent: own !== null, warnings };
}

function requireSendable({ topic, payload }: Emission): void {
  if (!/^[^\s\p{Cc}]{1,200}$/u.test(topic)) {
    throw new RalphError(`"${oneLine(topic, 60)}" is not a topic: a topic is one word of at most 200 characters.`, {
      hint: `The text comes second: ralph emit ${GUIDANCE_TOPIC} "Fix auth first"`,
    });
  }
  if (nestsTooDeep(payload)) {
    throw new RalphError(`The payload is nested more than ${DEEPEST_NESTING} deep.`, {
      hint: "Flatten it, or send it as text.",
    });
  }
  if (topic === GUIDANCE_TOPIC && (typeof payload === "string" ? payload.trim() === "" : payload == null)) {
    throw new RalphError("The guidance is empty.", { hint: `Give its text: ralph emit ${topic} "Fix auth first"` });
  }
}

function agentsOwnLoop({ workspace: { root, projectRoot }, env }: Sender, problems: Problem[]): Destination | null {
  const { RALPH_EVENTS_FILE: named, RALPH_LOOP_ID: loopId } = env;
  const file = named && checkedEventsFile(projectRoot, root, named);
  if (file) return { file, loopId: loopId?.match(/^\P{Cc}{1,200}$/u)?.[0] ?? loopIdInName(basename(file)) };
  if (named) {
    const message = `Ignored RALPH_EVENTS_FILE: ${named} is not an events file of ${projectRoot}.`;
    problems.push({ path: named, message });
  }
  return loopId ? routeToLoop(projectRoot, loopId, problems) : null;
}

function destinationsOf({ workspace }: Sender, { topic, loopId }: Emission, problems: Problem[]): Destination[] {
  if (loopId === undefined) return routeEvent(workspace, topic, problems);
  const destination = routeToLoop(workspace.projectRoot, loopId, problems);
  if (destination) return [destination];
  throw new RalphError(`No loop ${oneLine(loopId)} is running in ${workspace.projectRoot}.`, {
    hint: "`ralph loops` lists the ids.",
  });
}
