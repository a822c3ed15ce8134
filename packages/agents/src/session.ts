import { oneLine } from "@ralph/core/system/text";
import type { AgentEvent, AgentFailure, EarlierEnding, ToolCall, ToolResult, UsageWindow } from "./events.ts";
import type { ApiError } from "./failures/classify.ts";
import { asFields } from "./fields.ts";
import { TextTail } from "./text-tail.ts";
import { commitsMade } from "./tools/call-effects.ts";
import { describeCall } from "./tools/describe-call.ts";
import { PendingCalls } from "./tools/pending-calls.ts";

/** One or two can be a login that is being renewed. */
const REFUSALS_TO_GIVE_UP = 3;
const ENDINGS_KEPT = 20;

interface SessionHost {
  emit(event: AgentEvent): void;
  classify(error: ApiError, timeMs: number | undefined): AgentFailure;
}

/** What is known of one agent session, in terms that are the same for every agent. */
export class Session {
  /** Of the line being read. */
  timeMs: number | undefined;
  nested = false;

  costUsd: number | null = null;
  tokens: number | null = null;
  usageWindows: UsageWindow[] | undefined;
  background: "none" | "commands" | "agents" = "none";
  /** It has given a result and done nothing since. */
  finished = false;
  /** That result was its answer to a signal. */
  interrupted = false;
  failure: AgentFailure | null = null;
  /** The error that it was retrying when it last spoke. */
  retrying: AgentFailure | null = null;
  /** It runs, but a policy keeps it from acting. Nothing that it says later changes that. */
  forbidden: AgentFailure | null = null;
  readonly finalText = new TextTail();
  readonly earlierEndings: EarlierEnding[] = [];

  private answered = false;
  private refusals = 0;
  private readonly pending = new PendingCalls();
  private readonly host: SessionHost;

  constructor(host: SessionHost) {
    this.host = host;
  }

  get fatalFailure(): AgentFailure | null {
    return this.forbidden ?? (this.refusals >= REFUSALS_TO_GIVE_UP ? this.retrying : null);
  }

  emit(event: AgentEvent): void {
    if (this.timeMs !== undefined) event.timeMs ??= this.timeMs;
    if (this.nested) event.nested = true;
    this.host.emit(event);
  }

  classify(error: ApiError): AgentFailure {
    return this.host.classify({ ...error, atStart: !this.answered }, this.timeMs);
  }

  start(sessionId: string, model = "", cwd = ""): void {
    if (this.finished) this.keepEnding();
    this.finished = false;
    this.emit({ type: "session", ...(sessionId && { sessionId }), ...(model && { model }), ...(cwd && { cwd }) });
  }

  /** The model has answered, so whatever went wrong before is over. */
  modelAnswered(): void {
    this.answered = true;
    this.finished = false;
    this.retrying = null;
    this.refusals = 0;
    if (!this.nested) this.failure = null;
  }

  /** The agent goes on after what may have been meant as its last message. */
  keepEnding(certain = true): void {
    const text = this.finalText.read();
    if (!/\S/.test(text) || text === this.earlierEndings.at(-1)?.text) return;
    if (this.earlierEndings.push({ text, certain }) <= ENDINGS_KEPT) return;
    // The first is the answer to the prompt itself, unless it is a mere remark.
    this.earlierEndings.splice(this.earlierEndings[0]?.certain ? 1 : 0, 1);
  }

  say(text: string): void {
    this.modelAnswered();
    if (!/\S/.test(text)) return;
    if (!this.nested) this.finalText.replace(text);
    this.emit({ type: "text", text });
  }

  think(text: string): void {
    this.modelAnswered();
    if (text) this.emit({ type: "thinking", text });
  }

  notice(text: string): void {
    if (text) this.emit({ type: "notice", text: oneLine(text, 500) });
  }

  callTool(id: string, name: string, input: unknown, summary = describeCall(name, asFields(input))): void {
    this.modelAnswered();
    // What it said before a tool call was not its last word.
    if (!this.nested) this.finalText.replace("");
    const call: ToolCall = { id, name, input, summary };
    this.pending.add(call, this.timeMs);
    this.emit({ type: "tool_call", call });
  }

  awaitsResult(id: string): boolean {
    return this.pending.has(id);
  }

  finishTool(result: ToolResult): void {
    const pending = this.pending.take(result.id);
    if (!pending) {
      this.emit({ type: "tool_result", result });
      return;
    }
    const { call, timeMs } = pending;
    const commits = commitsMade(call, result.output);
    if (commits) result.commits = commits;
    const event: AgentEvent = { type: "tool_result", result, call };
    if (timeMs !== undefined && this.timeMs !== undefined) event.durationMs = Math.max(0, this.timeMs - timeMs);
    this.emit(event);
  }

  retry(cause: AgentFailure, notice: string): void {
    this.finished = false;
    this.retrying = cause;
    this.refusals = cause.kind === "auth" ? this.refusals + 1 : 0;
    this.notice(notice);
  }

  finish(failure: AgentFailure | null, interrupted = false): void {
    this.finished = true;
    this.interrupted = interrupted;
    this.failure = failure;
    if (!interrupted) this.retrying = null;
    this.emit({ type: "result", costUsd: this.costUsd, tokens: this.tokens, failure });
  }
}
