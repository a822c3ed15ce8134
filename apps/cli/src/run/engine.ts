import { relative } from "node:path";
import type { ConfigOverrides } from "@ralph/core/config/load";
import { heldSettings } from "@ralph/core/state/held-settings";
import { undoCrashedPlans } from "@ralph/core/state/undo-plan";
import { listSome } from "@ralph/core/system/text";
import type { Surroundings } from "@ralph/loop";
import { RunControl, restoreBackups } from "@ralph/loop";
import type { Context } from "../context.ts";
import { type ConfigArgs, projectConfig } from "../project/config.ts";
import { heldNotice } from "../views/held-settings.ts";
import { RunView } from "./narration.ts";
import { obeySignals } from "./signals.ts";

export type EngineInputs = Omit<Surroundings, "control" | "listener">;

/** Reads the config for a command that uses the engine, and shows its warnings. */
export function engineInputs(
  context: Context,
  args: ConfigArgs & { dryRun?: boolean },
  overrides?: ConfigOverrides,
): EngineInputs {
  const { home, env, ralphArgv, output } = context;
  const workspace = context.workspace();
  for (const text of args.dryRun ? [] : undoCrashedPlans(workspace)) output.warn(text);
  const restored = args.dryRun ? [] : restoreBackups(workspace);
  if (restored.length > 0) output.warn(`Restored ${listSome(restored)}, deleted during an earlier run.`);
  const held = heldSettings(workspace);
  if (held.size > 0) output.warn(heldNotice([...held.keys()].map((path) => relative(workspace.root, path))));
  const { config, files, warnings, missingFolder } = projectConfig(context, args, overrides, held);
  if (missingFolder) throw missingFolder;
  for (const warning of warnings) output.warn(warning);
  return { workspace, config, configFiles: files, held, home, env, ralphArgv };
}

interface ViewArgs {
  quiet?: boolean;
  verbose?: unknown;
  tui?: boolean;
}

/** Runs `action` with its events told on the terminal, and with Ctrl-C wired to stop it. */
export async function inTerminal<T>(
  { output, env }: Context,
  inputs: EngineInputs,
  args: ViewArgs,
  action: (surroundings: Surroundings) => Promise<T>,
): Promise<T> {
  const verbosity = args.quiet ? "quiet" : args.verbose ? "verbose" : inputs.config.output.verbosity;
  const view = new RunView(output, {
    verbosity,
    live: output.columns !== null && args.tui !== false && env.TERM !== "dumb",
  });
  const control = new RunControl();
  obeySignals(control);
  try {
    return await action({ ...inputs, control, listener: view.take });
  } finally {
    view.close();
  }
}
