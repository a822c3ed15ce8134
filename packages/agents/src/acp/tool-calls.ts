import { oneLine } from "@ralph/core/system/text";
import type { ToolResult } from "../events.ts";
import { asFields, asList, asNumber, asText, type Fields } from "../fields.ts";
import type { Session } from "../session.ts";
import { describeCall } from "../tools/describe-call.ts";
import { filePathOf } from "../tools/tool-kinds.ts";

const MOST_DRAFTS = 100;

interface Call {
  /** One of the names in `tool-kinds.ts`, where the protocol's kind has one. */
  name: string;
  input: Fields;
  summary?: string;
  /** Its file or command is known. */
  hasSubject: boolean;
}

/** Puts together the protocol's tool calls, whose fields may arrive in several updates. */
export class ToolCalls {
  private readonly session: Session;
  private readonly beforeEvent: () => void;
  /** Calls that have begun, and whose input the model is still writing. */
  private readonly drafts = new Map<string, Fields>();

  constructor(session: Session, beforeEvent: () => void) {
    this.session = session;
    this.beforeEvent = beforeEvent;
  }

  readUpdate(update: Fields): void {
    const id = asText(update.toolCallId);
    const isOver = update.status === "completed" || update.status === "failed";
    if (update.sessionUpdate === "tool_call" || this.drafts.has(id))
      this.begin(id, update, isOver || update.status === "in_progress");
    if (!isOver) return;
    this.beforeEvent();
    this.session.finishTool(resultOf(id, update));
  }

  readPermission(toolCall: Fields): void {
    const id = asText(toolCall.toolCallId);
    // Some ask under an id that no update ever names.
    if (this.drafts.has(id)) this.begin(id, toolCall, true);
  }

  /** No tool call of the session's: a plan may follow the agent's last message, which then stays its last. */
  readPlan(entries: unknown): void {
    const input = { todos: entries };
    const call = { id: "plan", name: "todowrite", input, summary: describeCall("todowrite", input) };
    this.beforeEvent();
    this.session.emit({ type: "tool_call", call });
    this.session.emit({ type: "tool_result", call, result: { id: call.id, failed: false, output: "" } });
  }

  private begin(id: string, update: Fields, hasStarted: boolean): void {
    if (this.session.awaitsResult(id)) return;
    const given = Object.entries(update).filter(([, value]) => value !== null);
    const fields = { ...this.drafts.get(id), ...Object.fromEntries(given) };
    const { name, input, summary, hasSubject } = callOf(fields);
    if (!hasStarted && !hasSubject && this.drafts.size < MOST_DRAFTS) {
      this.drafts.set(id, fields);
      return;
    }
    this.drafts.delete(id);
    this.beforeEvent();
    this.session.callTool(id, name, input, summary);
  }
}

function callOf({ kind, title, rawInput, locations, content }: Fields): Call {
  const input = asFields(rawInput);
  const diff = asList(content)
    .map(asFields)
    .find(({ type }) => type === "diff");
  const path = asText(diff?.path) || filePathOf(input) || asText(asFields(asList(locations)[0]).path);
  if (kind === "execute") {
    const command = Array.isArray(input.command) ? input.command.join(" ") : asText(input.command);
    return { name: "bash", input: { ...input, command: command || asText(title) }, hasSubject: command !== "" };
  }
  if (kind === "edit" && diff) {
    const change = diff.oldText ? { oldString: diff.oldText, newString: diff.newText } : { content: diff.newText };
    return { name: diff.oldText ? "edit" : "write", input: { path, ...change }, hasSubject: true };
  }
  if ((kind === "edit" || kind === "read") && path) {
    const name = kind === "edit" && "content" in input ? "write" : kind;
    return { name, input: filePathOf(input) ? input : { ...input, path }, hasSubject: true };
  }
  if (kind === "fetch" && input.url) return { name: "webfetch", input, hasSubject: true };
  const name = kind === "search" ? "grep" : "tool";
  return { name, input, summary: oneLine(asText(title), 120) || undefined, hasSubject: Object.keys(input).length > 0 };
}

function resultOf(id: string, { status, content, rawOutput }: Fields): ToolResult {
  const raw = asFields(rawOutput);
  const shown = asList(content).map((item) => asText(asFields(asFields(item).content).text));
  // What is shown may be the output with labels around it.
  const output =
    asText(raw.output) || shown.filter(Boolean).join("\n") || asText(raw.content ?? raw.message ?? rawOutput);
  const exitCode = asNumber(
    raw.exitCode ?? raw.exit_code ?? asFields(raw.metadata).exit ?? asFields(asList(raw.contents)[0]).exitCode,
  );
  return { id, failed: status === "failed" || Boolean(exitCode), output, ...(exitCode !== undefined && { exitCode }) };
}
