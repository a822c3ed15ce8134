import { existsSync } from "node:fs";
import { resolve } from "node:path";
import { isAssignment } from "@ralph/core/config/assignments";
import { type ConfigOverrides, type LoadedConfig, loadConfig } from "@ralph/core/config/load";
import type { HeldSettings } from "@ralph/core/state/held-settings";
import type { Argv } from "yargs";
import type { Context } from "../context.ts";
import { repeatableFlag, textFlag } from "../usage/flags.ts";

export interface ConfigArgs {
  config?: string[];
  mode?: string;
}

export function withConfigFlags<T>(parser: Argv<T>): Argv<T & ConfigArgs> {
  return parser
    .option("config", { ...repeatableFlag("A config file, or key=value, that beats the project's"), alias: "c" })
    .option("mode", textFlag("The [loop.modes.*] table to apply"));
}

/** The config of the project around the current folder. Its warnings are the caller's to show. */
export function projectConfig(
  { cwd, env, workspace }: Context,
  args: ConfigArgs,
  overrides?: ConfigOverrides,
  held?: HeldSettings,
): LoadedConfig {
  const words = args.config ?? [];
  const assignments = words.filter((word) => isAssignment(word) && !existsSync(resolve(cwd, word)));
  const named = words.findLast((word) => !assignments.includes(word));
  const file = named === undefined ? undefined : resolve(cwd, named);
  return loadConfig(workspace().root, { file, assignments, mode: args.mode, env, overrides, held });
}
