import { oneLine } from "@ralph/core/system/text";
import type { Reader } from "../agents/agent.ts";
import type { AgentFailure } from "../events.ts";
import type { ApiError } from "../failures/classify.ts";
import { asAmount, asFields, asNumber, asText, type Fields, isFields, sumKnown } from "../fields.ts";
import { Fragments } from "../fragments.ts";
import type { Session } from "../session.ts";
import { offeredModels } from "./models.ts";
import { ToolCalls } from "./tool-calls.ts";

const LOGIN_NEEDED = -32000;

const EARLY_STOPS = new Map([
  ["max_tokens", "The model reached its limit of tokens."],
  ["max_turn_requests", "The agent reached its limit of requests in one turn."],
  ["refusal", "The model refused to go on."],
  ["cancelled", "The agent's turn was cancelled."],
]);

/** Reads the agent's half of the Agent Client Protocol. It needs none of the client's, which no log has. */
export class AcpReader implements Reader {
  private readonly session: Session;
  private readonly fragments: Fragments;
  private readonly tools: ToolCalls;
  private sessionId: unknown;
  private messageId: unknown;
  /** Copilot CLI sends its own notices and errors as the model's words, each in one piece, and then reports success. */
  private mixesInOwnWords = false;
  /** Such an error, unless more follows. */
  private possibleError = "";
  /** Set once the turn is over. What comes later does not take that back. */
  private ending: { failure: AgentFailure | null } | undefined;

  constructor(session: Session) {
    this.session = session;
    this.fragments = new Fragments(session);
    this.tools = new ToolCalls(session, () => this.flush());
  }

  read(record: Fields): void {
    const { session } = this;
    if (record.jsonrpc !== "2.0") return;
    const params = asFields(record.params);
    const update = asFields(params.update);
    const isOtherSession = Boolean(this.sessionId && params.sessionId) && params.sessionId !== this.sessionId;
    session.nested = isOtherSession || Boolean(asFields(update._meta).parentToolCallId);
    if (record.method === "session/update") this.readUpdate(update);
    else if (record.method === "session/request_permission") this.tools.readPermission(asFields(params.toolCall));
    else if (isFields(record.error)) this.readError(record.error, record.id);
    else if (isFields(record.result)) this.readResult(record.result);
    if (this.ending) Object.assign(session, { finished: true }, this.ending);
  }

  flush(): void {
    if (this.possibleError) this.fragments.add("text", this.possibleError);
    this.possibleError = "";
    this.fragments.flush();
  }

  private readUpdate(update: Fields): void {
    const { session } = this;
    // Qwen Code counts each request here, and nothing in its result.
    session.tokens = sumKnown(session.tokens, tokensIn(asFields(update._meta).usage));
    switch (update.sessionUpdate) {
      case "agent_message_chunk":
        this.readText(asText(asFields(update.content).text), update.messageId);
        break;
      case "agent_thought_chunk":
        this.readThought(asText(asFields(update.content).text));
        break;
      case "tool_call":
      case "tool_call_update":
        this.tools.readUpdate(update);
        break;
      case "plan":
        this.tools.readPlan(update.entries);
        break;
      case "usage_update": {
        // Its other fields are about the context window. Zero is the cost of a model whose price is not known.
        const { amount, currency } = asFields(update.cost);
        if (!session.nested && /^usd$/i.test(asText(currency))) session.costUsd = asAmount(amount) || session.costUsd;
        break;
      }
      case "notice":
        this.flush();
        session.notice([update.title, update.description].map(asText).filter(Boolean).join(": "));
        break;
    }
  }

