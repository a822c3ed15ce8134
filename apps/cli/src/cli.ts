import { RalphError } from "@ralph/core/errors";
import { hasCode, messageOf } from "@ralph/core/system/errno";
import yargs, { type Argv } from "yargs";
import type { CommandEntry } from "./command.ts";
import { COMMAND_GROUPS } from "./commands/index.ts";
import { createContext } from "./context.ts";
import { type ColorMode, createOutput, type Output } from "./output/output.ts";
import { VERSION } from "./version.ts";

/** Parses `args`, runs the command, and gives the exit status. This is the only place that prints errors. */
export async function runCli(args: string[]): Promise<number> {
  let colorMode: ColorMode = "auto";
  let verbose = false;
  let exitCode = 0;
  let outputLost = false;
  const output = createOutput(() => colorMode);
  // A reader that has seen enough, or a closed terminal, is no fault of ours.
  for (const stream of [process.stdout, process.stderr]) {
    stream.on("error", (error) => {
      // A log on a full disk must not end a loop before it has tidied up.
      if (hasCode(error, "ENOSPC", "EDQUOT")) outputLost = true;
      else if (!hasCode(error, "EPIPE", "EIO")) throw error;
    });
  }

  function register(parser: Argv, entries: CommandEntry[]): Argv {
    for (const entry of entries) {
      parser.command({
        command: entry.usage,
        aliases: entry.aliases,
        describe: entry.hidden ? false : entry.summary,
        builder:
          "load" in entry
            ? async (inner) => (await entry.load()).command.options(inner)
            : (inner) => register(inner, entry.subcommands),
        async handler(parsed) {
          if (!("load" in entry)) throw usageError(`"${entry.usage}" needs a subcommand.`);
          colorMode = (parsed.color ?? "auto") as ColorMode;
          verbose = parsed.verbose === true;
          exitCode = (await (await entry.load()).command.run(parsed, createContext(output))) ?? 0;
        },
      });
    }
    return parser;
  }

  const parser = yargs(args.length > 0 ? args : ["--help"])
    .scriptName("ralph")
    .locale("en")
    .parserConfiguration({
      "populate--": true,
      "parse-positional-numbers": false,
      "dot-notation": false,
      "greedy-arrays": false,
    })
    .option("verbose", { alias: "v", type: "boolean", describe: "Show more, and stack traces on errors" })
    .option("color", { choices: ["auto", "always", "never"], describe: "When to use colour" })
    .version(VERSION)
    .alias("help", "h")
    .strict()
    .recommendCommands()
    .demandCommand(1, "Name a command.")
    .exitProcess(false)
    .fail((message, error) => {
      throw message ? usageError(message) : error;
    });
  try {
    await register(
      parser,
      COMMAND_GROUPS.flatMap((group) => group.commands),
    ).parseAsync();
    return exitCode || Number(outputLost);
  } catch (error) {
    report(error, output, verbose);
    return 1;
  }
}

function usageError(message: string): RalphError {
  return new RalphError(message, { hint: "Add --help to see the commands and options." });
}

function report(error: unknown, output: Output, verbose: boolean): void {
  if (error instanceof RalphError) output.error(error.message, error.hint);
  else if (hasCode(error, "ENOSPC", "EDQUOT")) output.error(messageOf(error), "Free some disk space, then try again.");
  else output.error(messageOf(error), verbose ? undefined : "Add --verbose to see where it happened.");
  if (verbose && error instanceof Error) process.stderr.write(`${error.stack}\n`);
}
