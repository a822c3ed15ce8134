import type { Agent } from "../agents/agent.ts";
import { AGENTS, isBuiltIn } from "../agents/index.ts";
import { presetOfProgram } from "./presets.ts";
import { AcpReader } from "./reader.ts";

/** Any agent that speaks the Agent Client Protocol. `program` only chooses the name and the remedies in messages. */
export function acpAgent(program: string): Agent {
  const preset = presetOfProgram(program);
  const builtIn = isBuiltIn(program) ? AGENTS[program] : undefined;
  const title = (preset ?? builtIn)?.title ?? (program || "The agent");
  return {
    title,
    npmPackage: (preset ?? builtIn)?.npmPackage,
    argv: [program],
    helpCommand: `${program} --help`,
    loginHint: (preset ?? builtIn)?.loginHint ?? `Start ${title} by hand and log in, or set a valid key for it.`,
    recognises: (record) => record.jsonrpc === "2.0",
    sessionIdOf: () => undefined,
    createReader: (session) => new AcpReader(session),
  };
}
