import { effectiveSettings } from "@ralph/core/config/effective";
import { RalphError } from "@ralph/core/errors";
import { listSome, oneLine, plainText } from "@ralph/core/system/text";
import { defineCommand } from "../command.ts";
import { formatTable } from "../output/table.ts";
import { projectConfig, withConfigFlags } from "../project/config.ts";
import { wantsJson, withJsonFlags } from "../usage/flags.ts";
import { didYouMean, nearest } from "../usage/nearest.ts";

export const command = defineCommand({
  options: (parser) =>
    withConfigFlags(withJsonFlags(parser)).positional("key", {
      type: "string",
      describe: "Only the keys that hold this text, with what each means",
    }),
  examples: [
    ["$0 config", "Every setting"],
    ["$0 config timeout", "The timeouts, and what each means"],
  ],

  run(args, context) {
    const { output } = context;
    const loaded = projectConfig(context, args);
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

function shown(value: unknown): string {
  if (value === null) return "not set";
  return Array.isArray(value) ? `[${value.map(shown).join(", ")}]` : plainText(JSON.stringify(value));
}