  private readText(text: string, messageId: unknown): void {
    if (!text) return;
    if (this.possibleError) this.flush();
    if (!this.session.nested && messageId && messageId !== this.messageId) {
      this.endMessage();
      this.messageId = messageId;
    }
    const label = this.mixesInOwnWords ? /^(Info|Warning|Error): (?=\S+\s|\/)/.exec(text)?.[1] : undefined;
    if (label === "Error") this.possibleError = text;
    else if (!label || this.fragments.isInText) this.fragments.add("text", text);
    // It also names each file that it creates, which the tool call has shown.
    else if (!text.startsWith("Info: /")) this.session.notice(text.slice(`${label}: `.length));
  }

  private readThought(text: string): void {
    if (!text) return;
    if (this.possibleError || this.fragments.isInText) this.endMessage();
    this.fragments.add("thinking", text);
  }

  private endMessage(): void {
    this.flush();
    if (this.session.nested) return;
    this.session.keepEnding(false);
    this.session.finalText.replace("");
  }

  private readResult(result: Fields): void {
    const { session } = this;
    if ("protocolVersion" in result) this.mixesInOwnWords = asFields(result.agentInfo).name === "Copilot";
    else if (typeof result.sessionId === "string") {
      [this.sessionId, this.ending] = [result.sessionId, undefined];
      session.start(result.sessionId, modelIn(result));
    } else if (result.configOptions) session.start(asText(this.sessionId), modelIn(result));
    else if (typeof result.stopReason === "string") {
      session.tokens = tokensIn(result.usage) || session.tokens;
      this.end(this.failureOf(result.stopReason), result.stopReason === "cancelled");
    }
  }

  private failureOf(stopReason: string): AgentFailure | null {
    const error = this.possibleError.slice("Error: ".length);
    this.possibleError = "";
    if (error) return this.session.classify({ message: error, status: statusIn(error) });
    if (stopReason === "end_turn") return null;
    const message = EARLY_STOPS.get(stopReason) ?? `The agent ended its turn with "${oneLine(stopReason, 80)}".`;
    return { kind: "crash", message };
  }

  private readError(error: Fields, id: unknown): void {
    const apiError = describeError(error);
    // With no id, it answers no request.
    if (id === null || id === undefined) this.session.notice(apiError.message);
    else this.end(this.session.classify(apiError));
  }

  private end(failure: AgentFailure | null, wasCancelled = false): void {
    this.flush();
    this.ending = { failure };
    // Mostly that is its answer to a stop, and only the driver knows whether it is.
    if (wasCancelled) this.session.notice(failure?.message ?? "");
    else this.session.finish(failure);
  }
}

/** Qwen Code's ids hold more than the model, and its names are the usual ones. */
function modelIn(result: Fields): string | undefined {
  const { current, choices } = offeredModels(result) ?? {};
  return current?.endsWith(")") ? choices?.find(({ id }) => id === current)?.name : current;
}

function tokensIn(usage: unknown): number | null {
  const { totalTokens, inputTokens, outputTokens } = asFields(usage);
  return asAmount(totalTokens) ?? sumKnown(inputTokens, outputTokens);
}

function statusIn(message: string): number | undefined {
  const status = /(?:^|\bHTTP |\berror: )([45]\d\d)\b/i.exec(message)?.[1];
  return status ? Number(status) : undefined;
}

/** The protocol has a code for nothing but a login. Most errors are "Internal error", with the reason in `data`. */
function describeError({ code, message, data }: Fields): ApiError {
  const { message: inner, details, ...rest } = asFields(data);
  const [outer, reason] = [asText(message), asText(data) || asText(inner) || asText(details)];
  // Left in, these words would pass for an outage of the provider's.
  const headline = outer.replace(/^Internal error\b[.:]? ?/i, "");
  const text = headline.includes(reason) ? headline : [headline, reason].filter(Boolean).join(": ");
  return {
    message: text,
    // Gemini CLI gives the HTTP status as the code.
    status: statusIn(text) ?? statusIn(String(asNumber(code))),
    code: Object.values(rest).map(asText).join(" "),
    // Some use that code for any error of their own, so a wording outranks it.
    otherwise: code === LOGIN_NEEDED ? "auth" : "crash",
  };
}
