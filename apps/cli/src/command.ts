import type { ArgumentsCamelCase, Argv } from "yargs";
import type { Context } from "./context.ts";

export interface Command<Options> {
  /** Declares positionals, flags and examples. */
  options(parser: Argv): Argv<Options>;
  /** Gives the exit status; nothing means 0. Errors are thrown, and printed by the entry point. */
  // biome-ignore lint/suspicious/noConfusingVoidType: most commands have no status of their own
  run(args: ArgumentsCamelCase<Options>, context: Context): Promise<number | void> | number | void;
}

/** Lets `run` infer its arguments from `options`. */
export function defineCommand<Options>(command: Command<Options>): Command<Options> {
  return command;
}

/** A command's place in the help. Its code is loaded only when it runs. */
export type CommandEntry = {
  /** In yargs's notation: "stop [id]". */
  usage: string;
  summary: string;
  /** "$0" makes it the default among its siblings. */
  aliases?: string[];
  hidden?: boolean;
} & (
  | {
      // biome-ignore lint/suspicious/noExplicitAny: each command has its own options
      load(): Promise<{ command: Command<any> }>;
    }
  | { subcommands: CommandEntry[] }
);

export interface CommandGroup {
  title: string;
  commands: CommandEntry[];
}
