import type { Narration } from "@ralph/agents/narrate-loop";
import { formatCost } from "@ralph/core/system/format";
import { count, oneLine } from "@ralph/core/system/text";
import type { RunEvent } from "@ralph/loop";
import { excerptOf, narrate } from "@ralph/loop";
import type { Output, Style } from "../output/output.ts";
import { fit } from "../output/table.ts";
import { runHeader } from "./header.ts";
import { LiveLines } from "./live-lines.ts";

export interface ViewOptions {
  verbosity: "quiet" | "normal" | "verbose";
  /** Redraw a status line in place. */
  live: boolean;
}

interface WorkerState {
  task: string;
  label: string;
  doing: string;
  /** How many more of the agent's lines may be shown; it refills with time. */
  allowance: number;
  allowanceAt: number;
  hidden: number;
  /** The lines of this iteration that showed a failure. */
  faults: string[];
}

const LOOKS: Record<Narration["tone"], { mark: string; style: Style | null }> = {
  heading: { mark: "", style: "bold" },
  plain: { mark: "  ", style: null },
  good: { mark: "✓ ", style: "green" },
  warning: { mark: "! ", style: "yellow" },
  bad: { mark: "✗ ", style: "red" },
};
const SPINNER = "⠋⠙⠹⠸⠼⠴⠦⠧⠇⠏";
const BURST_LINES = 200;
const LINES_PER_MS = 5 / 1000;
const FAILURE_LINES = 6;
/** A live line shows these, so the log need not. */
const PASSING_STEPS: RunEvent["type"][] = ["check_started", "check_waiting", "machine_step"];

function endsTask(event: RunEvent): boolean {
  if (event.type === "merge") return event.state === "needs_review" || event.state === "waiting";
  if (event.type === "iteration_finished") return event.outcome === "passed";
  return event.type === "task_done" || event.type === "task_blocked";
}

/** A reason ends on the gist of a failure, which is left out where the lines above it have shown that. */
function withoutRepeat(reason: string | null, shown: readonly string[]): string | null {
  if (!reason || shown.length === 0) return reason;
  const lines = shown.map((line) => oneLine(line, 600));
  const isShown = (rest: string): boolean =>
    lines.some((line) => line.includes(rest.slice(0, 40)) || (line.length > 8 && rest.startsWith(line.slice(0, 40))));
  const repeat = [...reason.matchAll(/^|: /g)].find((match) => isShown(reason.slice(match.index + match[0].length)));
  return repeat ? reason.slice(0, repeat.index) : reason;
}

/** Tells a run on standard output as it happens. */
export class RunView {
  readonly #output: Output;
  readonly #options: ViewOptions;
  readonly #live: LiveLines | null;
  readonly #startedAt = Date.now();
  readonly #workers = new Map<number, WorkerState>();
  #costUsd: number | null = null;
  #parallel = false;
  #batch = "";

  constructor(output: Output, options: ViewOptions) {
    this.#output = output;
    this.#options = options;
    this.#live = options.live && options.verbosity !== "quiet" ? new LiveLines(output, () => this.#liveLines()) : null;
  }

  readonly take = (event: RunEvent, number: number): void => {
    if (this.#options.verbosity === "quiet") {
      if (event.type === "notice" && event.level === "warning") this.#output.warn(event.text);
    } else if (event.type === "run_started") {
      this.#parallel = event.workers > 1 || event.fleet !== undefined;
      for (const line of runHeader(this.#output, event)) this.#print(line);
    } else if (event.type === "agent_output") {
      if (event.events.length > 0) this.#tellAgent(event, number);
    } else if (event.type === "merge_queue") this.#tellQueue(event);
    else if (event.type !== "run_ended") this.#tellLoop(event, number);
  };

  close(): void {
    this.#live?.close();
  }

  #worker(number: number): WorkerState {
    const worker = this.#workers.get(number) ?? {
      task: "",
      label: "",
      doing: "",
      allowance: BURST_LINES,
      allowanceAt: 0,
      hidden: 0,
      faults: [],
    };
    this.#workers.set(number, worker);
    return worker;
  }

