import { acpAgent } from "./acp/agent.ts";
import type { Agent } from "./agents/agent.ts";
import { AGENTS } from "./agents/index.ts";
import { AGENT_NAMES, type AgentEvent, type StreamFormat, type StreamParser } from "./events.ts";
import { classifyApiError } from "./failures/classify.ts";
import { finalFailure } from "./failures/final-failure.ts";
import { type Fields, isFields, sumKnown } from "./fields.ts";
import { Session } from "./session.ts";
import { parseRecord, TangledLines } from "./tangled-lines.ts";
import { createTextParser } from "./text-parser.ts";

interface ParserOptions {
  /** For reset times such as "in 2 hours", on lines that carry no time of their own. */
  now?: () => number;
  /** The command that started the agent, where that is known. */
  argv?: readonly string[];
  /** For the format "acp": which agent it is, where that is known. */
  program?: string;
  /** Gets each JSON object, also one that was recovered from a broken line. */
  onRecord?(record: Fields): void;
}

/**
 * The stream may hold many sessions back to back. A `result` event has its own session's totals,
 * and `outcome` has the sum of them all.
 */
export function createStreamParser(format: StreamFormat, options: ParserOptions = {}): StreamParser {
  if (format === "text") return createTextParser();
  return createAgentParser(format === "acp" ? acpAgent(options.program ?? "") : AGENTS[format], options);
}

/** The agent that printed this record, if that can be told. */
export function detectRecordFormat(record: unknown): StreamFormat | null {
  if (!isFields(record)) return null;
  return (
    AGENT_NAMES.find((name) => AGENTS[name].recognises(record)) ?? (record.method === "session/update" ? "acp" : null)
  );
}

function createAgentParser(agent: Agent, { now = Date.now, argv = [], onRecord }: ParserOptions): StreamParser {
  let events: AgentEvent[] = [];
  const openSession = (): Session =>
    new Session({
      emit: (event) => events.push(event),
      classify: (error, timeMs) => classifyApiError(agent, error, timeMs ?? now()),
    });
  let session = openSession();
  let reader = agent.createReader(session, argv);
  let sessionId: string | undefined;
  let earlierCostUsd: number | null = null;
  let earlierTokens: number | null = null;
  let spoke = false;
  const tangled = new TangledLines(agent.recognises);

  function read(record: Fields): void {
    const id = agent.sessionIdOf(record);
    if (id !== undefined && id !== sessionId) {
      reader.flush?.();
      earlierCostUsd = sumKnown(earlierCostUsd, session.costUsd);
      earlierTokens = sumKnown(earlierTokens, session.tokens);
      sessionId = id;
      session = openSession();
      reader = agent.createReader(session, argv);
    }
    spoke ||= agent.recognises(record);
    reader.read(record);
    onRecord?.(record);
  }

  function readBrokenLine(line: string): void {
    for (const part of tangled.untangle(line)) {
      if (typeof part !== "string") read(part);
      else if (/\S/.test(part)) events.push({ type: "raw", line: part });
    }
  }

  function takeEvents(): AgentEvent[] {
    const taken = events;
    events = [];
    return taken;
  }

  return {
    push(line) {
      const record = parseRecord(line);
      if (record) read(record);
      else readBrokenLine(line);
      return takeEvents();
    },
    pushRecord(record) {
      if (isFields(record)) read(record);
      return takeEvents();
    },
    flush() {
      reader.flush?.();
      return takeEvents();
    },
    isFinished: () => session.finished && session.background === "none",
    hasBackgroundWork: () => session.background !== "none",
    awaitsSubAgent: () => session.background === "agents",
    fatalFailure: () => session.fatalFailure,
    earlierEndings: () => session.earlierEndings,
    spendingQuery: () => reader.spendingQuery?.() ?? null,
    outcome: (exit) => ({
      finalText: session.finalText.read(),
      costUsd: sumKnown(earlierCostUsd, session.costUsd),
      tokens: sumKnown(earlierTokens, session.tokens),
      failure: finalFailure(agent, spoke ? session : undefined, exit),
      ...(session.usageWindows && { usageWindows: session.usageWindows }),
    }),
  };
}
