import { resolve } from "node:path";
import { type ConfigOverrides, type LoadedConfig, loadConfig } from "@ralph/core/config/load";
import type { HeldSettings } from "@ralph/core/state/held-settings";
import type { Argv } from "yargs";
import type { Context } from "../context.ts";
import { textFlag } from "../usage/flags.ts";

export interface ConfigArgs {
  config?: string;
  mode?: string;
}

export function withConfigFlags<T>(parser: Argv<T>): Argv<T & ConfigArgs> {
  return parser
    .option("config", { ...textFlag("A config file that beats the project's"), alias: "c" })
    .option("mode", textFlag("The [loop.modes.*] table to apply"));
}

/** The config of the project around the current folder. Its warnings are the caller's to show. */
export function projectConfig(
  { cwd, env, workspace }: Context,
  args: ConfigArgs,
  overrides?: ConfigOverrides,
  held?: HeldSettings,
): LoadedConfig {
  const file = args.config === undefined ? undefined : resolve(cwd, args.config);
  return loadConfig(workspace().root, { file, mode: args.mode, env, overrides, held });
}
