import { effectiveSettings } from "@ralph/core/config/effective";
import { RalphError } from "@ralph/core/errors";
import { heldFiles } from "@ralph/core/state/held-settings";
import { listSome, oneLine, plainText } from "@ralph/core/system/text";
import { acceptHeldEdits, listHeldEdits } from "@ralph/loop";
import { defineCommand } from "../command.ts";
import type { Context } from "../context.ts";
import { formatTable } from "../output/table.ts";
import { projectConfig, withConfigFlags } from "../project/config.ts";
import { refuseAgents } from "../project/people-only.ts";
import { wantsJson, withJsonFlags } from "../usage/flags.ts";
import { didYouMean, nearest } from "../usage/nearest.ts";
import { heldNotice } from "../views/held-settings.ts";

export const command = defineCommand({
  options: (parser) =>
    withConfigFlags(withJsonFlags(parser))
      .positional("key", {
        type: "string",
        describe: "Only the keys that hold this text, with what each means",
      })
      .option("held", { type: "boolean", describe: "Show the edits that were made during a run, which runs pass over" })
      .option("accept", { type: "boolean", describe: "Let later runs use those edits" }),
  examples: [
    ["$0 config", "Every setting"],
    ["$0 config timeout", "The timeouts, and what each means"],
    ["$0 config --accept", "Use an edit that was made to the config during a run"],
  ],

  async run(args, context) {
    const { output } = context;
    if (args.held || args.accept) return showHeld(context, { accept: args.accept === true, json: wantsJson(args) });
    const loaded = projectConfig(context, args);
    if (loaded.missingFolder) throw loaded.missingFolder;
    const all = effectiveSettings(loaded);
    const settings = all.filter(({ key }) => key.toLowerCase().includes(args.key?.toLowerCase() ?? ""));
    if (settings.length === 0) {
      const sections = [...new Set(all.map(({ key }) => key.split(".")[0] ?? ""))];
      const known = all.flatMap(({ key }) =>
        [key, key.replace(/.*\./, "")].map((name): [string, string] => [name.replaceAll("_", "-"), key]),
      );
      throw new RalphError(`No setting has "${args.key}" in its name.`, {
        hint: didYouMean(nearest(args.key ?? "", known)) ?? `The sections are ${listSome(sections, 20)}.`,
      });
    }
    for (const warning of loaded.warnings) output.warn(warning);
    const held = heldFiles(context.workspace());
    if (held.length > 0) output.warn(heldNotice(held));
    if (wantsJson(args)) return output.json({ files: loaded.files, settings, unused: loaded.unused });

    const rows = settings.map(({ key, value, source }) => [oneLine(key), oneLine(source), shown(value)]);
    // The value comes last, so that a long one pushes nothing aside.
    const [header = "", ...lines] = formatTable([["KEY", "FROM", "VALUE"], ...rows], {
      columns: null,
      paint: (text, row) => (settings[row - 1]?.source === "default" ? output.style("dim", text) : text),
    });
    output.line(output.style("bold", header));
    for (const [index, line] of lines.entries()) {
      output.line(line);
      if (args.key) output.line(output.style("dim", `  ${settings[index]?.description}`));
    }
    if (args.key || loaded.unused.length === 0) return;
    output.line(`\n${output.style("bold", "No effect")}`);
    for (const { file: name, key } of loaded.unused) output.line(plainText(`  ${name}: ${key}`));
  },
});

async function showHeld(context: Context, { accept, json }: { accept: boolean; json: boolean }): Promise<void> {
  const { output, workspace } = context;
  if (accept) refuseAgents(context, "config --accept");
  const edits = await (accept ? acceptHeldEdits(workspace()) : listHeldEdits(workspace()));
  if (json) return output.json({ edits, accepted: accept });
  for (const { diff } of edits) output.line(plainText(diff));
  if (edits.length === 0) output.line("No edit is held.");
  else if (accept) output.line(`Accepted. The next run uses ${listSome(edits.map(({ file }) => file))} as it is now.`);
  else output.line("Take the edit out, or use it with: ralph config --accept");
}

function shown(value: unknown): string {
  if (value === null) return "not set";
  return Array.isArray(value) ? `[${value.map(shown).join(", ")}]` : plainText(JSON.stringify(value));
}
