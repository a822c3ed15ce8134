import { formatDuration } from "@ralph/core/system/format";
import { oneLine } from "@ralph/core/system/text";
import type { AgentFailure } from "../events.ts";
import { bypassRemedy } from "../failures/account.ts";
import type { ApiError } from "../failures/classify.ts";
import { asAmount, asFields, asList, asNumber, asText, asTime, type Fields, isFields, sumKnown } from "../fields.ts";
import type { Session } from "../session.ts";
import type { Agent, Reader } from "./agent.ts";
import { claudeToolResult } from "./claude-tools.ts";

/** Sub-agents interleave their lines, so a message's blocks need not be neighbours. */
const MESSAGES_REMEMBERED = 32;
const BYPASS_FLAG = "--dangerously-skip-permissions";

export const claude: Agent = {
  title: "Claude Code",
  npmPackage: "@anthropic-ai/claude-code",
  argv: ["claude", "-p", "--output-format", "stream-json", "--verbose", BYPASS_FLAG],
  helpCommand: "claude --help",
  budgetFlag: "--max-budget-usd",
  reportsWhenInterrupted: true,
  loginHint: "Run `claude` and log in with /login, or set a valid ANTHROPIC_API_KEY.",
  recognises(record) {
    switch (record.type) {
      case "assistant":
      case "user":
        return isFields(record.message);
      case "system":
        return typeof record.subtype === "string";
      case "result":
        return "subtype" in record || "is_error" in record;
      default:
        return record.type === "rate_limit_event" || record.type === "stream_event" || record.type === "tool_progress";
    }
  },
  sessionIdOf: (record) => (record.subtype === "init" ? asText(record.session_id) : undefined),
  createReader: (session, argv) => new ClaudeReader(session, argv),
};

const PLAN_WINDOW = /^(?:five_hour|seven_day(?:_opus|_sonnet)?)$/;

function limitName(type: string): string {
  if (!PLAN_WINDOW.test(type)) return "usage limit";
  return `${type.replace("five_hour", "5-hour").replace("seven_day", "weekly").replace("_", " ")} usage limit`;
}

const usageTokens = (usage: Fields): number | null =>
  sumKnown(usage.input_tokens, usage.cache_creation_input_tokens, usage.cache_read_input_tokens, usage.output_tokens);

/** Unlike the result's `usage`, this includes sub-agents and compaction. */
function modelUsageTokens(modelUsage: Fields): number | null {
  return Object.values(modelUsage)
    .map(asFields)
    .reduce<number | null>(
      (sum, model) =>
        sumKnown(
          sum,
          model.inputTokens,
          model.outputTokens,
          model.cacheReadInputTokens,
          model.cacheCreationInputTokens,
        ),
      null,
    );
}

class ClaudeReader implements Reader {
  private readonly session: Session;
  private readonly countedMessages: unknown[] = [];
  /** From the lines that come before a failed result, which say more than it does. */
  private errorCode = "";
  private reset: ApiError["reset"];
  private readonly expectsBypass: boolean;

  constructor(session: Session, argv: readonly string[]) {
    this.session = session;
    this.expectsBypass = argv.includes(BYPASS_FLAG) && !argv.some((arg) => arg.startsWith("--permission-mode"));
  }

  read(record: Fields): void {
    const { type } = record;
    if (type === "stream_event" || type === "tool_progress") return;
    this.session.timeMs = asTime(record.timestamp ?? record.written_at);
    this.session.nested = typeof record.parent_tool_use_id === "string";
    if (type === "assistant") this.readAssistant(record);
    else if (type === "user") this.readUser(record);
    else if (type === "system") this.readSystem(record);
    else if (type === "rate_limit_event") this.readLimit(asFields(record.rate_limit_info));
    else if (type === "result" && !this.session.nested) this.readResult(record);
  }

  private readAssistant(record: Fields): void {
    const { session } = this;
    const message = asFields(record.message);
    // The CLI's own words about an error, dressed as the model's.
    if (message.model === "<synthetic>") {
      const text = asText(asFields(asList(message.content)[0]).text);
      if (session.nested || !record.error) session.notice(text);
      else {
        this.errorCode = asText(record.error);
        session.failure = this.classify({ message: text, code: this.errorCode });
      }
      return;
    }
    this.errorCode = "";
    this.countTokens(message);
    for (const item of asList(message.content)) {
      const block = asFields(item);
      if (block.type === "text") session.say(asText(block.text));
      else if (block.type === "thinking") session.think(asText(block.thinking));
      else if (block.type === "tool_use") session.callTool(asText(block.id), asText(block.name), block.input);
    }
  }

  /** The estimate that stands if it is killed before its result. Each block repeats its message's usage. */
  private countTokens(message: Fields): void {
    const id = asText(message.id).slice(0, 100);
    if (id && this.countedMessages.includes(id)) return;
    if (this.countedMessages.push(id) > MESSAGES_REMEMBERED) this.countedMessages.shift();
    this.session.tokens = sumKnown(this.session.tokens, usageTokens(asFields(message.usage)));
  }

