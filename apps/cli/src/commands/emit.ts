import { basename } from "node:path";
import { type Problem, RalphError } from "@ralph/core/errors";
import { checkedEventsFile, loopIdInName } from "@ralph/core/events/files";
import { appendEvent, GUIDANCE_TOPIC } from "@ralph/core/events/log";
import { type Destination, routeEvent, routeToLoop } from "@ralph/core/events/route";
import { messageOf } from "@ralph/core/system/errno";
import { DEEPEST_NESTING, nestsTooDeep } from "@ralph/core/system/fields";
import { oneLine } from "@ralph/core/system/text";
import { defineCommand } from "../command.ts";
import type { Context } from "../context.ts";
import { agentWorkspace, refuseGlobal, type ScopeArgs, warnOf, withScopeFlags } from "../project/scope.ts";
import { textFlag } from "../usage/flags.ts";
import { freeText } from "../usage/free-text.ts";

export const command = defineCommand({
  options: (parser) =>
    withScopeFlags(parser)
      .positional("topic", { type: "string", demandOption: true, describe: "Such as build.done or human.guidance" })
      .positional("payload", { type: "string", describe: "Text; put it after -- if it starts with a dash" })
      .option("json", { alias: "j", type: "boolean", describe: "The payload is JSON" })
      .option("loop", textFlag("The running loop to send it to"))
      .option("ts", textFlag("The event's time, in RFC 3339 (default: now)")),
  examples: [
    ['$0 emit human.guidance "Fix auth first" --project api', "Steer the loop in another project"],
    [`$0 emit review.done '{"issues":0}' --json`, "Record an event with data"],
  ],

  async run(args, context) {
    refuseGlobal(args, "one event sent to every project is almost always a mistake");
    const { topic } = args;
    const payload = checkedPayload(topic, freeText(args.payload, args), args.json);
    const ts = checkedTime(args.ts);
    const problems: Problem[] = [];
    const { destinations, fromAgent } = await findDestinations(args, context, problems);
    warnOf(context, problems);
    const iteration = fromAgent ? context.env.RALPH_ITERATION?.match(/^\d{1,9}$/)?.map(Number)[0] : undefined;
    for (const { file, loopId } of destinations) {
      appendEvent(file, { ts, topic, payload, loopId: loopId ?? undefined, iteration });
    }

    const readers = fromAgent ? [] : destinations.flatMap(({ loopId }) => loopId ?? []);
    context.output.line(
      oneLine(`Event emitted: ${topic}${readers.length > 0 ? ` (to ${readers.join(", ")})` : ""}`, 999),
    );
    if (topic === GUIDANCE_TOPIC && !fromAgent && readers.length === 0) {
      context.output.warn(
        "No loop is running there, so no agent will see this. For the next run, use .ralph/FEEDBACK.md.",
      );
    }
  },
});

function checkedPayload(topic: string, text: string | undefined, isJson: boolean | undefined): unknown {
  if (!/^[^\s\p{Cc}]{1,200}$/u.test(topic)) {
    throw new RalphError(`"${oneLine(topic, 60)}" is not a topic: a topic is one word of at most 200 characters.`, {
      hint: `The text comes second: ralph emit ${GUIDANCE_TOPIC} "Fix auth first"`,
    });
  }
  if (topic === GUIDANCE_TOPIC && !text?.trim()) {
    throw new RalphError("The guidance is empty.", { hint: `Give its text: ralph emit ${topic} "Fix auth first"` });
  }
  if (!text || !isJson) return text || null;
  const payload = parsePayload(text);
  if (!nestsTooDeep(payload)) return payload;
  throw new RalphError(`The payload is nested more than ${DEEPEST_NESTING} deep.`, {
    hint: "Flatten it, or leave out --json to send it as text.",
  });
}

function parsePayload(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch (cause) {
    throw new RalphError(`The payload is not valid JSON: ${messageOf(cause)}`, {
      hint: "Fix it, or leave out --json to send it as text.",
      cause,
    });
  }
}

function checkedTime(ts: string | undefined): string | undefined {
  if (ts === undefined || (/^\d{4}-\d\d-\d\dT/.test(ts) && !Number.isNaN(Date.parse(ts)))) return ts;
  throw new RalphError(`--ts needs a time in RFC 3339, not "${ts}".`, { hint: "For example: 2026-03-01T10:00:00Z" });
}

async function findDestinations(
  args: ScopeArgs & { topic: string; loop: string | undefined },
  context: Context,
  problems: Problem[],
): Promise<{ destinations: Destination[]; fromAgent: boolean }> {
  if (args.loop !== undefined) {
    const { findLoop, notRunning } = await import("../project/loop-target.ts");
    const loop = await findLoop({ ...args, id: args.loop }, context);
    const destination = routeToLoop(loop.project, loop.id, problems);
    if (!destination) throw notRunning(loop);
    return { destinations: [destination], fromAgent: false };
  }
  const workspace = await agentWorkspace(args, context);
  const { RALPH_EVENTS_FILE: named, RALPH_LOOP_ID: loopId } = args.project === undefined ? context.env : ({} as never);
  const file = named && checkedEventsFile(workspace.projectRoot, workspace.root, named);
  if (named && !file) {
    context.output.warn(`Ignored RALPH_EVENTS_FILE: ${named} is not an events file of ${workspace.projectRoot}.`);
  }
  const own = file
    ? { file, loopId: loopId?.match(/^\P{Cc}{1,200}$/u)?.[0] ?? loopIdInName(basename(file)) }
    : loopId && routeToLoop(workspace.projectRoot, loopId, problems);
  if (own) return { destinations: [own], fromAgent: true };
  return { destinations: routeEvent(workspace, args.topic, problems), fromAgent: false };
}
