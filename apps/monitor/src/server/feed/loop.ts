import { sumKnown } from "@ralph/agents/fields";
import type { NotedList, NotedRun, ProjectNote } from "@ralph/agents/project-note";
import type { LoopState, PublicVmConfig, Story, WorkerState } from "../../lib/protocol.ts";
import { judgeHealth, type Verdict } from "./health.ts";
import { describeCounts } from "./log-counts.ts";
import type { LogFacts } from "./log-facts.ts";
import type { LogFeed } from "./log-feed.ts";
import type { StoryTask } from "./log-story.ts";

/** What is known of a loop from outside its logs. */
export interface Standing {
  /** Its project's, where that has been written since the loop began. */
  note?: ProjectNote;
  run?: NotedRun;
  /** Set for the latest loop on that list. */
  list?: NotedList;
  /** It was killed. */
  isDead?: boolean;
  /** A later loop has taken its place. */
  isReplaced?: boolean;
}

/** Ends that a person can undo without another run. */
const WAITS_FOR_A_PERSON = ["blocked", "needs_review", "awaiting_merge", "checkpoint"];

/** One loop's state. It comes from one log, or for a parallel run also from a log for each worker. */
export class Loop {
  readonly loopId: string;
  /** The run's own first, and then by worker. */
  logs: LogFeed[] = [];
  standing: Standing = {};

  constructor(loopId: string) {
    this.loopId = loopId;
  }

  get own(): LogFeed {
    return this.logs[0] as LogFeed;
  }

  get isGone(): boolean {
    return this.logs.every((log) => log.isGone);
  }

  /** It does single tasks for a run on another machine, which answers for the list, the cost and the alerts. */
  get isForFleet(): boolean {
    return this.own.facts.mode === "worker";
  }

  /** The checkout, or for another tool's loop the folder that its agent works in. */
  get projectPath(): string | null {
    return this.own.facts.run?.checkout ?? this.own.facts.cwd;
  }

  get lastActivity(): number {
    return Math.max(...this.logs.map((log) => log.lastActivity));
  }

  get end(): LogFacts["end"] {
    const log = this.logs.find(({ facts }) => facts.end);
    const end = log?.facts.end ?? null;
    // By the same clock as its start, so that it has run for as long as it says.
    return log && end?.writtenAt !== undefined ? { ...end, at: end.writtenAt + this.own.clock.offsetMs } : end;
  }

  get costUsd(): number | null {
    const all = this.logs.map((log) => log.facts);
    const stated = all.flatMap(({ statedCostUsd }) => statedCostUsd ?? []);
    if (stated.length === 0) return sumKnown(...all.map(({ costUsd }) => costUsd));
    return sumKnown(Math.max(...stated), ...all.map(({ unstatedCostUsd }) => unstatedCostUsd));
  }

  /** As its logs tell of them. */
  get tasks(): StoryTask[] {
    const byTitle = new Map<string, StoryTask>();
    // A task that one worker did is done by the run, which merges it.
    for (const task of this.logs.toReversed().flatMap(({ story }) => [...story.tasks.values()])) {
      const other = byTitle.get(task.title);
      const latest = other?.status === "done" || (other && task.status === "open") ? other : task;
      byTitle.set(task.title, {
        ...latest,
        attempts: task.attempts + (other?.attempts ?? 0),
        seconds: task.seconds + (other?.seconds ?? 0),
        costUsd: sumKnown(task.costUsd, other?.costUsd),
      });
    }
    return [...byTitle.values()];
  }

  addLog(log: LogFeed): void {
    const others = this.logs.filter(({ key }) => key !== log.key);
    this.logs = [...others, log].sort((a, b) => (a.worker ?? 0) - (b.worker ?? 0));
  }

  verdict(isConnected: boolean, now: number): Verdict {
    const all = this.logs.map((log) => log.facts);
    const atWork = this.#latestAtWork();
    const { result, isScripted } = this.own.facts;
    const facts = {
      result,
      isScripted,
      isGone: this.isGone,
      end: this.#endAsItStands(),
      // A parallel run waits only while no worker can go on.
      waiting: atWork ? null : (all.find(({ waiting }) => waiting)?.waiting ?? null),
      doing: (atWork ?? all[0])?.doing ?? null,
    };
    return judgeHealth(facts, Math.max(...this.logs.map((log) => log.clock.lastWrittenAt)), isConnected, now);
  }

