import { sumKnown } from "@ralph/agents/fields";
import type { LoopState, PublicVmConfig, WorkerState } from "../../lib/protocol.ts";
import type { ListedLog } from "../follow/listing.ts";
import { judgeHealth, type Verdict } from "./health.ts";
import type { LogFacts } from "./log-facts.ts";
import { type FeedOutlet, LogFeed } from "./log-feed.ts";
import { LoopCounts } from "./loop-counts.ts";

/** One loop's state. It comes from one log, or for a parallel run also from a log for each worker. */
export class Loop {
  readonly loopId: string;
  readonly counts = new LoopCounts();
  /** The run's own first, and then by worker. */
  #logs: LogFeed[] = [];

  constructor(loopId: string) {
    this.loopId = loopId;
  }

  get isEmpty(): boolean {
    return this.#logs.length === 0;
  }

  get costUsd(): number | null {
    return this.#logs.reduce<number | null>((sum, log) => sumKnown(sum, log.facts.costUsd), null);
  }

  addLog(logId: string, listed: ListedLog, outlet: FeedOutlet): LogFeed {
    const log = new LogFeed(logId, listed, this.counts, outlet);
    this.#logs = [...this.#logs, log].sort((a, b) => (a.worker ?? 0) - (b.worker ?? 0));
    return log;
  }

  removeLog(path: string): void {
    this.#logs = this.#logs.filter((log) => log.path !== path);
  }

  verdict(isConnected: boolean, now: number): Verdict {
    const all = this.#logs.map((log) => log.facts);
    const atWork = this.#latestAtWork();
    const { result, isScripted } = all[0] as LogFacts;
    const facts = {
      result,
      isScripted,
      end: all.find(({ end }) => end)?.end ?? null,
      // A parallel run waits only while no worker can go on.
      waiting: atWork ? null : (all.find(({ waiting }) => waiting)?.waiting ?? null),
      doing: (atWork ?? all[0])?.doing ?? null,
    };
    return judgeHealth(facts, Math.max(...this.#logs.map((log) => log.lastWrittenAt)), isConnected, now);
  }

  state({ name, host, user, local }: PublicVmConfig, isConnected: boolean, now: number): LoopState {
    const logs = this.#logs;
    const [own] = logs as [LogFeed];
    const { mode, branch, project } = own.facts;
    const latest = greatest(logs, ({ facts }) => facts.currentIteration);
    const verdict = this.verdict(isConnected, now);
    return {
      loopId: this.loopId,
      vmName: name,
      vmConfig: { name, host, user, local },
      sessionFile: own.path,
      ...verdict,
      ...{ mode, branch, project },
      currentIteration: latest.facts.currentIteration,
      task: (this.#latestAtWork() ?? latest.facts).task,
      progress: greatest(logs, ({ facts }) => facts.progressAt).facts.progress,
      workers: verdict.ended ? [] : logs.flatMap(workerStateOf),
      stuckOn: logs.find(({ facts }) => facts.stuckOn)?.facts.stuckOn ?? null,
      costUsd: this.costUsd,
      model: latest.model ?? logs.find((log) => log.model)?.model ?? null,
      agent: latest.agent,
      startedAt: own.startedAt,
      lastActivity: Math.max(...logs.map((log) => log.lastActivity)),
      ...this.counts.describe(now),
    };
  }

  #latestAtWork(): LogFacts | undefined {
    const atWork = this.#logs.filter(({ worker, facts }) => worker !== undefined && isAtWork(facts));
    return atWork.length > 0 ? greatest(atWork, ({ facts }) => facts.doing?.since ?? 0).facts : undefined;
  }
}

const isAtWork = ({ waiting, isIterating, doing }: LogFacts): boolean => !waiting && (isIterating || doing !== null);

function greatest(logs: readonly LogFeed[], measure: (log: LogFeed) => number): LogFeed {
  return logs.reduce((best, log) => (measure(log) > measure(best) ? log : best));
}

function workerStateOf({ worker, facts }: LogFeed): WorkerState[] {
  if (worker === undefined) return [];
  const { task, doing, waiting } = facts;
  return [isAtWork(facts) ? { worker, task, doing, waiting } : { worker, task: null, doing: null, waiting }];
}
