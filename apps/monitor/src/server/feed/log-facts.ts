import type { AgentEvent, AgentFailure } from "@ralph/agents/events";
import { asAmount, asFields, asNumber, asText, sumKnown } from "@ralph/agents/fields";
import type { EndReason, LoopEvent } from "@ralph/agents/loop-events";
import { narrateAgentEvent } from "@ralph/agents/narrate-agent";
import { narrateLoopEvent } from "@ralph/agents/narrate-loop";
import { oneLine } from "@ralph/core/system/text";
import type { LoopState } from "../../lib/protocol.ts";
import type { Entry, LogReader } from "./log-reader.ts";
import type { Marker } from "./markers.ts";
import { ShortList } from "./short-list.ts";

const THINKING = "Thinking";

const label = (value: unknown, length = 200): string | null => oneLine(asText(value), length) || null;

/** What a log has said of its loop so far. `judgeHealth` adds what its silence says. */
export class LogFacts {
  currentIteration = 0;
  mode: string | null = null;
  branch: string | null = null;
  project: string | null = null;
  agent: string | null = null;
  task: LoopState["task"] = null;
  progress: LoopState["progress"] = null;
  /** When the log last told of progress, by its own clock. */
  progressAt = 0;
  isIterating = false;
  doing: LoopState["doing"] = null;
  waiting: LoopState["waiting"] = null;
  /** A script writes it, so another iteration may follow a result. */
  isScripted = false;
  /** Ralph or the script has said that it is over. */
  end: { reason: EndReason | null; succeeded: boolean; message: string; at: number } | null = null;
  /** The agent's result, where it has done nothing since. Ralph judges its agents itself, so its logs have none. */
  result: { failure: AgentFailure | null; message: string; at: number } | null = null;

  /** What has held back the task in hand, and what stays a trouble after the loop has moved on. */
  #setback: { text: string; command?: string } | null = null;
  #leftBehind: string | null = null;
  readonly #runningCalls = new ShortList<LoopState["doing"]>(50);
  /** Fixing a merge, and judging that fix, is no iteration, so only the agents tell its cost. */
  #isFixingMerge = false;
  #settledCostUsd: number | null = null;
  #session: { id: string | undefined; costUsd: number | null; begunAgain: boolean } | null = null;

  get costUsd(): number | null {
    return sumKnown(this.#settledCostUsd, this.#session?.costUsd);
  }

  get stuckOn(): string | null {
    return this.#setback?.text ?? this.#leftBehind;
  }

  learn(entry: Entry, at: number, reader: Pick<LogReader, "isRalphs" | "hasBackgroundWork">): void {
    if (entry.source === "ralph") this.#learnFromRalph(entry.event, at, entry.timeMs);
    else if (entry.source === "script") this.#learnFromScript(entry.marker, at);
    else {
      this.#followAgent(entry.event, at);
      if (!reader.isRalphs) this.#judgeAgent(entry.event, at, reader.hasBackgroundWork);
      else if (this.#isFixingMerge && entry.event.type === "result")
        this.#session = { id: undefined, costUsd: entry.event.costUsd, begunAgain: false };
    }
  }

  #followAgent(event: AgentEvent, at: number): void {
    if (event.type === "tool_call") {
      this.doing = { text: event.call.summary, since: at };
      this.#runningCalls.add(event.call.id, this.doing);
    } else if (event.type === "tool_result") {
      this.#runningCalls.take(event.result.id);
      this.doing = this.#runningCalls.oldest ?? { text: THINKING, since: at };
    } else if (event.type === "session" || event.type === "result") {
      this.#runningCalls.clear();
      this.doing = event.type === "session" ? { text: THINKING, since: at } : null;
    } else if (event.type === "notice") this.doing = { text: event.text, since: at };
  }

  #judgeAgent(event: AgentEvent, at: number, hasBackgroundWork: boolean): void {
    if (event.type === "session") {
      this.project = label(event.cwd?.split(/[\\/]/).findLast(Boolean)) ?? this.project;
      if (event.sessionId !== this.#session?.id) this.#settleCost();
      this.#session ??= { id: event.sessionId, costUsd: null, begunAgain: false };
      this.#session.begunAgain = true;
      this.#goOn();
    } else if (event.type === "tool_call" || event.type === "text") {
      this.#goOn();
      this.#setback = null;
    } else if (event.type === "result") {
      this.#addCost(event.costUsd);
      const { failure } = event;
      const message = narrateAgentEvent(event)?.text ?? "";
      this.#setback = failure && { text: message };
      this.waiting = failure?.kind === "usage_limit" ? { reason: message, until: failure.resetAtMs ?? null } : null;
      if (failure || !hasBackgroundWork) this.result = { failure, message, at };
      else this.doing = { text: "Waiting for its background work", since: at };
    }
  }

  /** A session's results each give its total so far. One that began again and cost no more is a new process. */
  #addCost(costUsd: number | null): void {
    const before = this.#session;
    if (costUsd === null) return;
    if (before?.id === undefined || (before.begunAgain && costUsd <= (before.costUsd ?? -1))) this.#settleCost();
    this.#session = { id: before?.id, costUsd, begunAgain: false };
  }

