import type { ArgumentsCamelCase, Argv } from "yargs";
import type { Context } from "./context.ts";

/** "$0" stands for "ralph". */
export type Example = [line: string, meaning: string];

export interface Command<Options> {
  /** Declares positionals and flags. */
  options(parser: Argv): Argv<Options>;
  /** For the help. The first is shown on the page of the command above, too. */
  examples?: Example[];
  /** Gives the exit status; nothing means 0. Errors are thrown, and printed by the entry point. */
  // biome-ignore lint/suspicious/noConfusingVoidType: most commands have no status of their own
  run(args: ArgumentsCamelCase<Options>, context: Context): Promise<number | void> | number | void;
}

// biome-ignore lint/suspicious/noExplicitAny: each command has its own options
export type AnyCommand = Command<any>;

/** Lets `run` infer its arguments from `options`. */
export function defineCommand<Options>(command: Command<Options>): Command<Options> {
  return command;
}

/** A command's place in the help. Its code is loaded only when it runs. */
export type CommandEntry = {
  /** In yargs's notation: "stop [id]". */
  usage: string;
  summary: string;
  aliases?: string[];
  /** It runs when none of its siblings is named. */
  isDefault?: boolean;
  hidden?: boolean;
  /** It may change what waits for a person, or find it changed, so the monitor is told afterwards. */
  restates?: boolean;
} & ({ load(): Promise<{ command: AnyCommand }> } | { subcommands: CommandEntry[] });
