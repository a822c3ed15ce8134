import { existsSync } from "node:fs";
import type { Config } from "@ralph/core/config/schema";
import { formatDuration } from "@ralph/core/system/format";
import { clip } from "@ralph/core/system/text";
import { excerptOf } from "./excerpt.ts";
import type { ExecContext } from "./executor.ts";
import { OutputTail } from "./output-tail.ts";

export interface ShellCommand {
  kind: "gate" | "verify" | "setup";
  command: string;
  /** False where a failure does not count against the work. Default: true. */
  binding?: boolean;
}

export interface CommandResult extends Required<ShellCommand> {
  passed: boolean;
  /** A stop ended it, so it says nothing. */
  cutShort: boolean;
  /** The shell could not find or start it. */
  unstartable: boolean;
  output: string;
}

export type Timeouts = Pick<Config["gates"], "timeout_seconds" | "idle_timeout_seconds">;

/** Gates written for ralph-gold may use bash. Not a login shell, which would reset PATH. */
export const SHELL = existsSync("/bin/bash") ? ["/bin/bash", "-c"] : ["/bin/sh", "-c"];

/** A test runner can print a great deal about what passed, after the one test that failed. */
const SEARCHED_BYTES = 2 ** 20;
const EXCERPT_LINES = 40;
const EXCERPT_LENGTH = 4000;

/** Runs one of the project's commands, with a log, a receipt and events. */
export async function runShellCommand(
  { exec, cwd, env, signal, recorder, emit }: ExecContext,
  { kind, command, binding = true }: ShellCommand,
  timeouts: Timeouts,
): Promise<CommandResult> {
  const [timeoutMs, idleTimeoutMs] = [timeouts.timeout_seconds * 1000, timeouts.idle_timeout_seconds * 1000];
  const argv = [...SHELL, command];
  const tail = new OutputTail(SEARCHED_BYTES);
  const take = (chunk: Buffer): void => {
    tail.push(chunk);
    recorder.log(chunk);
  };
  emit({ type: "check_started", kind, command });
  recorder.heading(`${kind}: ${command}`);
  const result = await exec.run({ argv, cwd, env, signal, timeoutMs, idleTimeoutMs, onStdout: take, onStderr: take });
  const { ending, code, durationMs } = result;
  if (ending === "timeout") take(Buffer.from(`\nTimed out after ${formatDuration(timeoutMs)}.\n`));
  if (ending === "idle") take(Buffer.from(`\nTimed out: it printed nothing for ${formatDuration(idleTimeoutMs)}.\n`));

  const [passed, cutShort] = [ending === "exit" && code === 0, ending === "abort"];
  const output = passed
    ? ""
    : tail.text().trim() || `It printed nothing, and ended with ${code === null ? result.signal : `status ${code}`}.`;
  recorder.receipt(kind, argv, result, { cmd: command, passed, binding, output_tail: tail.text(2000) });
  const excerpt = clip(excerptOf(output, EXCERPT_LINES).join("\n"), EXCERPT_LENGTH);
  if (!cutShort) emit({ type: "check_finished", kind, command, passed, binding, durationMs, output: excerpt });
  return { kind, command, binding, passed, cutShort, unstartable: code === 126 || code === 127, output };
}