  #settleCost(): void {
    this.#settledCostUsd = this.costUsd;
    this.#session = null;
  }

  #goOn(): void {
    this.end = null;
    this.result = null;
    this.waiting = null;
  }

  #learnFromScript(marker: Marker, at: number): void {
    this.isScripted = true;
    if (marker.type === "iteration") {
      this.currentIteration = marker.number;
      this.#settleCost();
      this.end = null;
      // Some scripts print the line after an iteration, so it does not overrule that iteration's failure.
      if (!this.result?.failure) this.#goOn();
    } else if (marker.type === "end") {
      const succeeded = marker.succeeded && !this.result?.failure;
      this.end = { reason: null, succeeded, message: marker.message, at };
    } else this[marker.type] = marker.value;
  }

  #learnFromRalph(event: LoopEvent, at: number, writtenAt = at): void {
    const says = (): string => narrateLoopEvent(event, at)?.text ?? "";
    if ("progress" in event) {
      const { done, total, blocked } = asFields(event.progress);
      this.progress = { done: asAmount(done) ?? 0, total: asAmount(total) ?? 0, blocked: asAmount(blocked) ?? 0 };
      // A worker's log begins with a copy of the run's first line, however late that is.
      if (event.type !== "run_started") this.progressAt = writtenAt;
    }
    switch (event.type) {
      case "run_started":
        this.#goOn();
        this.project = label(event.project);
        this.branch = label(event.branch);
        this.mode = label(event.mode);
        this.agent = label(event.agent);
        break;
      case "iteration_started": {
        this.#isFixingMerge = false;
        const id = label(event.task.id) ?? "";
        if (id !== this.task?.id) this.#setback = null;
        const [position = 0, attempt = 1] = [asNumber(event.position), asNumber(event.attempt)];
        this.task = { id, title: label(event.task.title) ?? id, position, attempt };
        this.currentIteration = asNumber(event.iteration) ?? this.currentIteration;
        this.agent = label(event.agent) ?? this.agent;
        this.isIterating = true;
        this.waiting = null;
        break;
      }
      case "agent_started":
        this.#settleCost();
        this.#isFixingMerge ||= event.role === "merge";
        this.#runningCalls.clear();
        this.waiting = null;
        if (event.role !== "judge" && event.role !== "review") this.doing = { text: THINKING, since: at };
        break;
      case "check_started":
        this.doing = { text: says(), since: at };
        break;
      case "check_finished":
        this.doing = null;
        if (!event.passed && event.binding) this.#setback = { text: says(), command: event.command };
        else if (event.passed && event.command === this.#setback?.command) this.#setback = null;
        break;
      case "iteration_finished":
        this.isIterating = false;
        this.doing = null;
        this.#settledCostUsd = sumKnown(this.#settledCostUsd, event.costUsd);
        if (["refused", "no_change", "asked", "crashed", "timed_out"].includes(event.outcome))
          this.#setback = { text: says() };
        else if (event.outcome !== "cut_short" && !this.#setback?.command) this.#setback = null;
        break;
      case "task_done":
        this.#setback = null;
        break;
      case "task_blocked":
        this.#setback = null;
        this.#leftBehind = `Blocked: ${label(event.task.title, 100)} (${label(event.reason, 300)})`;
        break;
      case "merge":
        if (event.state === "needs_review") this.#leftBehind = says();
        this.doing = event.state === "merging" || event.state === "waiting" ? { text: says(), since: at } : null;
        break;
      case "waiting":
        this.waiting = { reason: label(event.detail, 300) ?? "", until: asNumber(event.untilMs) ?? null };
        break;
      case "resumed":
        this.waiting = null;
        break;
      case "run_ended": {
        const succeeded = event.exitCode === 0;
        this.end = {
          reason: label(event.reason) as EndReason,
          succeeded,
          message: label(event.message, 600) ?? "",
          at,
        };
        if (succeeded) [this.#setback, this.#leftBehind] = [null, null];
        break;
      }
    }
  }
}