  state({ name, host, user, local }: PublicVmConfig, isConnected: boolean, now: number): LoopState {
    const { logs, own } = this;
    const { mode, branch, project } = own.facts;
    const latest = greatest(logs, ({ facts }) => facts.currentIteration);
    const verdict = this.verdict(isConnected, now);
    const isParallel = !verdict.ended && logs.length > 1;
    const { task, stuckOn } = this.#holdUp(verdict);
    return {
      loopId: this.loopId,
      vmName: name,
      vmConfig: { name, host, user, local },
      sessionFile: own.listed.path,
      ...verdict,
      ...{ mode, branch, project, stuckOn },
      projectPath: this.projectPath,
      replaced: this.standing.isReplaced === true,
      currentIteration: latest.facts.currentIteration,
      task: task ?? (this.#latestAtWork() ?? latest.facts).task,
      progress: this.#progress(),
      workers: isParallel ? logs.filter(({ worker }) => worker).map(workerStateOf) : [],
      queue: isParallel ? queueStateOf(own.facts) : null,
      costUsd: this.costUsd,
      listCostUsd: this.standing.list?.costUsd ?? null,
      model: latest.model ?? logs.find((log) => log.model)?.model ?? null,
      agent: latest.agent,
      startedAt: own.clock.startedAt,
      lastActivity: this.lastActivity,
      ...describeCounts(
        logs.map((log) => log.counts),
        now,
      ),
    };
  }

  story(): Story {
    const stories = this.logs.map((log) => log.story);
    return {
      loopId: this.loopId,
      tasks: this.standing.list?.tasks ?? this.tasks.map(({ asks, flags, ...task }) => task),
      stretches: stories.flatMap(({ stretches }) => stretches).sort((a, b) => a.from - b.from),
      setbacks: stories.flatMap(({ setbacks }) => setbacks).sort((a, b) => a.at - b.at),
      isCut: this.logs.some(({ story, facts }) => story.isCut || facts.lacksStart),
    };
  }

  /** How it ended, in the light of what has been done to the project since. */
  #endAsItStands(): LogFacts["end"] {
    const { end } = this;
    const { note, list, run, isDead } = this.standing;
    if (!end) {
      const message = run ? "The loop was killed." : "The loop was killed, and a later run took over.";
      return isDead ? { reason: "killed", succeeded: false, message, hint: null, at: this.lastActivity } : null;
    }
    const isSettled =
      WAITS_FOR_A_PERSON.includes(end.reason ?? "") &&
      note !== undefined &&
      note.writtenMs >= (end.writtenAt ?? Infinity) &&
      !note.needs.some(({ kind }) => kind === "question" || WAITS_FOR_A_PERSON.includes(kind));
    if (!isSettled || !list) return end;
    if (list.tasks.every(({ status }) => status === "done" || status === "deferred"))
      return { ...end, reason: "completed", succeeded: true, message: "Its work is complete by now", hint: null };
    if (end.reason === "blocked" && this.#toldProgress().progress?.blocked === 0) return end;
    return {
      ...end,
      reason: "stopped",
      message: "What held it back has been dealt with",
      hint: "ralph run carries on.",
    };
  }

  #toldProgress(): LogFacts {
    return greatest(this.logs, ({ facts }) => facts.progressAt).facts;
  }

  #progress(): LoopState["progress"] {
    if (this.isForFleet) return null;
    const { note, list } = this.standing;
    const told = this.#toldProgress();
    return note && list && note.writtenMs >= told.progressAt ? list.progress : told.progress;
  }

  /** What holds it back. A loop that has ended over a blocked task is shown with that task, not with its last. */
  #holdUp({ health, ended }: Verdict): Pick<LoopState, "task" | "stuckOn"> {
    if (health === "completed") return { task: null, stuckOn: null };
    const tasks = this.standing.list?.tasks ?? this.tasks;
    const blocked = tasks.filter(({ status }) => status === "blocked");
    const [first] = blocked;
    const setback = ended?.reason === "stopped" ? null : this.logs.find(({ facts }) => facts.stuckOn)?.facts.stuckOn;
    const more = blocked.length > 1 ? `, and ${blocked.length - 1} more` : "";
    const position = first ? tasks.indexOf(first) + 1 : 0;
    return {
      task:
        first && ended?.reason === "blocked"
          ? { id: first.id, title: first.title, position, attempt: first.attempts }
          : null,
      stuckOn: setback ?? (first ? `Blocked: ${first.title} (${first.reason})${more}` : null),
    };
  }

  #latestAtWork(): LogFacts | undefined {
    const atWork = this.logs.filter(({ worker, facts }) => worker !== undefined && isAtWork(facts));
    return atWork.length > 0 ? greatest(atWork, ({ facts }) => facts.doing?.since ?? 0).facts : undefined;
  }
}

const isAtWork = ({ waiting, phase, doing }: LogFacts): boolean => !waiting && (phase !== null || doing !== null);

function greatest(logs: readonly LogFeed[], measure: (log: LogFeed) => number): LogFeed {
  return logs.reduce((best, log) => (measure(log) > measure(best) ? log : best));
}

function queueStateOf({ inQueue, phase, doing, waiting }: LogFacts): WorkerState | null {
  const task = inQueue ? { id: "", title: inQueue, position: 0, attempt: 1 } : null;
  return task || phase === "merging" ? { worker: 0, phase: "merging", task, doing, waiting } : null;
}

function workerStateOf({ worker = 0, facts }: LogFeed): WorkerState {
  const { task, doing, waiting, phase } = facts;
  if (!isAtWork(facts)) return { worker, phase: null, task: null, doing: null, waiting };
  return { worker, phase, task, doing, waiting };
}
