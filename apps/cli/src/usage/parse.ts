import yargs, { type ArgumentsCamelCase, type Argv } from "yargs";
import type { Command, CommandEntry } from "../command.ts";
import { GLOBAL_FLAGS } from "./global-flags.ts";
import type { Route } from "./route.ts";

/** The name of yargs's own errors. */
const PARSER_ERROR = "YError";

type Parsed = { command: Command<object>; args: ArgumentsCamelCase } | { mistake: string };

/** Gives the command that `args` name with its arguments, or yargs's words for what is wrong. */
export async function parseCommandLine(args: string[], { path: [named], children }: Route): Promise<Parsed> {
  let parsed: Parsed = { mistake: "Name a command." };

  function register(parser: Argv, entries: CommandEntry[]): Argv {
    for (const entry of entries) {
      parser.command({
        command: entry.usage,
        aliases: entry.aliases,
        describe: false,
        builder:
          "load" in entry
            ? async (inner) => (await entry.load()).command.options(inner)
            : (inner) => register(inner, entry.subcommands),
        async handler(values) {
          if ("load" in entry) parsed = { command: (await entry.load()).command, args: values };
        },
      });
    }
    return parser;
  }

  const parser = yargs(args)
    .locale("en")
    .parserConfiguration({
      "populate--": true,
      "parse-positional-numbers": false,
      "dot-notation": false,
      "greedy-arrays": false,
    })
    // Ours are answered before this. yargs would also take a last word "help" for the flag, even in a payload.
    .help(false)
    .version(false)
    .options(GLOBAL_FLAGS)
    .strict()
    .exitProcess(false)
    .fail((message, error) => {
      throw message ? Object.assign(new Error(message), { name: PARSER_ERROR }) : error;
    });
  skipHelpCache(parser);
  try {
    await register(parser, named ? [named] : children).parseAsync();
    return parsed;
  } catch (error) {
    if (error instanceof Error && error.name === PARSER_ERROR) return { mistake: error.message };
    throw error;
  }
}

/** yargs lays out its help for every command, in case a handler fails. That takes a third as long as Node's start. */
function skipHelpCache(parser: Argv): void {
  type Internals = { getInternalMethods(): { getUsageInstance(): { cacheHelpMessage(): void } } };
  (parser as unknown as Internals).getInternalMethods().getUsageInstance().cacheHelpMessage = () => {};
}
