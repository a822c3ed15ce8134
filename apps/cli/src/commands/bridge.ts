import { serveBridge } from "../bridge/serve.ts";
import { defineCommand } from "../command.ts";
import { withListFlags } from "../project/ledger.ts";

export const command = defineCommand({
  options: (parser) =>
    withListFlags(parser).option("skip-constraint-scan", {
      type: "boolean",
      describe: "Start runs without the constraint scan",
    }),
  examples: [
    ["$0 bridge", "What an editor starts: one JSON object a line, each way"],
    [`echo '{"id":1,"method":"tasks"}' | $0 bridge`, "Ask one question"],
  ],
  run: (args, context) => serveBridge(context, args, process.stdin, process.stdout),
});
