import type { AgentEvent, AgentFailure } from "@ralph/agents/events";
import { asAmount, asFields, asNumber, asText, sumKnown } from "@ralph/agents/fields";
import type { EndReason, LoopEvent, TaskRef } from "@ralph/agents/loop-events";
import { narrateAgentEvent } from "@ralph/agents/narrate-agent";
import { narrateLoopEvent } from "@ralph/agents/narrate-loop";
import { listSome, oneLine } from "@ralph/core/system/text";
import type { LoopState, Phase } from "../../lib/protocol.ts";
import type { Entry, LogReader } from "./log-reader.ts";
import type { Marker } from "./markers.ts";
import { ShortList } from "./short-list.ts";

type RalphEntry = Entry & { source: "ralph" };

export const SETBACKS = ["refused", "no_change", "asked", "crashed", "timed_out"];
const THINKING = "Thinking";
const STEPS: Phase[] = ["setting up", "working", "checking"];

export const label = (value: unknown, length = 200): string | null => oneLine(asText(value), length) || null;

/** What Ralph has said of a run as a whole. Its times are by the VM's clock. */
interface RunFacts {
  loopId: string;
  /** The folder that it works in, and the checkout that it was started in. */
  root: string;
  checkout: string;
  /** Its task list; null for a prompt. */
  file: string | null;
  startedMs: number;
  /** The project's note names it while it runs, as with no run of release 0.1.0. */
  isNoted: boolean;
}

type End = NonNullable<LoopState["ended"]> & { succeeded: boolean; at: number; writtenAt?: number };

/** What a log has said of its loop so far. `judgeHealth` adds what its silence says. */
export class LogFacts {
  currentIteration = 0;
  mode: string | null = null;
  branch: string | null = null;
  project: string | null = null;
  agent: string | null = null;
  /** Null for a log that Ralph did not write. */
  run: RunFacts | null = null;
  cwd: string | null = null;
  /** It was first read after its first file had been deleted. */
  lacksStart = false;
  /** When Ralph last wrote to it, by the VM's clock. */
  lastLineMs = 0;
  /** The cost of the whole run, as Ralph has last stated it; and what an agent has reported since. */
  statedCostUsd: number | null = null;
  unstatedCostUsd: number | null = null;
  task: LoopState["task"] = null;
  progress: LoopState["progress"] = null;
  /** When the log last told of progress, by its own clock. */
  progressAt = 0;
  phase: Phase | null = null;
  /** What the merge queue is checking, and how much waits behind that. */
  inQueue: string | null = null;
  doing: LoopState["doing"] = null;
  waiting: LoopState["waiting"] = null;
  /** A script writes it, so another iteration may follow a result. */
  isScripted = false;
  /** Ralph or the script has said that it is over. */
  end: End | null = null;
  /** The agent's result, where it has done nothing since. Ralph judges its agents itself, so its logs have none. */
  result: { failure: AgentFailure | null; message: string; at: number } | null = null;

  /** What has held back the task in hand, and a merge that stays a trouble after the loop has moved on. */
  #setback: { text: string; command?: string } | null = null;
  #leftBehind: string | null = null;
  readonly #runningCalls = new ShortList<LoopState["doing"]>(50);
  /** The calls since an iteration last began or ended. An iteration's own are booked with it. */
  #unbookedCostUsd: number | null = null;
  #settledCostUsd: number | null = null;
  #session: { id: string | undefined; costUsd: number | null; begunAgain: boolean } | null = null;

  /** Added up from the lines, for a log in which Ralph states none. */
  get costUsd(): number | null {
    return sumKnown(this.#settledCostUsd, this.#unbookedCostUsd, this.#session?.costUsd);
  }

  get stuckOn(): string | null {
    return this.#setback?.text ?? this.#leftBehind;
  }

  learn(entry: Entry, at: number, reader: Pick<LogReader, "isRalphs" | "hasBackgroundWork">): void {
    if (entry.source === "ralph") this.#learnFromRalph(entry, at);
    else if (entry.source === "script") this.#learnFromScript(entry.marker, at);
    else {
      this.#followAgent(entry.event, at);
      if (!reader.isRalphs) this.#judgeAgent(entry.event, at, reader.hasBackgroundWork);
      else if (entry.event.type === "result") {
        this.unstatedCostUsd = entry.event.costUsd;
        this.#session = { id: undefined, costUsd: entry.event.costUsd, begunAgain: false };
      }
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
      this.cwd = label(event.cwd, 1000) ?? this.cwd;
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
    [this.#session, this.#unbookedCostUsd] = [null, null];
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
      this.end = { reason: null, succeeded, message: marker.message, hint: null, at };
    } else this[marker.type] = marker.value;
  }

  #takeFigures({ event, figures, isRepeated }: RalphEntry): void {
    const stated = event.type === "run_ended" ? event.costUsd : figures.costUsd;
    this.statedCostUsd = asAmount(stated) ?? this.statedCostUsd;
    // These may come while the agent is still going, before Ralph has booked what it has reported.
    const isAside = isRepeated || event.type === "heartbeat" || event.type === "notice";
    if (!isAside) this.unstatedCostUsd = null;
  }

  #startRun(event: LoopEvent & { type: "run_started" }, { figures, isRepeated }: RalphEntry, writtenAt: number): void {
    this.#goOn();
    this.project = label(event.project);
    this.branch = label(event.branch);
    this.mode = label(event.mode);
    this.agent = label(event.agent);
    this.lacksStart = isRepeated;
    const root = asText(event.root);
    this.run ??= {
      loopId: asText(event.loopId).replace(/-worker-\d+$/, ""),
      root,
      checkout: asText(event.checkout) || root.replace(/\/\.worktrees\/[^/]+$/, ""),
      file: event.mode === "prompt" ? null : asText(event.source),
      startedMs: asNumber(figures.startedMs) ?? writtenAt,
      isNoted: event.checkout !== undefined,
    };
  }

