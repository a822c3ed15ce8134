// What both drivers do: start the agent, log and read its output, watch its limits, and weigh how it ended.
import { launchOf } from "@ralph/agents/command";
import type { AgentExit, AgentFailure, AgentOutcome, StreamFormat } from "@ralph/agents/events";
import type { Fields } from "@ralph/agents/fields";
import { createStreamParser } from "@ralph/agents/parser";
import { fileStamp } from "@ralph/core/system/files";
import { formatDuration } from "@ralph/core/system/format";
import { createLineSplitter } from "@ralph/core/system/lines";
import type { Command, ExecContext } from "../exec/executor.ts";
import { OutputTail } from "../exec/output-tail.ts";
import type { Turn, TurnResult } from "./driver.ts";
import { withReadableList } from "./gemini-ignore.ts";
import { endsOnMarker, joinEndings, type MarkerTest } from "./markers.ts";
import { Supervisor } from "./supervisor.ts";
import { withUnseenSpending } from "./unseen-spending.ts";

export interface AgentCommand {
  name: string;
  format: StreamFormat;
  /** The known agent's program that it is or stands for, or else its own. The sandbox and remedies go by it. */
  program: string;
  /** May hold `{prompt}` or `{prompt_file}`. */
  argv(budgetUsd?: number): string[];
}

/** What a driver has when it opens its channel. */
export interface Start {
  argv: string[];
  promptFile: string;
  /** Aborted once the agent is to end. */
  ending: AbortSignal;
  /** Has the agent ended. */
  giveUp(): void;
}

/** How a driver talks to the process. For an agent that only reads its prompt, the first two fields are all. */
export interface Channel extends Pick<Command, "argv" | "stdin"> {
  /** Ends the process in place of `ending`, for a driver that has something to say to it first. */
  signal?: AbortSignal;
  /** Each JSON object that it prints. */
  receive?(record: Fields): void;
  noteCutLine?(line: string): void;
  /** After its exit. `wasEnded`: that was its answer to `ending`. */
  close?(): Promise<{ wasEnded: boolean }>;
  /** Has the last word on the failure that its output shows. */
  failureOf?(parsed: AgentFailure | null, exit: AgentExit, timedOut: boolean): AgentFailure | null;
}

interface Call {
  agent: AgentCommand;
  isMarker: MarkerTest;
  turn: Turn;
  context: ExecContext;
}

const LONGEST_LINE_BYTES = 8 * 2 ** 20;
const DEFAULT_IDLE_SECONDS = 900;
const TALLY_EVERY_MS = 1000;

export function runAgentProcess(call: Call, open: (start: Start) => Channel): Promise<TurnResult> {
  const { agent, turn, context } = call;
  const run = (): Promise<TurnResult> => runTurn(call, open);
  const list = context.env.RALPH_TASK_FILE;
  const isGemini = agent.program === "gemini" && agent.format !== "text";
  return isGemini && turn.role === "build" && list ? withReadableList(context.cwd, list, run) : run();
}

async function runTurn({ agent, isMarker, turn, context }: Call, open: (start: Start) => Channel): Promise<TurnResult> {
  const { exec, cwd, recorder, emit } = context;
  const { role, prompt, timeouts: limits } = turn;
  const { format, program } = agent;
  const template = agent.argv(turn.budgetUsd);
  const promptFile = recorder.savePrompt(role, prompt);
  const parser = createStreamParser(format, {
    argv: template,
    program,
    onRecord: (record) => channel.receive?.(record),
  });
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
  const ending = supervisor.signal;
  const channel = open({ argv: template, promptFile, ending, giveUp: () => supervisor.giveUp() });
  const tally = setInterval(() => {
    const outcome = soFar();
    turn.onSpending(outcome);
    supervisor.noteFailure(outcome.failure);
  }, TALLY_EVERY_MS);
  const lines = createLineSplitter(LONGEST_LINE_BYTES, (line, isCut) => {
    if (isCut) channel.noteCutLine?.(line);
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
  const { env: agentEnv, interruptFirst } = launchOf(format, program, template);
  const onStderr = (chunk: Buffer): void => take(chunk, stderr);
  const command = {
    argv: channel.argv,
    agent: program,
    cwd,
    env: { ...agentEnv, ...context.env },
    stdin: channel.stdin,
    signal: channel.signal ?? ending,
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

  const endedByRalph = (await channel.close?.())?.wasEnded || result.ending === "abort";
  const exit = { code: result.code, stderr: stderr.text(), endedByRalph };
  const atExit = readOutcome(exit);
  const spent = await withUnseenSpending(atExit, parser.spendingQuery(), program, context);
  const outcome = { ...((endedByRalph && beforeSignal) || atExit), ...spent };
  const why = endedByRalph ? ending.reason : result.ending;
  const timeouts: Record<string, string> = {
    timeout: `it ran for more than ${formatDuration(limits.runner_timeout_seconds * 1000)}`,
    idle: `it printed nothing for ${formatDuration(idleMs)}`,
  };
  if (channel.failureOf) outcome.failure = channel.failureOf(outcome.failure, exit, why in timeouts);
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
