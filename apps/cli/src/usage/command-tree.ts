import type { AnyCommand, CommandEntry } from "../command.ts";
import { COMMANDS } from "../commands/index.ts";

/** The commands that were named, from the top down. Empty for `ralph` alone. */
export type CommandPath = readonly CommandEntry[];

export const nameOf = ({ usage }: CommandEntry): string => usage.replace(/ .*/, "");

export const namesOf = (entry: CommandEntry): string[] => [nameOf(entry), ...(entry.aliases ?? [])];

export const commandLineOf = (path: CommandPath): string => ["ralph", ...path.map(nameOf)].join(" ");

/** The commands that users are shown below `path`; none below a command that runs. */
export function commandsBelow(path: CommandPath): CommandEntry[] {
  const entry = path.at(-1) ?? { subcommands: COMMANDS };
  return "subcommands" in entry ? entry.subcommands.filter(({ hidden }) => !hidden) : [];
}

/** What runs if no further name follows. */
export async function loadCommand(path: CommandPath): Promise<AnyCommand | undefined> {
  const entry = commandsBelow(path).find(({ isDefault }) => isDefault) ?? path.at(-1);
  return entry && "load" in entry ? (await entry.load()).command : undefined;
}