  #takeTask(task: TaskRef, position: unknown, attempt: unknown): void {
    const id = label(task.id) ?? "";
    if (id !== this.task?.id) this.#setback = null;
    this.task = {
      id,
      title: label(task.title) ?? id,
      position: asNumber(position) ?? 0,
      attempt: asNumber(attempt) ?? 1,
    };
    this.waiting = null;
  }

  #learnFromRalph(entry: RalphEntry, at: number): void {
    const { event, timeMs: writtenAt = at } = entry;
    this.lastLineMs = writtenAt;
    this.#takeFigures(entry);
    if (entry.isRepeated && this.run && !this.lacksStart) return;
    const says = (): string => narrateLoopEvent(event, at)?.text ?? "";
    if ("progress" in event) {
      const { done, total, blocked } = asFields(event.progress);
      this.progress = { done: asAmount(done) ?? 0, total: asAmount(total) ?? 0, blocked: asAmount(blocked) ?? 0 };
      // A worker's log begins with a copy of the run's first line, however late that is.
      if (event.type !== "run_started" && !entry.isRepeated) this.progressAt = writtenAt;
    }
    switch (event.type) {
      case "run_started":
        this.#startRun(event, entry, writtenAt);
        break;
      case "task_taken":
        this.#takeTask(event.task, 0, 1);
        this.phase = "setting up";
        this.doing = { text: "Making its worktree ready", since: at };
        break;
      case "iteration_started":
        if (!entry.isRepeated) this.#settleCost();
        this.#takeTask(event.task, event.position, event.attempt);
        this.currentIteration = asNumber(event.iteration) ?? this.currentIteration;
        this.agent = label(event.agent) ?? this.agent;
        this.phase = "working";
        break;
      case "machine_step":
        this.phase = STEPS.find((step) => step === event.step) ?? null;
        this.doing = { text: `On ${label(event.machine)}`, since: at };
        break;
      case "agent_started":
        this.#unbookedCostUsd = sumKnown(this.#unbookedCostUsd, this.#session?.costUsd);
        this.#session = null;
        this.#runningCalls.clear();
        this.waiting = null;
        if (event.role !== "judge" && event.role !== "review") this.doing = { text: THINKING, since: at };
        break;
      case "check_started":
        if (this.phase !== "merging" && event.kind !== "hook")
          this.phase = event.kind === "setup" ? "setting up" : "checking";
        this.doing = { text: says(), since: at };
        break;
      case "check_waiting":
        this.doing = { text: says(), since: at };
        break;
      case "merge_queue": {
        const titles = listSome(
          event.checking.map(({ title }) => title),
          3,
        );
        this.inQueue = label(
          [titles, event.waiting.length > 0 && `${event.waiting.length} waiting`].filter(Boolean).join(" · "),
        );
        break;
      }
      case "check_finished":
        this.doing = null;
        if (!event.passed && event.binding) this.#setback = { text: says(), command: event.command };
        else if (event.passed && event.command === this.#setback?.command) this.#setback = null;
        break;
      case "iteration_finished":
        this.phase = null;
        [this.#session, this.#unbookedCostUsd] = [null, null];
        this.doing = null;
        this.#settledCostUsd = sumKnown(this.#settledCostUsd, event.costUsd);
        if (SETBACKS.includes(event.outcome)) this.#setback = { text: says() };
        else if (event.outcome !== "cut_short" && !this.#setback?.command) this.#setback = null;
        break;
      case "task_done":
      case "task_blocked":
        this.#setback = null;
        break;
      case "merge":
        if (event.state === "needs_review") this.#leftBehind = says();
        this.phase = event.state === "merging" ? "merging" : null;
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
          hint: label(event.hint, 600),
          at,
          writtenAt,
        };
        if (succeeded) [this.#setback, this.#leftBehind] = [null, null];
        break;
      }
    }
  }
}
