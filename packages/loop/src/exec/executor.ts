import { randomUUID } from "node:crypto";
import { withoutGitLocation } from "@ralph/core/system/git";
import type { ProcessIdentity } from "@ralph/core/system/process-identity";
import { trackProcessTree, withTag } from "@ralph/core/system/process-tree";
import { type ProcessOptions, type ProcessResult, runProcess } from "@ralph/core/system/run-process";
import type { Emit } from "../events.ts";
import type { GateSlots } from "./gate-slots.ts";
import type { Recorder } from "./recorder.ts";

export interface Command extends ProcessOptions {
  /** Which agent it is, by the name of its program. Only an agent gets its key in the sandbox. */
  agent?: string;
}

/** One way to start a command. `env` is what `command.env` is added to. */
export type Launch = (command: Command, env: NodeJS.ProcessEnv) => Promise<ProcessResult>;

export const launchPlainly: Launch = (command, env) => runProcess({ ...command, env: { ...env, ...command.env } });

/** Starts everything that is the user's or the project's code: agents, gates, set-up, commit hooks and notifiers. */
export interface Executor {
  /** `command.env` holds only what is added to the executor's own environment. */
  run(command: Command): Promise<ProcessResult>;
  /** What it has started and is still running, descendants included. */
  processes(): ProcessIdentity[];
  /** Ends all of those. */
  dispose(): Promise<unknown>;
}

/** Where the commands of one iteration, merge or set-up run, and where they are logged and reported. */
export interface ExecContext {
  exec: Executor;
  cwd: string;
  env: NodeJS.ProcessEnv;
  /** Aborted by a stop. */
  signal: AbortSignal;
  recorder: Recorder;
  emit: Emit;
  /** Names the runs that are no check of the work as it stands, in the log and in receipts. */
  purpose?: string;
  /** Absent where any number of gates may run at once, and for one who holds a slot. */
  gateSlots?: GateSlots;
}

/** For runs whose failure may be expected. They are logged, and the caller tells what they mean. */
export function sideRuns(context: ExecContext, purpose: string): ExecContext {
  return { ...context, purpose, emit: (event) => event.type === "notice" && context.emit(event) };
}

/** Each command carries `tag`, by which it is found even after Ralph has died. */
export function createExecutor(env: NodeJS.ProcessEnv, tag: string = randomUUID(), launch = launchPlainly): Executor {
  const ownEnv = withTag(withoutGitLocation(env), tag);
  const tree = trackProcessTree({ tag });
  return {
    run: (command) => launch(command, ownEnv),
    processes: () => tree.survey().map(({ pid, start }) => ({ pid, start })),
    dispose: tree.end,
  };
}
