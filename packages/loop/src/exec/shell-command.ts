import { existsSync } from "node:fs";
import { join, resolve } from "node:path";
import { gatesOf } from "@ralph/core/config/gates";
import type { Config } from "@ralph/core/config/schema";
import { formatDuration } from "@ralph/core/system/format";
import { clip } from "@ralph/core/system/text";
import { excerptOf } from "./excerpt.ts";
import type { ExecContext } from "./executor.ts";
import { withGateSlot } from "./gate-slots.ts";
import { OutputTail } from "./output-tail.ts";
import { type TestReport, watchReports } from "./test-output/report.ts";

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
  tests: TestReport;
}

export type CommandConfig = Pick<Config, "gates" | "proof">;

/** Gates written for ralph-gold may use bash. Not a login shell, which would reset PATH. */
const HAS_BASH = existsSync("/bin/bash");
export const SHELL = [HAS_BASH ? "/bin/bash" : "/bin/sh", "-c"];

/** The words that start a check, so that neither a later line nor a pipe hides its failure. */
export async function checkArgv(command: string, { proof }: CommandConfig): Promise<string[]> {
  if (!proof.strict_shell || !HAS_BASH || !/[|\n]/.test(command)) return [...SHELL, command];
  return [...SHELL, (await import("./shell/strict.ts")).strictScript(command)];
}

/** As in `npm test | grep passed`, where the last command's verdict is not the runner's. */
export function hidesFailures(command: string, counts: TestReport["counts"], { proof }: CommandConfig): boolean {
  return proof.strict_shell && /[^|]\|[^|]/.test(command) && Boolean(counts?.failed);
}

/** A test runner can print a great deal about what passed, after the one test that failed. */
const SEARCHED_BYTES = 2 ** 20;
const EXCERPT_LINES = 40;
const EXCERPT_LENGTH = 4000;
const WHOLE_LENGTH = 256 * 1024;

/** As much of a failed command's output as `check_finished` carries. */
export const excerptForEvent = (output: string): string =>
  clip(excerptOf(output, EXCERPT_LINES).join("\n"), EXCERPT_LENGTH);

/** Runs one of the project's commands, with a log, a receipt and events. */
export function runShellCommand(
  context: ExecContext,
  command: ShellCommand,
  config: CommandConfig,
): Promise<CommandResult> {
  const run = (inSlot: ExecContext): Promise<CommandResult> => runAndRecord(inSlot, command, config);
  return command.kind === "setup" ? run(context) : withGateSlot(context, run);
}

async function runAndRecord(
  { exec, cwd, env, signal, recorder, emit, purpose }: ExecContext,
  { kind, command, binding = true }: ShellCommand,
  config: CommandConfig,
): Promise<CommandResult> {
  const [timeoutMs, idleTimeoutMs] = [config.gates.timeout_seconds * 1000, config.gates.idle_timeout_seconds * 1000];
  const argv = kind === "setup" ? [...SHELL, command] : await checkArgv(command, config);
  const folder = gatesOf(config).find((gate) => gate.command === command)?.cwd ?? ".";
  const readTests = watchReports(
    join(cwd, folder),
    command,
    config.proof.reports.map((report) => resolve(cwd, report)),
  );
  const tail = new OutputTail(SEARCHED_BYTES);
  const take = (chunk: Buffer): void => {
    tail.push(chunk);
    recorder.log(chunk);
  };
  emit({ type: "check_started", kind, command });
  const name = purpose ? `${purpose}-${kind}` : kind;
  recorder.heading(`${name}: ${command}`);
  const result = await exec.run({ argv, cwd, env, signal, timeoutMs, idleTimeoutMs, onStdout: take, onStderr: take });
  const { ending, code, durationMs } = result;
  if (ending === "timeout") take(Buffer.from(`\nTimed out after ${formatDuration(timeoutMs)}.\n`));
  if (ending === "idle") take(Buffer.from(`\nTimed out: it printed nothing for ${formatDuration(idleTimeoutMs)}.\n`));

  const printed = tail.text().trim();
  const tests = await readTests(printed);
  const passed = ending === "exit" && code === 0 && !hidesFailures(command, tests.counts, config);
  const cutShort = ending === "abort";
  const output = passed
    ? ""
    : printed || `It printed nothing, and ended with ${code === null ? result.signal : `status ${code}`}.`;
  recorder.receipt(name, argv, result, {
    cmd: command,
    passed,
    binding,
    tests: tests.counts,
    output_tail: tail.text(2000),
  });
  const excerpt = excerptForEvent(output);
  const told = { output: excerpt, wholeOutput: output === excerpt ? undefined : output.slice(-WHOLE_LENGTH) };
  if (!cutShort) emit({ type: "check_finished", kind, command, passed, binding, durationMs, ...told });
  return { kind, command, binding, passed, cutShort, unstartable: code === 126 || code === 127, output, tests };
}
