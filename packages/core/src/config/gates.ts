import { posix } from "node:path";
import { shellQuote } from "../system/text.ts";
import type { Config } from "./schema.ts";

export interface Gate {
  /** As it is run from the root. No two gates share it, so it is also the gate's name in state, logs and events. */
  command: string;
  /** From the root; "." for the root itself. */
  cwd: string;
  /** Globs of the files whose change calls for it. None means every change. */
  paths: readonly string[];
}

type GateSettings = Pick<Config["gates"], "commands" | "check">;

/** The command, for a shell that starts in the root. */
export function inFolder(folder: string, command: string): string {
  if (folder === ".") return command;
  const cd = `cd ${shellQuote(folder.replace(/^-/, "./-"))}`;
  // After `cd … &&`, a later line or an alternative would run in the root if the folder were gone.
  return /[;\n]|\|\||[^&>]&(?![&>])/.test(command) ? `${cd} || exit; ${command}` : `${cd} && ${command}`;
}

/** `gates.commands`, then `[[gates.check]]`, as one list. */
export function gatesOf({ gates }: { gates: GateSettings }): Gate[] {
  const written: GateSettings["check"] = [...gates.commands.map((command) => ({ command })), ...gates.check];
  const found = new Map<string, Gate>();
  for (const { cwd: folder = ".", paths = [], ...check } of written) {
    const cwd = posix.join(folder, ".").replace(/\/$/, "");
    const command = inFolder(cwd, check.command);
    const earlier = found.get(command)?.paths;
    const isAlways = paths.length === 0 || earlier?.length === 0;
    found.set(command, { command, cwd, paths: isAlways ? [] : [...(earlier ?? []), ...paths] });
  }
  return [...found.values()];
}

export const gateCommands = (config: { gates: GateSettings }): string[] =>
  gatesOf(config).map(({ command }) => command);