  #tellAgent(event: RunEvent, number: number): void {
    const worker = this.#worker(number);
    // The clock is read only now and then, because an agent can print a million lines a second.
    if (worker.allowance < 1 && (worker.hidden < BURST_LINES || worker.hidden % 64 === 0)) {
      const now = performance.now();
      worker.allowance = Math.min(BURST_LINES, worker.allowance + (now - (worker.allowanceAt || now)) * LINES_PER_MS);
      worker.allowanceAt = now;
    }
    if (worker.allowance < 1 && this.#options.verbosity !== "verbose") return void worker.hidden++;
    worker.allowance--;
    for (const narration of narrate(event, Date.now())) {
      worker.doing = narration.text;
      const onlyLive = (number > 0 || this.#parallel) && this.#live && this.#options.verbosity !== "verbose";
      if (onlyLive) continue;
      this.#say(worker, narration, narration.tone === "plain");
      if (narration.tone === "bad") worker.faults = [narration.text];
    }
  }

  /** One line for each batch, in place of one for each of its branches. */
  #tellQueue(event: Extract<RunEvent, { type: "merge_queue" }>): void {
    const batch = event.checking.map(({ id }) => id).join();
    const worker = this.#worker(0);
    if (event.checking.length > 1 && batch !== this.#batch) {
      if (this.#parallel) worker.label = "[merge] ";
      for (const narration of narrate(event, Date.now())) this.#say(worker, narration);
    }
    this.#batch = batch;
  }

  #tellLoop(event: RunEvent, number: number): void {
    const worker = this.#worker(number);
    if (worker.hidden > 0)
      this.#say(worker, { text: `… ${count(worker.hidden, "more line")} in the log`, tone: "plain" }, true);
    Object.assign(worker, { hidden: 0, allowance: BURST_LINES, allowanceAt: 0 });
    if (event.type === "iteration_finished") this.#costUsd = event.totalCostUsd;
    if (event.type === "agent_started") worker.doing = `${event.agent} is working`;
    if (event.type === "iteration_started") {
      worker.task = `task ${event.position} of ${event.progress.total}`;
      worker.label = number > 0 ? `[${oneLine(event.task.id, 20)}] ` : "";
      if (number === 0) this.#print("");
    }
    if (event.type === "merge" && this.#parallel && number === 0) {
      worker.label = "[merge] ";
      if (event.state === "merging")
        worker.task = `merging ${event.others ? `${event.others + 1} branches` : oneLine(event.id)}`;
    }
    if (event.type === "merge" && event.others) return;
    if (event.type === "iteration_started") worker.faults = [];
    const told =
      event.type === "iteration_finished" ? { ...event, reason: withoutRepeat(event.reason, worker.faults) } : event;
    for (const narration of narrate(told, Date.now())) {
      if (event.type !== "notice") worker.doing = narration.text;
      if (PASSING_STEPS.includes(event.type) && this.#live) continue;
      const cost =
        event.type === "iteration_started" && this.#costUsd !== null ? ` · ${formatCost(this.#costUsd)} so far` : "";
      this.#say(worker, { ...narration, text: narration.text + cost }, PASSING_STEPS.includes(event.type));
    }
    if (event.type === "check_finished" && (event.binding || event.kind === "hook")) {
      worker.faults = excerptOf(event.output, FAILURE_LINES);
      for (const line of worker.faults) this.#say(worker, { text: `│ ${oneLine(line)}`, tone: "plain" }, true);
    }
    if ((number > 0 || this.#parallel) && endsTask(event)) Object.assign(worker, { task: "", label: "", doing: "" });
  }

  #say({ label }: WorkerState, { text, tone }: Narration, minor = false): void {
    const { mark, style } = LOOKS[tone];
    const { columns } = this.#output;
    const whole = `${label}${mark}${text}`;
    const line = minor && columns ? fit(whole, Math.max(20, columns - 9)) : whole;
    const look = minor ? "dim" : style;
    this.#print(
      `${this.#output.style("dim", this.#elapsed().padStart(7))} ${look ? this.#output.style(look, line) : line}`,
    );
  }

  #print(line: string): void {
    if (this.#live) this.#live.print(line);
    else this.#output.line(line);
  }

  /** "4:05", "1:04:05". */
  #elapsed(): string {
    const seconds = Math.floor((Date.now() - this.#startedAt) / 1000);
    const two = (value: number): string => String(value % 60).padStart(2, "0");
    const minutes = Math.floor(seconds / 60);
    return `${minutes < 60 ? minutes : `${Math.floor(minutes / 60)}:${two(minutes)}`}:${two(seconds)}`;
  }

  #liveLines(): string[] {
    const spinner = SPINNER[Math.floor(Date.now() / 120) % SPINNER.length];
    const hasWorkers = [...this.#workers.keys()].some((number) => number > 0);
    const cost = this.#costUsd === null ? [] : [formatCost(this.#costUsd)];
    return [...this.#workers]
      .filter(([number, { task, doing }]) => doing && (number > 0 || task || !hasWorkers))
      .sort(([a], [b]) => a - b)
      .map(([number, { task, doing }]) => {
        const facts = [...(number > 0 ? [`worker ${number}`] : []), task, ...cost, doing].filter(Boolean);
        return `${this.#elapsed().padStart(7)} ${spinner} ${facts.join(" · ")}`;
      });
  }
}
