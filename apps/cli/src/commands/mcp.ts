import { defineCommand } from "../command.ts";

export const command = defineCommand({
  options: (parser) => parser,
  examples: [["claude mcp add ralph -- $0 mcp", "Let Claude Code use it"]],
  // The help and completion load this file too, and need no SDK.
  run: async (_, context) => (await import("../mcp/serve.ts")).serveMcp(context),
});
