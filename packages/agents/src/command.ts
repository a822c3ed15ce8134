import { AGENTS } from "./agents/index.ts";
import type { AgentName, StreamFormat } from "./events.ts";

interface CommandOptions {
  model?: string | undefined;
  budgetUsd?: number | undefined;
  extraArgs?: readonly string[] | undefined;
}

const SMALLEST_BUDGET_USD = 0.0001;

/** A command that reads the prompt from stdin, prints JSON lines, and never asks for permission. */
export function agentArgv(name: AgentName, { model, budgetUsd, extraArgs = [] }: CommandOptions = {}): string[] {
  return [...AGENTS[name].argv, ...modelArgs(name, model), ...budgetArgs(name, budgetUsd), ...extraArgs];
}

/** Empty where the agent has no cap of its own. */
export function budgetArgs(format: StreamFormat, usd: number | undefined): string[] {
  const flag = format === "text" ? undefined : AGENTS[format].budgetFlag;
  if (!flag || usd === undefined || !Number.isFinite(usd)) return [];
  // Claude Code refuses a budget of zero.
  return [flag, String(Number(Math.max(usd, SMALLEST_BUDGET_USD).toFixed(4)))];
}

/** Empty for a text runner, whose flags Ralph does not know. */
export function modelArgs(format: StreamFormat, model: string | undefined): string[] {
  return format === "text" || !model ? [] : ["--model", model];
}

/** What starting an agent takes, besides its arguments. */
export function launchOf(
  format: StreamFormat,
  argv: readonly string[],
): { env: Record<string, string>; interruptFirst: boolean } {
  const agent = format === "text" ? undefined : AGENTS[format];
  return { env: agent?.envFor?.(argv) ?? {}, interruptFirst: agent?.reportsWhenInterrupted ?? false };
}

export function installHint(name: AgentName): string {
  return `Install ${AGENTS[name].title}: npm install -g ${AGENTS[name].npmPackage}`;
}