  private readUser(record: Fields): void {
    const { content } = asFields(record.message);
    const text = asText(content) || asText(asFields(asList(content)[0]).text);
    const isStopHook = asFields(record.hook_feedback).event === "Stop" || text.startsWith("Stop hook feedback");
    if (isStopHook && !this.session.nested) this.session.keepEnding();
    for (const item of asList(content)) {
      const block = asFields(item);
      if (block.type === "tool_result")
        this.session.finishTool(claudeToolResult(block, asFields(record.tool_use_result)));
    }
  }

  private readSystem(record: Fields): void {
    const { session } = this;
    switch (record.subtype) {
      case "init":
        session.start(asText(record.session_id), asText(record.model), asText(record.cwd));
        this.checkMode(asText(record.permissionMode));
        break;
      case "background_tasks_changed": {
        const areCommands = asList(record.tasks).map((task) => asFields(task).task_type === "local_bash");
        session.background = areCommands.includes(false) ? "agents" : areCommands.length > 0 ? "commands" : "none";
        break;
      }
      case "api_retry":
        this.readRetry(record);
        break;
      case "compact_boundary":
        session.notice("The context was full and has been summarised");
        break;
      case "informational":
        session.notice(asText(record.content));
        break;
    }
  }

  /** Where bypass is switched off, it drops the flag without a word, and then refuses every edit. */
  private checkMode(mode: string): void {
    if (!this.expectsBypass || !mode || mode === "bypassPermissions") return;
    const message = `Permission bypass is switched off (disableBypassPermissionsMode), so it started in "${oneLine(mode, 40)}" mode.`;
    this.session.forbidden = { ...bypassRemedy(claude), message };
  }

  private readRetry(record: Fields): void {
    const status = asNumber(record.error_status);
    const code = asText(record.error);
    const message = status ? `The API answered ${status} (${code.replaceAll("_", " ")})` : "The API did not answer";
    const attempt = `${asNumber(record.attempt) ?? "?"} of ${asNumber(record.max_retries) ?? "?"}`;
    this.session.retry(
      this.classify({ message, status, code, otherwise: "outage" }),
      `${message}; retry ${attempt} in ${formatDuration(asNumber(record.retry_delay_ms) ?? 0)}`,
    );
  }

  private readLimit(limit: Fields): void {
    const name = limitName(asText(limit.rateLimitType));
    this.readWindows(limit);
    const rejected = limit.status === "rejected" && limit.isUsingOverage !== true;
    const resetsAt = asNumber(limit.resetsAt);
    this.reset =
      rejected && resetsAt ? { atMs: resetsAt * 1000, ofPlan: limit.rateLimitType !== "overage" } : undefined;
    if (rejected) {
      this.session.retrying = this.classify({ message: `The ${name} is reached` });
    } else if (limit.status === "allowed_warning") {
      const used = asAmount(limit.utilization);
      this.session.notice(`${used ? `${Math.round(used * 100)}%` : "Most"} of the ${name} is used`);
    }
  }

  /** Newer versions list every window. Older ones give a share only with a warning, for the window that it is about. */
  private readWindows(limit: Fields): void {
    const windows = Object.entries({ [asText(limit.rateLimitType)]: limit, ...asFields(limit.unifiedWindows) });
    for (const [type, window] of windows) {
      const [share, resetsAt] = [asNumber(asFields(window).utilization), asNumber(asFields(window).resetsAt)];
      if (share === undefined || !resetsAt || !PLAN_WINDOW.test(type)) continue;
      const name = limitName(type);
      const others = this.session.usageWindows?.filter((other) => other.name !== name) ?? [];
      this.session.usageWindows = [...others, { name, share, resetAtMs: resetsAt * 1000 }];
    }
  }

  private classify(error: ApiError): AgentFailure {
    return this.session.classify({ ...error, reset: this.reset });
  }

  private readResult(record: Fields): void {
    const { session } = this;
    session.costUsd = asAmount(record.total_cost_usd) ?? session.costUsd;
    session.tokens =
      modelUsageTokens(asFields(record.modelUsage)) ?? usageTokens(asFields(record.usage)) ?? session.tokens;
    if (record.is_error === true || asText(record.subtype).startsWith("error")) {
      const interrupted = asText(record.terminal_reason).startsWith("aborted");
      session.finish(
        interrupted ? { kind: "crash", message: "Claude Code was interrupted." } : this.failureOf(record),
        interrupted,
      );
      return;
    }
    if (typeof record.result === "string") session.finalText.replace(record.result);
    session.finish(null);
  }

  private failureOf(result: Fields): AgentFailure {
    const errors = asList(result.errors).map(asText).join(" ");
    if (result.subtype === "error_max_budget_usd") {
      return { kind: "budget", message: oneLine(errors) || "Reached its budget" };
    }
    if (result.subtype === "error_max_turns") {
      return { kind: "crash", message: oneLine(errors) || "Reached its turn limit" };
    }
    return this.classify({
      message: errors || asText(result.result),
      status: asNumber(result.api_error_status),
      code: `${this.errorCode} ${asText(result.api_error)} ${asText(result.terminal_reason)}`,
    });
  }
}
