// ralph-gold's `init` writes runners that print no events, and Codex now refuses their `--full-auto`.
import { agentArgv } from "./command.ts";
import type { AgentName } from "./events.ts";

const STOCK_WORDS = { claude: ["-p"], codex: ["exec", "--full-auto"] };

/**
 * For such a runner, the built-in agent's arguments with what the user has added. Null for any other.
 * `chosenModel` takes the place of the runner's own.
 */
export function upgradeStockRunner(
  [program = "", ...args]: readonly string[],
  chosenModel?: string,
): { agent: AgentName; args: string[] } | null {
  const agent = program.split("/").at(-1);
  if ((agent !== "claude" && agent !== "codex") || !STOCK_WORDS[agent].every((word) => args.includes(word)))
    return null;
  const added = args
    .filter((arg) => ![...STOCK_WORDS[agent], "-", "--json"].includes(arg))
    .flatMap((arg) => (arg.startsWith("--model=") ? ["--model", arg.slice("--model=".length)] : arg));
  const at = added.findIndex((arg) => arg === "-m" || arg === "--model");
  const ownModel = at < 0 ? undefined : added.splice(at, 2)[1];
  // Whoever gave Claude Code more than a model, or Codex a sandbox, has chosen what it may do.
  if (agent === "claude" && added.length > 0) return null;
  const isSandboxed = added.some((arg) => /^(?:-s|--sandbox)(?:=|$)/.test(arg));
  const builtIn = agentArgv(agent, { model: chosenModel ?? ownModel }).slice(1);
  return { agent, args: [...builtIn.filter((arg) => !(isSandboxed && arg.startsWith("--dangerously"))), ...added] };
}
