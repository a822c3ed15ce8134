import { basename } from "node:path";
import { presetNamed, presetOfProgram } from "@ralph/agents/acp/presets";
import { AGENTS, isBuiltIn } from "@ralph/agents/agents/index";
import { agentArgv, besideModel, budgetArgs, installHint, modelArgs } from "@ralph/agents/command";
import { upgradeStockRunner } from "@ralph/agents/stock-runner";
import type { Config } from "@ralph/core/config/schema";
import { RalphError } from "@ralph/core/errors";
import type { Environment } from "../project.ts";
import { acpDriver } from "./acp/driver.ts";
import type { AgentCommand } from "./agent-process.ts";
import type { AgentDriver } from "./driver.ts";
import { installedAgents, KNOWN_AGENTS, locate, programOfKnown } from "./installed.ts";
import { markersOf } from "./markers.ts";
import { streamDriver } from "./stream-driver.ts";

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

export function resolveMainAgent(context: Context): Agent {
  const { loop } = context.config;
  const name = loop.agent ?? installedAgents(context).main;
  if (name) return resolveAgent(name, context, loop);
  throw new RalphError(`No coding agent was found on PATH (looked for ${KNOWN_AGENTS.join(", ")}).`, {
    hint: `${installHint(AGENTS.claude)}\nOr name any command under [runners.<name>] in .ralph/ralph.toml, and choose it with --agent.`,
  });
}

/** `details` give its model, command and extra arguments. Those of the config are meant for the main agent alone. */
export function resolveAgent(name: string, context: Context, details?: Config["loop"]): Agent {
  const command = commandOf(name, context, details);
  const isMarker = markersOf(context.config);
  if (command.format !== "acp") return { ...command, driver: streamDriver(command, isMarker) };
  const model = presetOfProgram(command.program)?.modelFlag ? undefined : details?.model;
  return { ...command, driver: acpDriver(command, isMarker, model) };
}

/** The known agent that a runner starts, by its program, by that of an adapter such as `codex-acp`, or by its name. */
function programBehind(name: string, command: string): string {
  const program = basename(command).replace(/^(claude|codex)(?:-agent|-code)?-acp$/, "$1");
  const isKnown = isBuiltIn(program) || presetOfProgram(program);
  return !isKnown && KNOWN_AGENTS.includes(name) ? programOfKnown(name) : program;
}

function commandOf(name: string, context: Context, details?: Config["loop"]): AgentCommand {
  const { runners } = context.config;
  const runner = Object.hasOwn(runners, name) ? runners[name] : undefined;
  const extraArgs = details?.agent_args ?? [];
  const found = (command: string, hint: string): string => {
    const path = locate(command, context);
    if (path || context.lenient) return path ?? command;
    throw new RalphError(`The agent "${name}" cannot be started: ${command} was not found, or is not executable.`, {
      hint,
    });
  };

  if (runner) {
    const [command = "", ...args] = runner.argv;
    const stock = runner.format ? null : upgradeStockRunner(runner.argv, details?.model);
    const hint = stock ? installHint(AGENTS[stock.agent]) : `Check argv under [runners.${name}] in .ralph/ralph.toml.`;
    const printsJson = isBuiltIn(name) && args.some((arg) => /json/.test(arg));
    const format = runner.format ?? stock?.agent ?? (printsJson ? name : "text");
    const program = format === "text" ? basename(command) : format === "acp" ? programBehind(name, command) : format;
    const model = modelArgs(format, program, details?.model);
    const fixedArgs = [found(command, hint), ...(stock?.args ?? [...besideModel(args, model), ...model])];
    const lastArgs = besideModel(extraArgs, model);
    return { name, format, program, argv: (usd) => [...fixedArgs, ...budgetArgs(format, usd), ...lastArgs] };
  }
  const preset = presetNamed(name);
  if (preset) {
    const [program, ...args] = preset.argv;
    const executable = found(details?.agent_command ?? program, installHint(preset));
    const model = modelArgs("acp", program, details?.model);
    const argv = [executable, ...args, ...model, ...besideModel(extraArgs, model)];
    return { name, format: "acp", program, argv: () => argv };
  }
  if (!isBuiltIn(name)) {
    throw new RalphError(`There is no agent named "${name}".`, {
      hint: `Choose one of ${[...new Set([...KNOWN_AGENTS, ...Object.keys(runners)])].join(", ")}, or add [runners.${name}] to .ralph/ralph.toml.`,
    });
  }
  const executable = found(details?.agent_command ?? name, installHint(AGENTS[name]));
  const argsFor = (budgetUsd?: number): string[] => agentArgv(name, { model: details?.model, budgetUsd, extraArgs });
  return { name, format: name, program: name, argv: (budgetUsd) => [executable, ...argsFor(budgetUsd).slice(1)] };
}
