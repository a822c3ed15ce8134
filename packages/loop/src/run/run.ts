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
import type { Project } from "../project.ts";
import type { PromptSources } from "../prompt/build-prompt.ts";
import type { Steering } from "../prompt/steering.ts";
import type { Guards, Launcher } from "../workplace/workplace.ts";
import type { Spares } from "../workplace/worktree/spares.ts";
import type { Limits } from "./limits.ts";
import type { AnnouncedLoop } from "./listeners/announce.ts";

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
}

/** Which tasks a run is to do, and where. */
export interface Scope {
  /** The checkout, one worktree, or a worktree for each task. */
  placement: "in-place" | "worktree" | "parallel";
  /** The checkout's branch, where finished work ends up. */
  branch: string;
  taskId?: string;
}
