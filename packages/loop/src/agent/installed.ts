import { accessSync, constants, statSync } from "node:fs";
import { delimiter, resolve } from "node:path";
import { PRESETS, presetNamed } from "@ralph/agents/acp/presets";
import { isBuiltIn } from "@ralph/agents/agents/index";
import { AGENT_NAMES } from "@ralph/agents/events";
import type { Environment } from "../project.ts";

type Machine = Pick<Environment, "config" | "env" | "workspace">;

/** Those that need no runner. */
export const KNOWN_AGENTS: readonly string[] = [...AGENT_NAMES, ...Object.keys(PRESETS)];

export const programOfKnown = (name: string): string => presetNamed(name)?.argv[0] ?? name;

function isExecutable(path: string): boolean {
  try {
    accessSync(path, constants.X_OK);
    return statSync(path).isFile();
  } catch {
    return false;
  }
}

/** A path is taken from the project's root, so that it also works from a worktree. */
export function locate(command: string, { env, workspace }: Machine): string | null {
  if (command.includes("/"))
    return isExecutable(resolve(workspace.root, command)) ? resolve(workspace.root, command) : null;
  const folders = (env.PATH ?? "").split(delimiter).filter(Boolean);
  return folders.some((folder) => isExecutable(resolve(folder, command))) ? command : null;
}

/** The known agents that can be started, and the one that a run would use. */
export function installedAgents(machine: Machine): { installed: string[]; main: string | null } {
  const { loop, runners } = machine.config;
  const installed = KNOWN_AGENTS.filter((name) => locate(runners[name]?.argv[0] ?? programOfKnown(name), machine));
  const own = Object.keys(runners);
  // A project that has one runner goes on using it when a preset's agent is installed.
  const main = loop.agent ?? installed.find(isBuiltIn) ?? (own.length === 1 ? own[0] : installed[0]);
  return { installed, main: main ?? null };
}
