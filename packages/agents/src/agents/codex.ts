import { oneLine } from "@ralph/core/system/text";
import type { ToolResult } from "../events.ts";
import { bypassRemedy } from "../failures/account.ts";
import { asFields, asNumber, asText, type Fields, sumKnown, textOfBlocks } from "../fields.ts";
import type { Session } from "../session.ts";
import type { Agent } from "./agent.ts";

export const codex: Agent = {
  title: "Codex",
  npmPackage: "@openai/codex",
  // A login shell would replace the PATH that it is given, and lose `ralph` and the tools that the gates use.
  argv: ["codex", "exec", "--json", "--dangerously-bypass-approvals-and-sandbox", "-c", "allow_login_shell=false"],
  helpCommand: "codex exec --help",
  loginHint: "Run `codex login`, or set a valid API key.",
  recognises: (record) =>
    /^(?:thread|turn|item)\.[a-z]+$/.test(asText(record.type)) ||
    (record.type === "error" && typeof record.message === "string" && !("timestamp" in record)),
  sessionIdOf: (record) => (record.type === "thread.started" ? asText(record.thread_id) : undefined),
  createReader: (session) => ({ read: (record) => read(session, record) }),
};

function read(session: Session, record: Fields): void {
  switch (record.type) {
    case "thread.started":
      session.start(asText(record.thread_id));
      break;
    case "turn.started":
      session.finished = false;
      break;
    case "item.started":
    case "item.updated":
      startTool(session, asFields(record.item));
      break;
    case "item.completed":
      completeItem(session, asFields(record.item));
      break;
    case "error":
      readError(session, asText(record.message));
      break;
    case "turn.completed": {
      const usage = asFields(record.usage);
      session.tokens = sumKnown(usage.input_tokens, usage.output_tokens);
      session.finish(null);
      break;
    }
    case "turn.failed": {
      const failure = session.classify({ message: asText(asFields(record.error).message) });
      session.finish(failure);
      break;
    }
  }
}

/** A retry, or the words of a `turn.failed` that is about to follow. */
function readError(session: Session, message: string): void {
  if (message.startsWith("Reconnecting")) {
    // A refusal is not final yet: behind a proxy, it gives up its WebSocket after a few, and HTTPS then works.
    const cause = session.classify({ message, otherwise: "outage" });
    session.retry(cause.hint ? { kind: "outage", message: cause.message } : cause, message);
    return;
  }
  const failure = session.classify({ message });
  if (failure.kind === "crash") session.notice(message);
  else session.retrying = failure;
}

function readWarning(session: Session, message: string): void {
  session.notice(message);
  if (/`(?:permission_profile|sandbox_mode)` is disallowed by requirements/.test(message))
    session.forbidden = { ...bypassRemedy(codex), message: oneLine(message, 500) };
}

const SHELL_WRAPPER = /^(?:\S*\/)?(?:ba|z|da)?sh -l?c /;
const QUOTED_PART = /'([^']*)'|"([^"\\]*(?:\\.[^"\\]*)*)"|\\(.)/gs;
const LONGEST_UNWRAPPED = 64 * 1024;

/** The command inside `bash -lc '...'`. */
function unwrapShell(command: string): string {
  const wrapper = SHELL_WRAPPER.exec(command)?.[0];
  if (!wrapper) return command;
  const word = command.slice(wrapper.length);
  if (word.length > LONGEST_UNWRAPPED) return word;
  if (/^'[^']*'$/.test(word)) return word.slice(1, -1);
  return word.replace(
    QUOTED_PART,
    (_, single?: string, double?: string, escaped?: string) =>
      single ?? escaped ?? (double ?? "").replace(/\\(["\\$`])/g, "$1"),
  );
}

function callOf(item: Fields): [name: string, input: unknown] | undefined {
  switch (item.type) {
    case "command_execution":
      return [item.type, { command: unwrapShell(asText(item.command)) }];
    case "file_change":
      return [item.type, { changes: item.changes }];
    case "web_search":
      return [item.type, { query: item.query }];
    case "todo_list":
      return [item.type, { items: item.items }];
    case "collab_tool_call":
      return [asText(item.tool), { prompt: item.prompt }];
    case "mcp_tool_call":
      return [`mcp__${asText(item.server)}__${asText(item.tool)}`, item.arguments];
    default:
      return undefined;
  }
}

/** False where the item is not a tool call. */
function startTool(session: Session, item: Fields): boolean {
  const id = asText(item.id);
  if (session.awaitsResult(id)) return true;
  const call = callOf(item);
  if (!call) return false;
  // Nothing in the stream shows a Stop hook, so any message may have been meant as the last.
  session.keepEnding(false);
  session.callTool(id, ...call);
  // The plan is one item that stays open to the end of the turn. Each update is a step of its own.
  if (item.type === "todo_list") session.finishTool({ id, failed: false, output: "" });
  return true;
}

function completeItem(session: Session, item: Fields): void {
  if (item.type === "agent_message") {
    session.keepEnding();
    session.say(asText(item.text));
  } else if (item.type === "reasoning") session.think(asText(item.text));
  else if (item.type === "error") readWarning(session, asText(item.message));
  else if (item.type !== "todo_list" && startTool(session, item)) session.finishTool(resultOf(item));
}

function resultOf(item: Fields): ToolResult {
  const output =
    asText(item.aggregated_output ?? asFields(item.error).message) || textOfBlocks(asFields(item.result).content);
  const exitCode = asNumber(item.exit_code);
  const failed = item.status === "failed" || item.status === "declined" || Boolean(exitCode);
  const result: ToolResult = { id: asText(item.id), failed, output };
  if (exitCode !== undefined) result.exitCode = exitCode;
  return result;
}
