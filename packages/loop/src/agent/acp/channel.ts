// Carries a conversation over an agent's standard input and output, and knows what it means when they end.
import type { Writable } from "node:stream";
import type { AnyMessage } from "@agentclientprotocol/sdk";
import type { AgentExit, AgentFailure } from "@ralph/agents/events";
import { crashOf } from "@ralph/agents/failures/classify";
import { asFields, type Fields } from "@ralph/agents/fields";
import { messageOf } from "@ralph/core/system/errno";
import { formatDuration } from "@ralph/core/system/format";
import type { Channel, Start } from "../agent-process.ts";
import { breach, Conversation, isAgentsError, type Request } from "./conversation.ts";

/** Long enough for `npx` to fetch an agent. */
const START_LIMIT_MS = 180_000;
/** For the answer to a cancel, which may hold the turn's tokens. */
const CANCEL_GRACE_MS = 3000;
const MOST_UNANSWERED = 10_000;
const MODELS_UPDATES: readonly unknown[] = ["agent_message_chunk", "agent_thought_chunk", "tool_call"];

/** What is known of an agent from one turn to the next. */
interface Habits {
  hasEverWorked: boolean;
  retriesSilently: boolean;
}

export class AcpChannel implements Channel {
  readonly argv: string[];
  readonly signal: AbortSignal;
  readonly #start: Start;
  readonly #request: Request;
  readonly #habits: Habits;
  readonly #kill = new AbortController();
  readonly #awaitedIds = new Set<unknown>();
  readonly #timers: NodeJS.Timeout[] = [];
  #conversation: Conversation;
  #incoming: ReadableStreamDefaultController<AnyMessage> | undefined;
  #held: Promise<void> | undefined;
  #unanswered = 0;
  #hasExited = false;
  #hasModelAnswered = false;
  /** Why Ralph broke it off. */
  #fault: AgentFailure | null = null;

  constructor(start: Start, request: Request, habits: Habits) {
    this.argv = start.argv;
    this.signal = this.#kill.signal;
    this.#start = start;
    this.#request = request;
    this.#habits = habits;
    this.#conversation = new Conversation(request);
    if (start.ending.aborted) this.#kill.abort();
    start.ending.addEventListener("abort", () => {
      if (this.#conversation.cancel()) this.#after(CANCEL_GRACE_MS, () => this.#kill.abort());
      else this.#kill.abort();
    });
    this.#after(START_LIMIT_MS, () => {
      if (!this.#conversation.hasPrompted) this.#breakOff(this.#silence(`within ${formatDuration(START_LIMIT_MS)}`));
    });
  }

  /** Called anew where the sandbox needs a second try to start. */
  readonly stdin = (input: Writable): void => {
    const conversation = new Conversation(this.#request);
    this.#conversation = conversation;
    this.#endIncoming();
    const readable = new ReadableStream<AnyMessage>({
      start: (controller) => {
        this.#incoming = controller;
      },
      cancel: () => {
        if (this.#conversation === conversation) this.#incoming = undefined;
      },
    });
    const writable = new WritableStream<AnyMessage>({ write: (message) => this.#send(input, message) });
    const end = (fault: AgentFailure | null): void => {
      conversation.isOver = true;
      if (fault) this.#breakOff(fault);
      // An agent takes the end of its input as the sign to exit.
      if (this.#start.ending.aborted) this.#kill.abort();
      else input.end();
    };
    this.#held = conversation.hold({ readable, writable }).then(end, (error) => {
      const { name } = this.#request;
      // The parser makes a failure of an error that is well formed. The SDK's own error quotes the message.
      if (isAgentsError(error)) end("jsonrpc" in asFields(error.data) ? breach(name, "its answer is not valid") : null);
      else if (this.#conversation === conversation && !this.#hasExited) end(breach(name, messageOf(error)));
    });
  };

  #send(input: Writable, message: AnyMessage): Promise<void> {
    if (!("method" in message)) this.#unanswered--;
    else if ("id" in message) this.#awaitedIds.add(message.id);
    // Where the agent has gone, its exit tells more than the failed write.
    return new Promise((resolve) => input.write(`${JSON.stringify(message)}\n`, () => resolve()));
  }

  /** The SDK gets only what needs an answer, or is one. It would queue a flood of updates, and print what it finds odd. */
  receive(record: Fields): void {
    this.#hasModelAnswered ||= MODELS_UPDATES.includes(asFields(asFields(record.params).update).sessionUpdate);
    if (record.jsonrpc !== "2.0" || !("id" in record) || this.#fault) return;
    const isRequest = "method" in record;
    if (!isRequest && !this.#awaitedIds.delete(record.id)) return;
    if (isRequest && ++this.#unanswered > MOST_UNANSWERED)
      this.#breakOff(breach(this.#request.name, "it sends requests, and does not wait for the answers"));
    else this.#incoming?.enqueue(record as AnyMessage);
  }

  /** An update can be done without. Anything else would be waited for in vain. */
  noteCutLine(line: string): void {
    const head = line.slice(0, 200);
    if (head.startsWith("{") && !head.includes("session/update"))
      this.#breakOff(breach(this.#request.name, "it sent a message of more than 8 MB"));
  }

  async close(): Promise<{ wasEnded: boolean }> {
    this.#hasExited = true;
    this.#endIncoming();
    await this.#held;
    for (const timer of this.#timers) clearTimeout(timer);
    return { wasEnded: this.#conversation.isCancelled };
  }

  failureOf(parsed: AgentFailure | null, exit: AgentExit, timedOut: boolean): AgentFailure | null {
    const failure = this.#fault ?? this.#failureAtExit(parsed, exit, timedOut);
    this.#habits.hasEverWorked ||= this.#conversation.hasPrompted;
    if (failure?.kind !== "crash" || this.#habits.hasEverWorked) return failure;
    // It never saw the task, so the next one would fare no better.
    const hint = `Check that \`${this.argv.join(" ")}\` starts an agent in ACP mode, and that it is set up and up to date.`;
    return { kind: "setup", message: failure.message, hint };
  }

  #failureAtExit(parsed: AgentFailure | null, exit: AgentExit, timedOut: boolean): AgentFailure | null {
    const { hasPrompted, isOver } = this.#conversation;
    if (parsed && parsed.kind !== "crash") return parsed;
    if (timedOut && !hasPrompted) return this.#silence("before its timeout");
    if (timedOut && !this.#hasModelAnswered && this.#habits.retriesSilently)
      return {
        kind: "outage",
        message: "The model never answered. The agent may have been waiting out a usage limit.",
      };
    if (isOver || exit.endedByRalph) return parsed;
    const when = hasPrompted ? "In the middle of its turn" : "Before it had opened a session";
    return {
      kind: "crash",
      message: crashOf(exit).message.replace(/^The agent/, () => `${when}, ${this.#request.name}`),
    };
  }

  #silence(when: string): AgentFailure {
    return { kind: "crash", message: `${this.#request.name} did not open a session ${when}.` };
  }

  #breakOff(fault: AgentFailure): void {
    this.#fault ??= fault;
    this.#start.giveUp();
  }

  #endIncoming(): void {
    this.#incoming?.close();
    this.#incoming = undefined;
  }

  #after(ms: number, action: () => void): void {
    this.#timers.push(setTimeout(action, ms).unref());
  }
}
