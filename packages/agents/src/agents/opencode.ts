import type { ToolResult } from "../events.ts";
import { asFields, asNumber, asText, asTime, type Fields, sumKnown } from "../fields.ts";
import type { Session } from "../session.ts";
import type { Agent, Reader } from "./agent.ts";
import { subAgentSpending } from "./opencode-spending.ts";

export const opencode: Agent = {
  title: "opencode",
  npmPackage: "opencode-ai",
  argv: ["opencode", "run", "--format", "json", "--auto", "--print-logs", "--log-level", "ERROR"],
  helpCommand: "opencode run --help",
  loginHint: "Run `opencode auth login`, or set a valid API key for the model's provider.",
  recognises: (record) => typeof record.sessionID === "string" && "type" in record && "timestamp" in record,
  sessionIdOf: (record) => asText(record.sessionID) || undefined,
  createReader,
  silentRetry,
};

/** `small=false` is the working model, as against the one that writes titles. */
const STREAM_ERROR = /^timestamp=(\S+) level=ERROR .*message="stream error" .*small=false .*error\.error="(.*)"/gm;

/** It sleeps through a usage limit, for hours if need be, without an event. */
function silentRetry(stderr: string, lastLineMs: number): string | undefined {
  const [, time = "", message] = [...stderr.matchAll(STREAM_ERROR)].at(-1) ?? [];
  return Date.parse(time) >= lastLineMs ? message : undefined;
}

function createReader(session: Session, argv: readonly string[]): Reader {
  let sessionId = "";
  let stepped = false;
  let inStep = false;
  let delegated = false;
  return {
    // A tool is printed once it has finished, so a step that was cut off may hide a sub-agent.
    spendingQuery: () => (delegated || inStep ? subAgentSpending(argv, sessionId) : null),
    read(record) {
      session.timeMs = asTime(record.timestamp);
      if (!sessionId && record.sessionID) {
        sessionId = asText(record.sessionID);
        session.start(sessionId);
      }
      const part = asFields(record.part);
      stepped ||= record.type === "step_start";
      inStep = record.type === "step_start" || (inStep && record.type !== "step_finish");
      delegated ||= part.tool === "task";
      if (record.type === "step_start") session.modelAnswered();
      else if (record.type === "text") session.say(asText(part.text));
      else if (record.type === "reasoning") session.think(asText(part.text));
      else if (record.type === "tool_use") readTool(session, part);
      else if (record.type === "step_finish") finishStep(session, part);
      else if (record.type === "error") readError(session, asFields(record.error), stepped);
    },
  };
}

/** A tool is printed once, when it has finished. */
function readTool(session: Session, part: Fields): void {
  const id = asText(part.callID);
  const state = asFields(part.state);
  const time = asFields(state.time);
  const lineTimeMs = session.timeMs;
  session.timeMs = asTime(time.start) ?? lineTimeMs;
  session.callTool(id, asText(part.tool), state.input);

  const metadata = asFields(state.metadata);
  const exitCode = asNumber(metadata.exit);
  const failed = state.status === "error" || Boolean(exitCode);
  const result: ToolResult = { id, failed, output: asText(state.error ?? state.output) };
  if (exitCode !== undefined) result.exitCode = exitCode;
  if (typeof metadata.diff === "string") result.diff = metadata.diff.replace(/^Index: .*\n=+\n/, "");
  session.timeMs = asTime(time.end) ?? lineTimeMs;
  session.finishTool(result);
}

function finishStep(session: Session, step: Fields): void {
  const tokens = asFields(step.tokens);
  const cache = asFields(tokens.cache);
  const stepTokens = tokens.total ?? sumKnown(tokens.input, tokens.output, tokens.reasoning, cache.read, cache.write);
  session.tokens = sumKnown(session.tokens, stepTokens);
  // Zero is what it prints for a model whose price it does not know.
  if (step.cost !== 0) session.costUsd = sumKnown(session.costUsd, step.cost);
  // There is no result line: the turn is over when a step ends without calling a tool.
  if (step.reason !== "tool-calls" && step.reason !== "unknown") session.finish(session.failure);
}

function readError(session: Session, error: Fields, stepped: boolean): void {
  const data = asFields(error.data);
  const name = asText(error.name);
  const code = `${name} ${asText(data.responseBody)}`;
  // Before its first step, this is all that it says of a model that it does not know.
  const otherwise = name === "UnknownError" && !stepped ? "setup" : "crash";
  const message = asText(data.message) || name;
  session.finish(session.classify({ message, status: asNumber(data.statusCode), code, otherwise }));
}
