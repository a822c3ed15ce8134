import { RalphError } from "@ralph/core/errors";
import { messageOf } from "@ralph/core/system/errno";
import { oneLine } from "@ralph/core/system/text";
import { defineCommand } from "../command.ts";
import { refuseGlobal, withScopeFlags } from "../project/scope.ts";
import { sendEvent } from "../project/send-event.ts";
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
    const text = freeText(args.payload, args);
    const payload = text && args.json ? parsePayload(text) : text || null;
    const { loopIds, fromAgent } = await sendEvent(context, args, { topic, payload, ts: checkedTime(args.ts) });
    const readers = fromAgent || loopIds.length === 0 ? "" : ` (to ${loopIds.join(", ")})`;
    context.output.line(oneLine(`Event emitted: ${topic}${readers}`, 999));
  },
});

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
