import type { AgentFailure, AgentOutcome } from "@ralph/agents/events";
import type { AgentRole } from "@ralph/agents/loop-events";
import { createStreamParser } from "@ralph/agents/parser";
import { formatDuration } from "@ralph/core/system/format";
import { createLineSplitter } from "@ralph/core/system/lines";
import { type ProcessResult, runProcess } from "@ralph/core/system/run-process";
import { OutputTail } from "../exec/output-tail.ts";
import type { Recorder } from "../exec/recorder.ts";
import type { Site } from "../run/run.ts";
import type { Agent } from "./resolve.ts";
import { Supervisor } from "./supervisor.ts";

export interface Call {
  agent: Agent;
  role: AgentRole;
  prompt: string;
  env: NodeJS.ProcessEnv;
  recorder: Recorder;
  /** What is left of the cost cap. */
  budgetUsd: number | undefined;
  /** Told now and then what the call has cost so far, while it runs. */
  onSpending(soFar: Pick<AgentOutcome, "costUsd" | "tokens">): void;
}

export interface CallResult extends AgentOutcome {
  code: number | null;
  /** Ralph ended it before it had finished: on a stop, or at the run's time limit. */
  cutShort: boolean;
  /** In words, where one of the agent's timeouts ended it. */
  timedOut: string | null;
}

const LONGEST_LINE_BYTES = 8 * 2 ** 20;
/** Linux refuses a single argument of 128 KiB. */
const LONGEST_ARGUMENT_BYTES = 120_000;
const DEFAULT_IDLE_SECONDS = 900;
const TALLY_EVERY_MS = 1000;

/** Runs one fresh agent process to its end, and ends whatever it leaves behind. */
export async function callAgent({ run, checkout, emit }: Site, call: Call): Promise<CallResult> {
  const { agent, role, recorder } = call;
  const { loop } = run.config;
  const { argv, stdin } = deliverPrompt(agent.argv(call.budgetUsd), call);
  const parser = createStreamParser(agent.format);
  const [stdout, stderr] = [new OutputTail(), new OutputTail()];
  const idleMs = (loop.idle_timeout_seconds ?? (agent.format === "text" ? 0 : DEFAULT_IDLE_SECONDS)) * 1000;

  emit({ type: "agent_started", role, agent: agent.name, format: agent.format });
  recorder.heading(`${role}: ${agent.name}`);
  const supervisor = new Supervisor(run, parser, idleMs);
  const tally = setInterval(
    () => call.onSpending(parser.outcome({ code: null, stderr: "", endedByRalph: true })),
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
  let result: ProcessResult;
  try {
    result = await runProcess({
      argv,
      cwd: checkout.dir,
      env: { ...call.env, RALPH_ROLE: role },
      stdin,
      signal: supervisor.signal,
      timeoutMs: loop.runner_timeout_seconds * 1000,
      endLeftovers: true,
      onStdout(chunk) {
        take(chunk, stdout);
        lines.push(chunk);
      },
      onStderr: (chunk) => take(chunk, stderr),
    });
  } finally {
    clearInterval(tally);
    supervisor.close();
  }
  lines.end();
  const events = parser.flush();
  if (events.length > 0) emit({ type: "agent_output", line: "", events });

  const outcome = parser.outcome({ code: result.code, stderr: stderr.text(), endedByRalph: wasEnded(result) });
  const why = result.ending === "abort" ? supervisor.signal.reason : result.ending;
  const timeouts: Record<string, string> = {
    timeout: `it ran for more than ${formatDuration(loop.runner_timeout_seconds * 1000)}`,
    idle: `it printed nothing for ${formatDuration(idleMs)}`,
  };
  recorder.receipt(role === "build" ? "agent" : role, agent.argv(call.budgetUsd), result, {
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
  return {
    kind: "setup",
    message: message.trim(),
    hint: "Check that the agent's command, and its interpreter, are installed.",
  };
}

/** The prompt goes on standard input unless the command has a place for it. No shell ever sees it. */
function deliverPrompt(template: string[], { prompt, role, recorder }: Call): { argv: string[]; stdin?: string } {
  const file = recorder.savePrompt(role, prompt);
  const placeholder = /\{prompt(_file)?\}/g;
  if (!template.some((arg) => arg.match(placeholder))) return { argv: template, stdin: prompt };
  const fits = Buffer.byteLength(prompt) <= LONGEST_ARGUMENT_BYTES && !prompt.includes("\0");
  const argument = fits ? prompt : `Your instructions are in the file ${file}. Read all of it, and follow it.`;
  return { argv: template.map((arg) => arg.replace(placeholder, (_, asFile) => (asFile ? file : argument))) };
}
