import type { Entry } from "@ralph/core/state/entries";
import type { Source } from "@ralph/core/state/lane";
import type { Ledger } from "@ralph/core/state/ledger";
import type { Agents } from "../agent/agents.ts";
import type { Budget } from "../agent/budget.ts";
import type { Gates } from "../checks/gates.ts";
import type { CheckPipeline } from "../checks/pipeline.ts";
import type { MergeQueue } from "../delivery/queue.ts";
import type { Listener } from "../events.ts";
import type { Executor } from "../exec/executor.ts";
import type { Lifetime } from "../exec/lifetime.ts";
import type { CommitStyle } from "../git/commit-style.ts";
import type { FileCopies } from "../git/file-copies.ts";
import type { RemoteSetup } from "../git/remote.ts";
import type { Project } from "../project.ts";
import type { PromptSources } from "../prompt/build-prompt.ts";
import type { Steering } from "../prompt/steering.ts";
import type { Guards, Launcher } from "../workplace/workplace.ts";
import type { Spares } from "../workplace/worktree/spares.ts";
import type { Limits } from "./limits.ts";
import type { AnnouncedLoop } from "./listeners/announce.ts";
import type { SkippedTasks } from "./skipped.ts";
import type { WorkerPool } from "./worker-pool.ts";

/** The parts of one invocation, wired together by `withRun`. No folder below this one sees it. */
export interface Run extends Project {
  source: Source;
  /** It holds the checkout, and so it alone may move the checkout's branch. */
  primary: boolean;
  /** The run before this one did not end cleanly. */
  crashed: boolean;
  loop: AnnouncedLoop;
  listener: Listener;
  ledger: Ledger;
  lifetime: Lifetime;
  limits: Limits;
  skipped: SkippedTasks;
  budget: Budget;
  exec: Executor;
  envForCopy: Launcher["envForCopy"];
  commitStyle: CommitStyle;
  agents: Agents;
  gates: Gates;
  checks: CheckPipeline;
  queue: MergeQueue;
  prompts: PromptSources;
  steering: Steering;
  guards: Guards;
  copies: FileCopies;
  spares: Spares;
  /** Lanes that one of this run's workers is in. */
  busyLanes: Set<string>;
  /** Set where tasks come from a tracker, or leave as pull requests. */
  remote?: Remote;
  /** Set where other machines do the iterations. */
  fleet?: Fleet;
}

export interface Fleet {
  /** Hands out task after task, until none is left or the run ends. */
  work(scope: Scope, pool: WorkerPool): Promise<void>;
}

/** A run's dealings with its tracker and its pull requests. */
export interface Remote {
  /** How git logs in at the forge, where there are pull requests. */
  login: RemoteSetup["login"];
  /** Looks at the pull requests, and from then on keeps looking at both in the background. */
  start(): Promise<void>;
  /** The branch that a task's worktree starts from, where that is not the checkout's. */
  targetFor(entry: Entry): string | undefined;
  /** Comes before each iteration. False where the task is not to be worked on after all. */
  claim(key: string): Promise<boolean>;
  /** Passes on what has just happened, unless the other side is out of reach. */
  tell(): Promise<void>;
  /** Brings both sides fully up to date, and waits for them. With `mayEnd`, nothing changes after that until the next claim. */
  settle(options: { mayEnd: boolean }): Promise<void>;
  stop(): Promise<void>;
}

/** Which tasks a run is to do, and where. */
export interface Scope {
  /** The checkout, one worktree, or a worktree for each task. */
  placement: "in-place" | "worktree" | "parallel";
  /** The checkout's branch, where finished work ends up. */
  branch: string;
  taskId?: string;
}
