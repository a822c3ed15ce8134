import { basename } from "node:path";
import { launchOf } from "@ralph/agents/command";
import type { AgentExit, AgentFailure, AgentOutcome, StreamFormat } from "@ralph/agents/events";
import { createStreamParser } from "@ralph/agents/parser";
import { fileStamp } from "@ralph/core/system/files";
import { formatDuration } from "@ralph/core/system/format";
import { createLineSplitter } from "@ralph/core/system/lines";
import type { ExecContext } from "../exec/executor.ts";
import { OutputTail } from "../exec/output-tail.ts";
import type { AgentDriver, Turn, TurnResult } from "./driver.ts";
import { withReadableList } from "./gemini-ignore.ts";
import { endsOnMarker, joinEndings, type MarkerTest } from "./markers.ts";
import { Supervisor } from "./supervisor.ts";
import { withUnseenSpending } from "./unseen-spending.ts";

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

/** The built-in agent that it is or stands for, or else its own program. */
export const programOf = ({ format, argv }: AgentCommand): string =>
  format === "text" ? basename(argv()[0] ?? "") : format;

/** For an agent that is started with a prompt, and prints what it does line by line. */
export const streamDriver = (agent: AgentCommand, isMarker: MarkerTest): AgentDriver => ({
  run(turn, context) {
    const run = (): Promise<TurnResult> => runTurn(agent, isMarker, turn, context);
    const list = context.env.RALPH_TASK_FILE;
    return agent.format === "gemini" && turn.role === "build" && list
      ? withReadableList(context.cwd, list, run)
      : run();
  },
});

async function runTurn(
  agent: AgentCommand,
  isMarker: MarkerTest,
  turn: Turn,
  context: ExecContext,
): Promise<TurnResult> {
  const { exec, cwd, recorder, emit } = context;
  const { role, prompt, timeouts: limits } = turn;
  const template = agent.argv(turn.budgetUsd);
  const { argv, stdin } = deliverPrompt(template, prompt, recorder.savePrompt(role, prompt));
  const parser = createStreamParser(agent.format, { argv: template });
  const [stdout, stderr] = [new OutputTail(), new OutputTail()];
  const idleMs = (limits.idle_timeout_seconds ?? (agent.format === "text" ? 0 : DEFAULT_IDLE_SECONDS)) * 1000;

  emit({ type: "agent_started", role, agent: agent.name, format: agent.format });
  recorder.heading(`${role}: ${agent.name}`);
  const readOutcome = (exit: AgentExit): AgentOutcome => {
    const outcome = parser.outcome(exit);
    return { ...outcome, finalText: joinEndings(parser.earlierEndings(), outcome.finalText, isMarker) };
  };
  const soFar = (): AgentOutcome => readOutcome({ code: null, stderr: stderr.text(), endedByRalph: true });
  const isListEdited = watchFile(context.env.RALPH_TASK_FILE);
  const hasConcluded = (): boolean => {
    const { failure, finalText } = soFar();
    return failure !== null || isListEdited() || endsOnMarker(finalText, isMarker);
  };
  const supervisor = new Supervisor(turn, context.signal, { parser, idleMs, hasConcluded });
  // Of its answer to Ralph's signal, only the cost counts.
  let beforeSignal: AgentOutcome | undefined;
  supervisor.signal.addEventListener("abort", () => {
    beforeSignal = soFar();
  });
  const tally = setInterval(() => {
    const outcome = soFar();
    turn.onSpending(outcome);
    supervisor.noteFailure(outcome.failure);
  }, TALLY_EVERY_MS);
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
  const { env: agentEnv, interruptFirst } = launchOf(agent.format, template);
  const [env, signal] = [{ ...agentEnv, ...context.env }, supervisor.signal];
  const onStderr = (chunk: Buffer): void => take(chunk, stderr);
  const command = {
    argv,
    agent: programOf(agent),
    cwd,
    env,
    stdin,
    signal,
    interruptFirst,
    endLeftovers: true,
    onStdout,
    onStderr,
  };
  const result = await exec.run(command).finally(() => {
    clearInterval(tally);
    supervisor.close();
  });
  lines.end();
  const events = parser.flush();
  if (events.length > 0) emit({ type: "agent_output", line: "", events });

  const endedByRalph = result.ending === "abort";
  const atExit = readOutcome({ code: result.code, stderr: stderr.text(), endedByRalph });
  const spent = await withUnseenSpending(atExit, parser.spendingQuery(), programOf(agent), context);
  const outcome = { ...((endedByRalph && beforeSignal) || atExit), ...spent };
  const why = endedByRalph ? signal.reason : result.ending;
  const timeouts: Record<string, string> = {
    timeout: `it ran for more than ${formatDuration(limits.runner_timeout_seconds * 1000)}`,
    idle: `it printed nothing for ${formatDuration(idleMs)}`,
  };
  recorder.receipt(
    role === "build" ? "agent" : role,
    template,
    why === "timeout" ? { ...result, ending: why } : result,
    {
      agent: agent.name,
      cost_usd: outcome.costUsd,
      tokens: outcome.tokens,
      stdout_tail: stdout.text(2000),
      stderr_tail: stderr.text(2000),
    },
  );
  return {
    ...outcome,
    failure: result.ending === "unstartable" ? unstartable(stderr.text()) : outcome.failure,
    code: result.code,
    cutShort: why === "stop" || why === "run-limit",
    timedOut: timeouts[why] ?? null,
  };
}

/** Gives a function that tells whether the file has been written since. */
function watchFile(path: string | undefined): () => boolean {
  const stamp = (): string | null => (path ? fileStamp(path) : null);
  const atStart = stamp();
  return () => stamp() !== atStart;
}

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
