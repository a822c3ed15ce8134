import type { ConfigOverrides } from "@ralph/core/config/load";
import type { ArgumentsCamelCase, Argv, InferredOptionTypes } from "yargs";
import { type ListArgs, withListFlags } from "../project/ledger.ts";
import { amountFlag, countFlag, type JsonArgs, switchFlag, textFlag, withJsonFlags } from "../usage/flags.ts";

/** What `run`, `step` and `plan` share. */
export const AGENT_FLAGS = {
  agent: { ...textFlag("An agent, such as claude, codex or copilot, or a [runners.*] name"), alias: ["b", "backend"] },
  model: textFlag("The model for the agent to use"),
  "max-cost": amountFlag("max-cost", "Stop at this many US dollars, counted until the list is done"),
  sandbox: switchFlag("Run agents, checks and hooks in the sandbox"),
} as const;

/** What `run` and `step` share. */
const ITERATION_FLAGS = {
  ...AGENT_FLAGS,
  prompt: { ...textFlag("Make this text the one task"), alias: "p", conflicts: ["prompt-file", "prd-file", "task-id"] },
  "prompt-file": { ...textFlag("Make this file the one task"), alias: "P", conflicts: ["prd-file", "task-id"] },
  "completion-promise": textFlag("The last line with which an agent claims a prompt"),
  "task-id": textFlag("Work on this task alone"),
  "max-tokens": countFlag("max-tokens", "Stop at this many tokens, for agents that report no cost"),
  "max-runtime": amountFlag("max-runtime", "Stop after this many seconds"),
  // As an alias, it would take half of every line of the help.
  "max-runtime-seconds": { ...amountFlag("max-runtime-seconds", "The same as --max-runtime"), hidden: true },
  "idle-timeout": amountFlag("idle-timeout", "End an agent that is silent for this many seconds"),
  fresh: switchFlag("Count cost and tokens from zero"),
  worktree: switchFlag("Work in a worktree, and merge each task"),
  exclusive: { ...switchFlag("If a loop is running here, wait for it"), conflicts: "worktree" },
  "auto-merge": switchFlag("With --no-auto-merge, leave finished worktrees for ralph loops merge"),
  "skip-constraint-scan": switchFlag("Start without the constraint scan"),
  "dry-run": switchFlag("Show the task, the command and the prompt, and run nothing"),
  quiet: { ...switchFlag("Print only warnings and the summary"), alias: "q" },
  tui: switchFlag("With --no-tui, print plain lines only"),
  // ralph-orchestrator's.
  "skip-preflight": { ...switchFlag("The same as --skip-constraint-scan"), hidden: true },
  "loop-id": { ...textFlag("The id under which the loop goes on"), hidden: true },
  // Ralph always continues, and always runs unattended.
  continue: { type: "boolean", hidden: true },
  autonomous: { type: "boolean", hidden: true, alias: "a" },
} as const;

const RUN_FLAGS = {
  "max-iterations": countFlag("max-iterations", "Stop after this many iterations"),
  until: textFlag("Start no task after this time, such as 07:00"),
  parallel: switchFlag("Run ready tasks at once, each in a worktree"),
  "max-workers": countFlag("max-workers", "How many at once; implies --parallel"),
  production: switchFlag("The long-run preset: 9 hours, 99 iterations"),
  watch: {
    ...switchFlag("Stay up when nothing is ready, and go on after an answer or a new task"),
    conflicts: ["prompt", "prompt-file", "task-id"],
  },
  issues: {
    ...textFlag("Take the tasks from the open issues with this label"),
    conflicts: ["prompt", "prompt-file", "prd-file"],
  },
  pr: { ...switchFlag("Deliver each task as a pull request"), conflicts: ["prompt", "prompt-file"] },
  fleet: {
    ...textFlag("Hand the tasks to workers, through this Temporal server"),
    conflicts: ["prompt", "prompt-file"],
  },
  detach: switchFlag("Run in the background, past logout"),
} as const;

type StepOptions = InferredOptionTypes<typeof ITERATION_FLAGS> & ListArgs & JsonArgs;
type RunOptions = StepOptions & Partial<InferredOptionTypes<typeof RUN_FLAGS>>;

export type RunArgs = ArgumentsCamelCase<RunOptions>;

export const withStepFlags = (parser: Argv): Argv<StepOptions> =>
  withJsonFlags(withListFlags(parser.options(ITERATION_FLAGS)));

export const withRunFlags = (parser: Argv): Argv<RunOptions> => withStepFlags(parser.options(RUN_FLAGS));

const PRODUCTION = { max_iterations: 99, max_runtime_seconds: 9 * 3600 };

export function overridesOf(args: Partial<RunArgs>): ConfigOverrides {
  const preset = args.production ? PRODUCTION : undefined;
  return {
    loop: {
      agent: args.agent,
      model: args.model,
      completion_promise: args.completionPromise,
      max_iterations: args.maxIterations ?? preset?.max_iterations,
      max_runtime_seconds: args.maxRuntime ?? args.maxRuntimeSeconds ?? preset?.max_runtime_seconds,
      max_cost_usd: args.maxCost,
      max_tokens: args.maxTokens,
      idle_timeout_seconds: args.idleTimeout,
    },
    sandbox: { enabled: args.sandbox },
    fleet: { max_slots: args.maxWorkers },
    parallel: {
      enabled: args.parallel ?? (args.maxWorkers === undefined ? undefined : true),
      max_workers: args.maxWorkers,
      merge_policy: args.autoMerge === undefined ? undefined : args.autoMerge ? "auto_merge" : "manual",
    },
  };
}
