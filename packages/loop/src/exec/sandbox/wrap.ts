import type { ProcessResult } from "@ralph/core/system/run-process";
import { type Command, launchPlainly } from "../executor.ts";

/**
 * Runs a command behind the user's own prefix. A container does not inherit the environment, so Ralph's own
 * variables go along as words. Keys must not, since any user can read those: the prefix passes them by name.
 */
export function wrapped(
  wrap: string | string[],
  command: Command,
  env: NodeJS.ProcessEnv,
  commonDir: string,
): Promise<ProcessResult> {
  const gitSettings = Object.entries(env).filter(([name]) => /^GIT_CONFIG_(?:COUNT|KEY|VALUE)/.test(name));
  const words = [...gitSettings, ...Object.entries(command.env ?? {})].flatMap(([name, value]) =>
    value === undefined ? [] : `${name}=${value}`,
  );
  const prefix = typeof wrap === "string" ? ["/bin/sh", "-c", `${wrap.trim()} "$@"`, "wrap"] : wrap;
  // `env` would take a program with "=" in its path for one more variable.
  const argv = [...prefix, "env", ...words, "/bin/sh", "-c", 'exec "$@"', "sh", ...command.argv];
  return launchPlainly({ ...command, argv }, { ...env, RALPH_GIT_DIR: commonDir });
}
