import { asAmount, asNumber, sumKnown } from "@ralph/agents/fields";
import type { LoopEvent, TaskRef } from "@ralph/agents/loop-events";
import type { NotedTask } from "@ralph/agents/project-note";
import { describeFlag } from "@ralph/core/state/flag-text";
import type { Setback, Stretch } from "../../lib/protocol.ts";
import { kindOfTool } from "../../lib/row-kinds.ts";
import { label, SETBACKS } from "./log-facts.ts";
import type { Entry } from "./log-reader.ts";
import { cursorOf, type Place } from "./place.ts";

const MOST_KEPT = 5000;
const USES_NO_ATTEMPT = ["cut_short", "progress"];

export type StoryTask = NotedTask & { asks: boolean; flags: string[] };

function keep<Item>(items: Item[], item: Item): void {
  if (items.push(item) > MOST_KEPT) items.shift();
}

/** The course of one log: its tasks, how its time was spent, and what went wrong. */
export class LogStory {
  /** By title, since ids change as a list is edited. */
  readonly tasks = new Map<string, StoryTask>();
  readonly stretches: Stretch[] = [];
  readonly setbacks: Setback[] = [];
  /** Stretches or setbacks have had to make room. */
  get isCut(): boolean {
    return this.stretches.length === MOST_KEPT;
  }

  /** An agent has ended its work, so the loop has a cost, known or not. */
  get hasCalledAgent(): boolean {
    return this.stretches.some(({ kind, to }) => kind === "work" && to !== null);
  }

  #task: TaskRef | null = null;
  #open: Stretch | null = null;
  #lastEdit: Place | null = null;
  #failedCheck: Place | null = null;

  learn(entry: Entry, place: Place): void {
    if (entry.source === "ralph") {
      if (!entry.isRepeated || this.stretches.length === 0) this.#learnFromRalph(entry.event, place);
    } else if (entry.source === "script") return;
    else if (entry.event.type === "tool_call") {
      if (kindOfTool(entry.event.call.name) === "edit") this.#lastEdit = place;
    } else if (entry.event.type === "session" && !this.#open) this.#begin("work", "Agent", place);
    else if (entry.event.type === "result" && this.#open?.kind === "work")
      this.#end(place, entry.event.failure !== null);
  }

  #learnFromRalph(event: LoopEvent, place: Place): void {
    switch (event.type) {
      case "task_taken":
        this.#task = this.#entryOf(event.task);
        this.#begin("setup", "Setting up", place);
        break;
      case "iteration_started":
        if (label(event.task.title) !== this.#task?.title) this.#lastEdit = null;
        this.#task = Object.assign(this.#entryOf(event.task), { status: "open", asks: false });
        this.#failedCheck = null;
        break;
      case "machine_step": {
        const machine = label(event.machine);
        const kind = event.step === "working" ? "work" : event.step === "checking" ? "check" : "setup";
        if (this.#task) Object.assign(this.#task, { machine });
        this.#begin(kind, `${this.#task?.title ?? "Agent"}, on ${machine}`, place);
        break;
      }
      case "agent_started":
        if (event.role === "build") this.#begin("work", this.#task?.title ?? "Agent", place);
        if (event.role === "merge") this.#begin("merge", "Fixing a merge", place);
        break;
      case "check_started":
        this.#begin(event.kind === "setup" ? "setup" : "check", label(event.command) ?? "", place);
        break;
      case "check_finished":
        if (!event.passed && event.binding) this.#failedCheck ??= place;
        if (!event.passed && this.#open) this.#open.cursor = cursorOf(place);
        this.#end(place, !event.passed);
        break;
      case "iteration_finished":
        this.#finishIteration(event, place);
        break;
      case "task_done": {
        const proof = label(event.proof) ?? (event.verified ? "checked" : "unverified");
        Object.assign(this.#entryOf(event.task), { status: "done", proof, commit: label(event.commit), reason: null });
        break;
      }
      case "task_flagged":
        keep(this.#entryOf(event.task).flags, label(describeFlag(event.flag)) ?? "");
        break;
      case "task_blocked": {
        const asks = event.isQuestion === true;
        Object.assign(this.#entryOf(event.task), { status: "blocked", reason: label(event.reason, 2000), asks });
        break;
      }
      case "merge":
        if (event.state === "merging") this.#begin("merge", `Merging ${label(event.id)}`, place);
        else if (event.state !== "queued") this.#end(place, event.state === "needs_review");
        break;
      case "waiting":
        this.#begin("wait", label(event.detail) ?? "Waiting", place);
        break;
      case "resumed":
      case "run_ended":
        this.#end(place, false);
        break;
    }
  }

  #finishIteration(event: LoopEvent & { type: "iteration_finished" }, place: Place): void {
    const { outcome } = event;
    const task = this.#entryOf(event.task);
    this.#end(place, outcome === "crashed" || outcome === "timed_out");
    task.attempts += Number(!USES_NO_ATTEMPT.includes(outcome));
    task.seconds += (asAmount(event.durationMs) ?? 0) / 1000;
    task.costUsd = sumKnown(task.costUsd, event.costUsd);
    if (!SETBACKS.includes(outcome)) return;
    task.reason = label(event.reason, 600);
    keep(this.setbacks, {
      task: { id: task.id, title: task.title },
      iteration: asNumber(event.iteration) ?? 0,
      outcome,
      reason: task.reason,
      at: place.timestamp,
      cursor: cursorOf(place),
      failedCheck: this.#failedCheck && cursorOf(this.#failedCheck),
      lastEdit: this.#lastEdit && cursorOf(this.#lastEdit),
    });
  }

  #entryOf(ref: TaskRef): StoryTask {
    const [id, title] = [label(ref.id) ?? "", label(ref.title) ?? ""];
    const known = this.tasks.get(title);
    if (known) return Object.assign(known, { id });
    const blank = { proof: null, attempts: 0, seconds: 0, costUsd: null, reason: null, commit: null, asks: false };
    const task: StoryTask = { id, title, status: "open", flags: [], ...blank };
    if (this.tasks.size < MOST_KEPT) this.tasks.set(title, task);
    return task;
  }

  #begin(kind: Stretch["kind"], text: string, place: Place): void {
    this.#end(place, false);
    const { timestamp: from, worker = 0 } = place;
    this.#open = { kind, label: text, from, to: null, failed: false, worker, cursor: cursorOf(place) };
    keep(this.stretches, this.#open);
  }

  #end({ timestamp }: Place, failed: boolean): void {
    if (this.#open) Object.assign(this.#open, { to: Math.max(timestamp, this.#open.from), failed });
    this.#open = null;
  }
}
