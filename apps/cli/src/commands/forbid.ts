import { resolve } from "node:path";
import { RalphError } from "@ralph/core/errors";
import { oneLine } from "@ralph/core/system/text";
import { resolveWorkspace } from "@ralph/core/workspace";
import { defineCommand } from "../command.ts";
import type { Context } from "../context.ts";
import {
  chosenRoot,
  type GuidanceArgs,
  guidanceExamples,
  requestOf,
  runGuidanceCommand,
  withGuidanceFlags,
} from "../guidance/guidance-list.ts";
import { repeatableFlag, wantsJson } from "../usage/flags.ts";
import { heldNotice } from "../views/held-settings.ts";

export const command = defineCommand({
  options: (parser) =>
    withGuidanceFlags(parser).option("path", repeatableFlag("Deny changes to the files that match this glob")),
  examples: [
    ...guidanceExamples("forbidden", "Changing the public API"),
    [`$0 forbid --path "migrations/**"`, "Have Ralph check that these files stay as they are"],
  ],

  async run(args, context) {
    const root = await chosenRoot(args, context);
    await (args.path
      ? denyPaths(args.path, root, args, context)
      : runGuidanceCommand("forbidden", root, args, context));
  },
});

/** Unlike guidance, a deny rule is checked against what the agent changed. The text is its reason. */
async function denyPaths(globs: string[], root: string, args: GuidanceArgs, { env, output }: Context): Promise<void> {
  const { action, text } = requestOf(args);
  if (action === "list" || action === "remove") {
    throw new RalphError("--path only adds rules.", { hint: "To see or remove them, open .ralph/permissions.json." });
  }
  const { loadConfig } = await import("@ralph/core/config/load");
  const { addDenyRule } = await import("@ralph/core/permissions/add-rule");
  const { heldSettings } = await import("@ralph/core/state/held-settings");
  const { config } = loadConfig(root, { env });
  const rules = [];
  for (const pattern of globs)
    rules.push({ pattern, ...(await addDenyRule(root, config, pattern, text || undefined)) });
  const [first] = rules;
  if (first?.enabled === false) {
    output.warn(`The rules in ${first.file} are off. Set "enabled" to true there.`);
  } else if (first?.mode === "warn") {
    output.warn(`The rules in ${first.file} only warn. Set "enforcement_mode" to "block" there.`);
  }
  const rulesFile = config.authorization.permissions_file;
  const isHeld = heldSettings(resolveWorkspace(root)).has(resolve(root, rulesFile));
  if (isHeld) output.warn(heldNotice([rulesFile]));
  if (wantsJson(args)) return output.json(rules);
  for (const { pattern, file, added } of rules) {
    output.line(`${added ? "Denied" : "Already denied"} in ${oneLine(file)}: ${oneLine(pattern)}`);
  }
  if (!isHeld && rules.some(({ added }) => added)) output.line("Path rules apply from the next `ralph run` on.");
}
