import type { AgentName } from "../events.ts";
import type { Agent } from "./agent.ts";
import { claude } from "./claude.ts";
import { codex } from "./codex.ts";
import { gemini } from "./gemini.ts";
import { opencode } from "./opencode.ts";

export const AGENTS: Record<AgentName, Agent> = { claude, codex, gemini, opencode };

export const isBuiltIn = (name: string): name is AgentName => Object.hasOwn(AGENTS, name);
