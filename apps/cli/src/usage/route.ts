import type { CommandEntry } from "../command.ts";
import { COMMAND_GROUPS } from "../commands/index.ts";

/** Where a command line leads in the tree of commands. */
export interface Route {
  /** From the top-level command down to the last one named. */
  path: CommandEntry[];
  /** The commands below it; none below a command that runs. */
  children: CommandEntry[];
  /** What runs if no further name follows. */
  target: Runnable | undefined;
  /** All that was typed. */
  words: readonly string[];
  /** The words after the last name. */
  rest: string[];
}

type Runnable = Extract<CommandEntry, { load: unknown }>;

export const nameOf = ({ usage }: CommandEntry): string => usage.replace(/ .*/, "");

export const namesOf = (entry: CommandEntry): string[] =>
  [nameOf(entry), ...(entry.aliases ?? [])].filter((name) => name !== "$0");

export const commandLineOf = (path: readonly CommandEntry[]): string => ["ralph", ...path.map(nameOf)].join(" ");

/** What follows `--` is not ours to read. */
export const ownWords = (args: readonly string[]): string[] =>
  args.slice(0, args.includes("--") ? args.indexOf("--") : undefined);

/** Follows the names in `words`, without loading any command. */
export function findRoute(words: readonly string[]): Route {
  const path: CommandEntry[] = [];
  let children = COMMAND_GROUPS.flatMap((group) => group.commands);
  let start = 0;
  for (const [index, word] of words.entries()) {
    const entry = children.find((child) => namesOf(child).includes(word));
    if (entry) {
      path.push(entry);
      children = "subcommands" in entry ? entry.subcommands : [];
      start = index + 1;
    } else if (!word.startsWith("-") && !words[index - 1]?.startsWith("-")) break;
  }
  const target = children.length > 0 ? children.find(({ aliases }) => aliases?.includes("$0")) : path.at(-1);
  return { path, children, target: target && "load" in target ? target : undefined, words, rest: words.slice(start) };
}
