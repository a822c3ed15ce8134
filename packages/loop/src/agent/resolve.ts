import { accessSync, constants, statSync } from "node:fs";
import { delimiter, resolve } from "node:path";
import { agentArgv, budgetArgs, installHint, modelArgs } from "@ralph/agents/command";
import { AGENT_NAMES, type AgentName } from "@ralph/agents/events";
import { upgradeStockRunner } from "@ralph/agents/stock-runner";
import type { Config } from "@ralph/core/config/schema";
import { RalphError } from "@ralph/core/errors";
import type { Environment } from "../project.ts";
import type { AgentDriver } from "./driver.ts";
import { markersOf } from "./markers.ts";
import { type AgentCommand, streamDriver } from "./stream-driver.ts";

/** An agent that can be started. */
export interface Agent extends AgentCommand {
  driver: AgentDriver;
  /** The model that it is asked for. */
  model?: string;
}

export interface Context extends Pick<Environment, "config" | "env" | "workspace"> {
  /** For a dry run: a chosen agent need not be installed. */
  lenient?: boolean;
}

const isBuiltIn = (name: string): name is AgentName => (AGENT_NAMES as readonly string[]).includes(name);

function isExecutable(path: string): boolean {
  try {
    accessSync(path, constants.X_OK);
    return statSync(path).isFile();
  } catch {
    return false;
  }
}

/** A path is taken from the project's root, so that it also works from a worktree. */
function locate(command: string, { env, workspace }: Context): string | null {
  if (command.includes("/"))
    return isExecutable(resolve(workspace.root, command)) ? resolve(workspace.root, command) : null;
  const folders = (env.PATH ?? "").split(delimiter).filter(Boolean);
  return folders.some((folder) => isExecutable(resolve(folder, command))) ? command : null;
}

/** The loop's own agent: the one that was chosen, else the first one installed, else the only runner. */
export function resolveMainAgent(context: Context): Agent {
  const { loop, runners } = context.config;
  const [onlyRunner, ...otherRunners] = Object.keys(runners);
  const name =
    loop.agent ??
    AGENT_NAMES.find((agent) => locate(runners[agent]?.argv[0] ?? agent, context)) ??
    (otherRunners.length === 0 ? onlyRunner : undefined);
  if (name) return resolveAgent(name, context, loop);
  throw new RalphError(`No coding agent was found on PATH (looked for ${AGENT_NAMES.join(", ")}).`, {
    hint: `${installHint("claude")}\nOr name any command under [runners.<name>] in .ralph/ralph.toml, and choose it with --agent.`,
  });
}

/** The model and extra arguments are meant for the main agent, so the others get none. */
export function resolveAgent(name: string, context: Context, main?: Config["loop"]): Agent {
  const command = commandOf(name, context, main);
  return { ...command, driver: streamDriver(command, markersOf(context.config)) };
}

function commandOf(name: string, context: Context, main?: Config["loop"]): AgentCommand {
  const { runners } = context.config;
  const runner = Object.hasOwn(runners, name) ? runners[name] : undefined;
  const extraArgs = main?.agent_args ?? [];
  const found = (command: string, hint: string): string => {
    const path = locate(command, context);
    if (path || context.lenient) return path ?? command;
    throw new RalphError(`The agent "${name}" cannot be started: ${command} was not found, or is not executable.`, {
      hint,
    });
  };

  if (runner) {
    const [command = "", ...args] = runner.argv;
    const stock = runner.format ? null : upgradeStockRunner(runner.argv, main?.model);
    const hint = stock ? installHint(stock.agent) : `Check argv under [runners.${name}] in .ralph/ralph.toml.`;
    const printsJson = isBuiltIn(name) && args.some((arg) => /json/.test(arg));
    const format = runner.format ?? stock?.agent ?? (printsJson ? name : "text");
    const fixedArgs = [found(command, hint), ...(stock?.args ?? [...args, ...modelArgs(format, main?.model)])];
    return { name, format, argv: (budgetUsd) => [...fixedArgs, ...budgetArgs(format, budgetUsd), ...extraArgs] };
  }
  if (!isBuiltIn(name)) {
    throw new RalphError(`There is no agent named "${name}".`, {
      hint: `Choose one of ${[...new Set([...AGENT_NAMES, ...Object.keys(runners)])].join(", ")}, or add [runners.${name}] to .ralph/ralph.toml.`,
    });
  }
  const executable = found(main?.agent_command ?? name, installHint(name));
  const argsFor = (budgetUsd?: number): string[] => agentArgv(name, { model: main?.model, budgetUsd, extraArgs });
  return { name, format: name, argv: (budgetUsd) => [executable, ...argsFor(budgetUsd).slice(1)] };
}
