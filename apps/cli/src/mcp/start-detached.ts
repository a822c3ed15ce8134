import { spawn } from "node:child_process";
import { once } from "node:events";
import { text } from "node:stream/consumers";
import { RalphError } from "@ralph/core/errors";
import { type Fields, isFields, parseJson, textOf } from "@ralph/core/system/fields";
import type { Context } from "../context.ts";

type Flags = Record<string, string | number | boolean | undefined>;

/**
 * Runs `ralph run --detach`, with each key as a flag. That command exits and leaves the loop without a parent,
 * so a client that ends the server's whole process tree does not reach the loop.
 */
export async function startDetached({ ralphArgv, cwd, env, output }: Context, flags: Flags): Promise<Fields> {
  const [node, script] = ralphArgv;
  const words = [script, "run", "--detach", "--json", ...Object.entries(flags).flatMap(wordFor)];
  const child = spawn(node, words, { cwd, env, detached: true, stdio: ["ignore", "pipe", "pipe"] });
  const [stdout, stderr] = await Promise.all([text(child.stdout), text(child.stderr), once(child, "close")]);
  const started = parseJson(stdout);
  // Of a loop that has ended already, the command shows the log, which ends in the run's summary.
  const parts = stderr.split(/^(?=\{$)/m);
  const summary = parseJson(parts.at(-1) ?? "");
  const said = parts.slice(0, isFields(summary) ? -1 : undefined).join("");
  if (!isFields(started) || (started.exit_code !== null && !isFields(summary))) {
    throw new Error(said.trim() || `ralph run ended with ${child.signalCode ?? `status ${child.exitCode}`}.`);
  }
  for (const warning of said.split(/^warning: /m)) if (warning.trim()) output.warn(warning.trim());
  if (!isFields(summary)) return { ...started, running: true };
  const { reason, message, hint, progress } = summary;
  if (reason === "error") throw new RalphError(String(message), { hint: textOf(hint) ?? "" });
  return { ...started, running: false, reason, message, hint, progress };
}

/** One word, so that a value which starts with a dash is not taken for a flag. */
function wordFor([key, value]: [string, Flags[string]]): string[] {
  const name = `--${key.replaceAll("_", "-")}`;
  if (value === undefined || value === false) return [];
  return [value === true ? name : `${name}=${value}`];
}
