import type { Argv, Options } from "yargs";
import type { AnyCommand } from "../command.ts";
import { GLOBAL_FLAGS } from "./global-flags.ts";

/** A flag or a positional. */
export interface Parameter {
  name: string;
  aliases: string[];
  description: string;
  choices: string[];
  /** The long flags to suggest for it, with their dashes. None for a positional or a hidden flag. */
  spellings: string[];
}

/**
 * What a command takes, for completion and suggestions.
 * yargs has no documented way to read options back, so the command declares them to a stand-in that takes notes.
 */
export function parametersOf(command: AnyCommand | undefined): Parameter[] {
  const parameters: Parameter[] = [];
  function option(key: string | Record<string, Options>, options: Options = {}): void {
    for (const [name, each] of Object.entries(typeof key === "string" ? { [key]: options } : key)) {
      parameters.push(parameterOf(name, each, each.hidden ? [] : spellingsOf(name, each)));
    }
  }
  const notes: Record<string | symbol, (...args: never[]) => unknown> = {
    option,
    options: option,
    positional: (name: string, options: Options) => parameters.push(parameterOf(name, options, [])),
  };
  const standIn: Argv = new Proxy({} as Argv, {
    get:
      (_, method) =>
      (...args: never[]) => {
        notes[method]?.(...args);
        return standIn;
      },
  });
  command?.options(standIn);
  option(GLOBAL_FLAGS);
  return parameters;
}

function parameterOf(
  name: string,
  { alias = [], describe = "", choices = [] }: Options,
  spellings: string[],
): Parameter {
  return { name, aliases: [alias].flat(), description: describe, choices: choices.map(String), spellings };
}

function spellingsOf(name: string, { alias = [], describe }: Options): string[] {
  // A switch that is on by default is described as "With --no-x, …".
  const own = describe?.startsWith(`With --no-${name},`) ? `no-${name}` : name;
  return [own, alias]
    .flat()
    .filter((spelling) => spelling.length > 1)
    .map((spelling) => `--${spelling}`);
}
