import type { ArgumentsCamelCase, Argv } from "yargs";
import type { AnyCommand, CommandEntry } from "../command.ts";
import { COMMANDS } from "../commands/index.ts";
import type { CommandPath } from "./command-tree.ts";
import { createParser } from "./parser.ts";

/** The name of yargs's own errors. */
const PARSER_ERROR = "YError";

/** What yargs made of a command line, as far as it came. */
export interface CommandLine {
  path: CommandPath;
  args: ArgumentsCamelCase;
  /** Absent where the line names nothing that runs. */
  command?: AnyCommand;
  /** yargs's words for what is wrong. */
  mistake?: string;
}

/** Loads the command that `words` name, and no other. It runs nothing. */
export async function parseCommandLine(words: readonly string[]): Promise<CommandLine> {
  const path: CommandEntry[] = [];
  const line: CommandLine = { path, args: { _: [], $0: "" } };
  // Without a width, yargs spends no time on the help that it prepares for every command.
  const parser = createParser().wrap(null);

  async function enter(level: Argv, entry: CommandEntry): Promise<Argv> {
    if ("subcommands" in entry) return register(level, entry.subcommands);
    line.command = (await entry.load()).command;
    return line.command.options(level);
  }

  function register(level: Argv, entries: readonly CommandEntry[]): Argv {
    for (const entry of entries) {
      level.command([entry.usage, ...(entry.aliases ?? [])], false, (inner) => {
        path.push(entry);
        return enter(inner, entry);
      });
      if (entry.isDefault) level.command("$0", false, (inner) => enter(inner, entry));
    }
    return level;
  }

  // yargs gives no arguments back from a line that it refuses, so they are noted on the way.
  const noteArgs = (): void => {
    if (parser.parsed) line.args = parser.parsed.argv as ArgumentsCamelCase;
  };
  parser.middleware(noteArgs, true).fail((message, error) => {
    noteArgs();
    throw message ? Object.assign(new Error(message), { name: PARSER_ERROR }) : error;
  });
  try {
    line.args = await register(parser, COMMANDS).parseAsync(words);
  } catch (error) {
    if (!(error instanceof Error) || error.name !== PARSER_ERROR) throw error;
    line.mistake = error.message;
  }
  // `ralph help loops` and `ralph loops help` mean `ralph loops --help`.
  const asksForHelp = strayWord(line) === "help";
  return asksForHelp ? parseCommandLine(words.with(words.indexOf("help"), "--help")) : line;
}

/** The word that stands where the name of a command should, and is none. */
export function strayWord({ path, args }: CommandLine): string | undefined {
  const last = path.at(-1);
  return last && "load" in last ? undefined : args._[path.length]?.toString();
}
