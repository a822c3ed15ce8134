import { type Preset, presetOfProgram } from "./acp/presets.ts";
import { AGENTS, isBuiltIn } from "./agents/index.ts";
import type { AgentName, StreamFormat } from "./events.ts";

interface CommandOptions {
  model?: string | undefined;
  budgetUsd?: number | undefined;
  extraArgs?: readonly string[] | undefined;
}

const SMALLEST_BUDGET_USD = 0.0001;

/** A command that reads the prompt from stdin, prints JSON lines, and never asks for permission. */
export function agentArgv(name: AgentName, { model, budgetUsd, extraArgs = [] }: CommandOptions = {}): string[] {
  const chosen = modelArgs(name, name, model);
  return [...AGENTS[name].argv, ...chosen, ...budgetArgs(name, budgetUsd), ...besideModel(extraArgs, chosen)];
}

/** Empty where the agent has no cap of its own. */
export function budgetArgs(format: StreamFormat, usd: number | undefined): string[] {
  const flag = isBuiltIn(format) ? AGENTS[format].budgetFlag : undefined;
  if (!flag || usd === undefined || !Number.isFinite(usd)) return [];
  // Claude Code refuses a budget of zero.
  return [flag, String(Number(Math.max(usd, SMALLEST_BUDGET_USD).toFixed(4)))];
}

/** Empty for a runner whose flags Ralph does not know. */
export function modelArgs(format: StreamFormat, program: string, model: string | undefined): string[] {
  const flag = format === "acp" ? presetOfProgram(program)?.modelFlag : format !== "text" && "--model";
  return flag && model ? [flag, model] : [];
}

/** A user's own arguments, less their `--model` where `model` replaces it. Codex refuses a flag that comes twice. */
export function besideModel(args: readonly string[], model: readonly string[]): readonly string[] {
  return model.length === 0 ? args : withoutModelFlag(args, ["--model"]);
}

/** The arguments, less each of `flags` with its value, and less `--model=…`. */
export function withoutModelFlag(args: readonly string[], flags: readonly string[]): string[] {
  const takesValue = (arg = ""): boolean => flags.includes(arg);
  return args.filter((arg, index) => !takesValue(arg) && !takesValue(args[index - 1]) && !arg.startsWith("--model="));
}

/** What starting an agent takes, besides its arguments. */
export function launchOf(
  format: StreamFormat,
  program: string,
  argv: readonly string[],
): { env: Record<string, string>; interruptFirst: boolean } {
  const agent = format !== "text" && isBuiltIn(program) ? AGENTS[program] : undefined;
  const interruptFirst = format !== "acp" && agent?.reportsWhenInterrupted === true;
  return { env: agent?.envFor?.(argv) ?? {}, interruptFirst };
}

export function installHint({
  title,
  npmPackage,
  url,
}: Pick<Preset, "title" | "url"> & { npmPackage?: string | undefined }): string {
  return `Install ${title}: ${npmPackage ? `npm install -g ${npmPackage}` : `see ${url}`}`;
}
