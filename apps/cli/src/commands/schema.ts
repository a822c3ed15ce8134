import { readFileSync } from "node:fs";
import { resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { defineCommand } from "../command.ts";
import { wantsJson, withJsonFlags } from "../usage/flags.ts";

/** `directive` starts the first line by which editors learn a file's schema. */
const SCHEMAS = [
  { file: "ralph.toml", name: "ralph", directive: "#:schema " },
  { file: "ralph-monitor.yaml", name: "ralph-monitor", directive: "# yaml-language-server: $schema=" },
];

export const command = defineCommand({
  options: (parser) =>
    withJsonFlags(parser).positional("file", {
      choices: SCHEMAS.map(({ file }) => file),
      describe: "Print this file's JSON Schema",
    }),
  examples: [
    ["$0 schema", "The lines that make an editor complete each file"],
    ["$0 schema ralph.toml > .ralph/ralph.schema.json", "A copy to commit"],
  ],

  run(args, { output, ralphArgv: [, script] }) {
    const schemas = SCHEMAS.map(({ file, name, directive }) => {
      const path = resolve(script, "../../../../schemas", `${name}.schema.json`);
      return { file, path, line: directive + pathToFileURL(path).href };
    });
    const asked = schemas.find(({ file }) => file === args.file);
    if (asked) output.json(JSON.parse(readFileSync(asked.path, "utf8")));
    else if (wantsJson(args)) output.json(schemas);
    else output.line(schemas.map(({ file, line }) => `As the first line of ${file}:\n${line}`).join("\n\n"));
  },
});
