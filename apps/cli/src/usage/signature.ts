import type { Argv, Options } from "yargs";
import type { CommandEntry } from "../command.ts";
import { GLOBAL_FLAGS } from "./global-flags.ts";

export interface Parameter {
  name: string;
  description: string;
  choices: string[];
}

export interface Flag extends Parameter {
  /** As typed, with their dashes: the short ones, then the name, then other names for it. */
  spellings: string[];
  takesValue: boolean;
  hidden: boolean;
  default: unknown;
}

/** What a command takes, for the help, completion and suggestions. */
export interface Signature {
  positionals: Parameter[];
  /** Its own, then those of every command. */
  flags: Flag[];
  examples: [command: string, meaning: string][];
}

const BUILT_IN_FLAGS: Record<string, Options> = {
  ...GLOBAL_FLAGS,
  help: { alias: "h", type: "boolean", describe: "Show this help" },
  version: { type: "boolean", describe: "Show Ralph's version" },
};

export const isGlobalFlag = ({ name }: Flag): boolean => name in BUILT_IN_FLAGS;

/** yargs keeps what it is told to itself, so the command declares its options to a stand-in that takes notes. */
export async function signatureOf(entry: CommandEntry | undefined): Promise<Signature> {
  const flags = new Map<string, Options>();
  const positionals = new Map<string, Options>();
  const examples: Signature["examples"] = [];
  function option(key: string | Record<string, Options>, options: Options = {}): void {
    for (const [name, each] of typeof key === "string" ? [[key, options] as const] : Object.entries(key)) {
      flags.set(name, { ...flags.get(name), ...each });
    }
  }
  const notes: Record<string | symbol, (...args: never[]) => unknown> = {
    option,
    options: option,
    positional: (name: string, options: Options) => positionals.set(name, options),
    example: (command: string, meaning: string) => examples.push([command.replaceAll("$0", "ralph"), meaning]),
  };
  const standIn: Argv = new Proxy({} as Argv, {
    get:
      (_, method) =>
      (...args: never[]) => {
        notes[method]?.(...args);
        return standIn;
      },
  });
  if (entry && "load" in entry) (await entry.load()).command.options(standIn);

  const names = entry?.usage.match(/(?<=[<[])[\w-]+/g) ?? [];
  return {
    positionals: names.map((name) => parameterOf(name, positionals.get(name) ?? {})),
    flags: [...flags, ...Object.entries(BUILT_IN_FLAGS)].map(([name, options]) => flagOf(name, options)),
    examples,
  };
}

function parameterOf(name: string, { describe = "", choices = [] }: Options): Parameter {
  return { name, description: describe, choices: choices.map(String) };
}

function flagOf(name: string, options: Options): Flag {
  const aliases = [options.alias ?? []].flat();
  const parameter = parameterOf(name, options);
  // A switch that is on by default is described as "With --no-x, …", and shown under that name.
  const negated = new RegExp(`^With --no-${name}, (.)`).exec(parameter.description);
  if (negated) parameter.description = negated[1]?.toUpperCase() + parameter.description.slice(negated[0].length);
  return {
    ...parameter,
    spellings: [
      ...aliases.filter((alias) => alias.length === 1).map((alias) => `-${alias}`),
      negated ? `--no-${name}` : `--${name}`,
      ...aliases.filter((alias) => alias.length > 1).map((alias) => `--${alias}`),
    ],
    takesValue: options.type !== "boolean" && options.type !== "count",
    hidden: options.hidden === true,
    default: options.default,
  };
}

/** The flag that a word such as `--max-cost=5`, `--no-tui` or `--maxCost` sets. */
export function findFlag(flags: readonly Flag[], word: string): Flag | undefined {
  const plain = (spelling: string): string =>
    spelling
      .replace(/=.*/s, "")
      .replace(/^--no-/, "--")
      .replace(/(?<=[a-z])[A-Z]/g, (capital) => `-${capital.toLowerCase()}`);
  return flags.find(({ spellings }) => spellings.some((spelling) => plain(spelling) === plain(word)));
}

/** The words that are neither flags nor their values. */
export function positionalsIn(flags: readonly Flag[], words: readonly string[]): string[] {
  return words.filter((word, index) => !word.startsWith("-") && !awaitsValue(flags, words[index - 1]));
}

/** The flag whose value the word after `word` is. */
export function awaitsValue(flags: readonly Flag[], word = ""): Flag | undefined {
  const flag = word.includes("=") ? undefined : findFlag(flags, word);
  return flag?.takesValue ? flag : undefined;
}
