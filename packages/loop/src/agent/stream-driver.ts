import { type AgentCommand, type Channel, runAgentProcess } from "./agent-process.ts";
import type { AgentDriver } from "./driver.ts";
import type { MarkerTest } from "./markers.ts";

/** Linux refuses a single argument of 128 KiB. */
const LONGEST_ARGUMENT_BYTES = 120_000;

/** For an agent that is started with a prompt, and prints what it does line by line. */
export const streamDriver = (agent: AgentCommand, isMarker: MarkerTest): AgentDriver => ({
  run: (turn, context) =>
    runAgentProcess({ agent, isMarker, turn, context }, ({ argv, promptFile }) =>
      deliverPrompt(argv, turn.prompt, promptFile),
    ),
});

/** The prompt goes on standard input unless the command has a place for it. No shell ever sees it. */
function deliverPrompt(template: string[], prompt: string, file: string): Channel {
  const placeholder = /\{prompt(_file)?\}/g;
  if (!template.some((arg) => arg.match(placeholder))) return { argv: template, stdin: prompt };
  const fits = Buffer.byteLength(prompt) <= LONGEST_ARGUMENT_BYTES && !prompt.includes("\0");
  const argument = fits ? prompt : `Your instructions are in the file ${file}. Read all of it, and follow it.`;
  return { argv: template.map((arg) => arg.replace(placeholder, (_, asFile) => (asFile ? file : argument))) };
}
