import { presetOfProgram } from "@ralph/agents/acp/presets";
import { type AgentCommand, runAgentProcess } from "../agent-process.ts";
import type { AgentDriver } from "../driver.ts";
import type { MarkerTest } from "../markers.ts";

/** For an agent that speaks the Agent Client Protocol. `model` is asked for through the protocol. */
export function acpDriver(agent: AgentCommand, isMarker: MarkerTest, model?: string): AgentDriver {
  const habits = { hasEverWorked: false, retriesSilently: presetOfProgram(agent.program)?.retriesSilently ?? false };
  return {
    async run(turn, context) {
      // It brings the SDK.
      const { AcpChannel } = await import("./channel.ts");
      const request = { name: agent.name, prompt: turn.prompt, model, cwd: context.cwd };
      return runAgentProcess({ agent, isMarker, turn, context }, (start) => new AcpChannel(start, request, habits));
    },
  };
}
