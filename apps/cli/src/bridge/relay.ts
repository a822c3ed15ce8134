import { join } from "node:path";
import type { CheckKind, LoopEvent } from "@ralph/agents/loop-events";
import type { BridgeNews, IterationReport } from "@ralph/core/bridge/events";
import { loadState } from "@ralph/core/state/ledger";
import { tryGit } from "@ralph/core/system/git";
import type { Listener, RunEvent } from "@ralph/loop";
import { narrate } from "@ralph/loop";
import type { EngineInputs } from "../run/engine.ts";
import type { Notify } from "./protocol.ts";

interface OpenIteration {
  attemptId: string;
  logPath: string;
  agent: string;
  /** Tasks of the list that were not done when it began. */
  tasksLeft: number;
  passed: Partial<Record<CheckKind, boolean>>;
}

/** Turns the engine's events for one run into the bridge's, in order. */
export class Relay {
  lastIteration: IterationReport | null = null;
  readonly #inputs: EngineInputs;
  readonly #notify: Notify;
  readonly #open = new Map<number, OpenIteration>();
  #sending: Promise<void> = Promise.resolve();

  constructor(inputs: EngineInputs, notify: Notify) {
    this.#inputs = inputs;
    this.#notify = notify;
  }

  readonly take: Listener = (event, worker) => {
    for (const { text, tone } of narrate(event, Date.now())) this.#send({ type: "line", text, tone, worker });
    this.#translate(event, worker);
  };

  /** Settles once everything taken so far has been sent. */
  drained(): Promise<void> {
    return this.#sending;
  }

  #send(news: BridgeNews | Promise<BridgeNews>): void {
    this.#sending = this.#sending.then(async () => this.#notify(await news));
  }

  #translate(event: RunEvent, worker: number): void {
    const open = this.#open.get(worker);
    switch (event.type) {
      case "run_started":
        this.#send({
          type: "run_started",
          loopId: event.loopId,
          agent: event.agent,
          maxIterations: this.#inputs.config.loop.max_iterations,
          startIteration: loadState(this.#inputs.workspace, true).iteration + 1,
        });
        break;
      case "log_opened":
        this.#open.set(worker, {
          attemptId: event.attemptId,
          logPath: event.logFile,
          agent: "",
          tasksLeft: 0,
          passed: {},
        });
        break;
      case "iteration_started": {
        const { iteration, agent, task, attempt, progress } = event;
        if (open) Object.assign(open, { agent, tasksLeft: progress.total - progress.done });
        this.#send({ type: "iteration_started", iteration, agent, storyId: task.id, title: task.title, attempt });
        break;
      }
      case "check_finished": {
        const kind = event.kind === "verify" ? "gate" : event.kind;
        if (open) open.passed[kind] = event.passed && open.passed[kind] !== false;
        break;
      }
      case "iteration_finished":
        // An iteration that a crash left unfinished is booked without having started here.
        if (open?.agent) this.#finish(event, open);
        this.#open.delete(worker);
        break;
      case "task_done":
        this.#send({
          type: "task_done",
          storyId: event.task.id,
          verified: event.verified,
          proof: event.proof,
          commit: event.commit,
        });
        break;
      case "task_blocked":
        this.#send({ type: "task_blocked", storyId: event.task.id, reason: event.reason, branch: event.branch });
        break;
    }
  }

  #finish(event: Extract<LoopEvent, { type: "iteration_finished" }>, open: OpenIteration): void {
    const { workspace, config } = this.#inputs;
    const { iteration, task, outcome } = event;
    const { history, tasks, source } = loadState(workspace, true);
    const booked = history.findLast((past) => past.attempt_id === open.attemptId);
    const record = tasks[task.id];
    const isExhausted =
      record !== undefined &&
      (record.attempts >= config.loop.max_attempts_per_task ||
        record.iterations >= config.loop.max_iterations_per_task);
    const report: Omit<IterationReport, "repoClean"> = {
      iteration,
      agent: open.agent,
      storyId: task.id,
      title: task.title,
      outcome,
      reason: event.reason,
      exitSignal: outcome === "done" && open.tasksLeft === 1,
      returnCode: typeof booked?.return_code === "number" ? booked.return_code : null,
      progressMade: booked?.progress_made === true,
      noProgressStreak: history.length - 1 - history.findLastIndex((past) => past.progress_made !== false),
      gatesOk: open.passed.gate ?? null,
      judgeOk: open.passed.judge ?? null,
      reviewOk: open.passed.review ?? null,
      blocked:
        (outcome === "asked" || isExhausted) &&
        !source?.startsWith("prompt:") &&
        !["done", "passed", "cut_short"].includes(outcome),
      attemptId: open.attemptId,
      receiptsDir: join(workspace.root, ".ralph", "receipts"),
      contextDir: join(workspace.root, ".ralph", "context", String(iteration)),
      logPath: open.logPath,
      durationSeconds: Math.round(event.durationMs) / 1000,
      costUsd: event.costUsd,
    };
    const complete = async (): Promise<BridgeNews> => {
      this.lastIteration = { ...report, repoClean: await isClean(workspace.root) };
      return { type: "iteration_finished", ...this.lastIteration };
    };
    this.#send(complete());
  }
}

/** Ralph's own folder aside. The loop goes on meanwhile, so git must not take the index's lock. */
async function isClean(root: string): Promise<boolean> {
  const args = ["--no-optional-locks", "status", "--porcelain", ".", ":!.ralph"];
  const status = await tryGit(root, args).catch(() => null);
  return status?.ok === true && status.stdout === "";
}
