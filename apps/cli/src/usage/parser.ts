import yargs, { type Argv } from "yargs";
import { GLOBAL_FLAGS } from "./global-flags.ts";

/** A yargs that knows the flags of every command, and neither prints nor exits. */
export function createParser(): Argv {
  return (
    yargs()
      .locale("en")
      .parserConfiguration({
        "populate--": true,
        "parse-positional-numbers": false,
        "dot-notation": false,
        "greedy-arrays": false,
      })
      // These two are plain flags here. yargs would also take a last word "help" for the flag, even in a payload.
      .help(false)
      .version(false)
      .options(GLOBAL_FLAGS)
      .strict()
      .exitProcess(false)
  );
}
