import type { AgentFailure, StreamFormat } from "@ralph/agents/events";
import { createStreamParser } from "@ralph/agents/parser";
import { formatDuration } from "@ralph/core/system/format";
import { createLineSplitter } from "@ralph/core/system/lines";
import type { ProcessResult } from "@ralph/core/system/run-process";
import type { ExecContext } from "../exec/executor.ts";
import { OutputTail } from "../exec/output-tail.ts";
import type { AgentDriver, Turn, TurnResult } from "./driver.ts";
import { Supervisor } from "./supervisor.ts";

export interface AgentCommand {
  name: string;
  format: StreamFormat;
  /** May hold `{prompt}` or `{prompt_file}`. */
  argv(budgetUsd?: number): string[];
}

const LONGEST_LINE_BYTES = 8 * 2 ** 20;
/** Linux refuses a single argument of 128 KiB. */
const LONGEST_ARGUMENT_BYTES = 120_000;
const DEFAULT_IDLE_SECONDS = 900;
const TALLY_EVERY_MS = 1000;

/** For an agent that is started with a prompt, and prints what it does line by line. */
export const streamDriver = (agent: AgentCommand): AgentDriver => ({
  run: (turn, context) => runTurn(agent, turn, context),
});

async function runTurn(agent: AgentCommand, turn: Turn, context: ExecContext): Promise<TurnResult> {
  const { exec, cwd, env, recorder, emit } = context;
  const { role, prompt, timeouts: limits } = turn;
  const template = agent.argv(turn.budgetUsd);
  const { argv, stdin } = deliverPrompt(template, prompt, recorder.savePrompt(role, prompt));
  const parser = createStreamParser(agent.format);
  const [stdout, stderr] = [new OutputTail(), new OutputTail()];
  const idleMs = (limits.idle_timeout_seconds ?? (agent.format === "text" ? 0 : DEFAULT_IDLE_SECONDS)) * 1000;

  emit({ type: "agent_started", role, agent: agent.name, format: agent.format });
  recorder.heading(`${role}: ${agent.name}`);
  const supervisor = new Supervisor(turn, context.signal, parser, idleMs);
  const tally = setInterval(
    () => turn.onSpending(parser.outcome({ code: null, stderr: "", endedByRalph: true })),
    TALLY_EVERY_MS,
  );
  const lines = createLineSplitter(LONGEST_LINE_BYTES, (line) => {
    const events = parser.push(line);
    supervisor.noteLine(events);
    emit({ type: "agent_output", line, events });
  });
  const take = (chunk: Buffer, tail: OutputTail): void => {
    supervisor.noteOutput();
    tail.push(chunk);
    recorder.log(chunk);
  };
  const onStdout = (chunk: Buffer): void => {
    take(chunk, stdout);
    lines.push(chunk);
  };
  const [timeoutMs, signal] = [limits.runner_timeout_seconds * 1000, supervisor.signal];
  const onStderr = (chunk: Buffer): void => take(chunk, stderr);
  const command = { argv, cwd, env, stdin, signal, timeoutMs, endLeftovers: true, onStdout, onStderr };
  const result = await exec.run(command).finally(() => {
    clearInterval(tally);
    supervisor.close();
  });
  lines.end();
  const events = parser.flush();
  if (events.length > 0) emit({ type: "agent_output", line: "", events });

  const outcome = parser.outcome({ code: result.code, stderr: stderr.text(), endedByRalph: wasEnded(result) });
  const why = result.ending === "abort" ? supervisor.signal.reason : result.ending;
  const timeouts: Record<string, string> = {
    timeout: `it ran for more than ${formatDuration(timeoutMs)}`,
    idle: `it printed nothing for ${formatDuration(idleMs)}`,
  };
  recorder.receipt(role === "build" ? "agent" : role, template, result, {
    agent: agent.name,
    cost_usd: outcome.costUsd,
    tokens: outcome.tokens,
    stdout_tail: stdout.text(2000),
    stderr_tail: stderr.text(2000),
  });
  return {
    ...outcome,
    failure: result.ending === "unstartable" ? unstartable(stderr.text()) : outcome.failure,
    code: result.code,
    cutShort: why === "stop" || why === "run-limit",
    // A server that it left in the background never ends, and must not cost it the credit for its result.
    timedOut: supervisor.gaveResult || parser.isFinished() ? null : (timeouts[why] ?? null),
  };
}

const wasEnded = ({ ending }: ProcessResult): boolean => ending !== "exit" && ending !== "unstartable";

function unstartable(message: string): AgentFailure {
  const hint = "Check that the agent's command, and its interpreter, are installed.";
  return { kind: "setup", message: message.trim(), hint };
}

/** The prompt goes on standard input unless the command has a place for it. No shell ever sees it. */
function deliverPrompt(template: string[], prompt: string, file: string): { argv: string[]; stdin?: string } {
  const placeholder = /\{prompt(_file)?\}/g;
  if (!template.some((arg) => arg.match(placeholder))) return { argv: template, stdin: prompt };
  const fits = Buffer.byteLength(prompt) <= LONGEST_ARGUMENT_BYTES && !prompt.includes("\0");
  const argument = fits ? prompt : `Your instructions are in the file ${file}. Read all of it, and follow it.`;
  return { argv: template.map((arg) => arg.replace(placeholder, (_, asFile) => (asFile ? file : argument))) };
}
