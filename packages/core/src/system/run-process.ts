import { type ChildProcess, spawn } from "node:child_process";
import { randomUUID } from "node:crypto";
import type { Writable } from "node:stream";
import { awakeMs } from "./awake-clock.ts";
import { currentPids, sendSignal, trackProcessTree, withTag } from "./process-tree.ts";

export interface ProcessOptions {
  argv: readonly string[];
  cwd: string;
  /** Default: this process's own. */
  env?: NodeJS.ProcessEnv;
  /** Written and then closed, or a function that gets the open stream. Without it the child reads nothing. */
  stdin?: string | Buffer | ((input: Writable) => void);
  /** An open file for it to read instead of `stdin`. */
  stdinFile?: number;
  onStdout?(chunk: Buffer): void;
  onStderr?(chunk: Buffer): void;
  /** Aborting ends the process and all of its descendants. */
  signal?: AbortSignal;
  /** Ending it begins with SIGINT, and a moment in which to exit by itself. */
  interruptFirst?: boolean;
  /** It only waits for the real command, which would be killed at once with it. So it gets no signal but SIGKILL. */
  isSupervisor?: boolean;
  /** 0 or absent: no limit. Neither limit counts time in which the machine sleeps. */
  timeoutMs?: number;
  /** The longest silence on both outputs. 0 or absent: no limit. */
  idleTimeoutMs?: number;
  /** Also end what the process leaves running after a normal exit. */
  endLeftovers?: boolean;
}

export interface ProcessResult {
  /** Who ended it: itself, one of the limits, the abort signal; or it never started. */
  ending: "exit" | "timeout" | "idle" | "abort" | "unstartable";
  /** As a shell reports it: 127 not found, 126 not executable. Null where a signal ended it. */
  code: number | null;
  signal: NodeJS.Signals | null;
  durationMs: number;
}

/** How long a descendant may hold the output pipes open once the process has exited. */
const PIPE_GRACE_MS = 1000;
const SURVEY_EVERY_MS = 2000;
const CHECK_LIMITS_EVERY_MS = 100;
const INTERRUPT_GRACE_MS = 5000;

/**
 * The one way to run a program. It gets its own session, so Ctrl-C reaches only Ralph, which decides
 * what to end. It rejects only where an output callback throws, after ending the process.
 */
export async function runProcess(options: ProcessOptions): Promise<ProcessResult> {
  const startedAt = performance.now();
  if (options.signal?.aborted) return { ending: "abort", code: null, signal: null, durationMs: 0 };
  const [command = "", ...args] = options.argv;
  const tag = randomUUID();
  const strangers = options.endLeftovers ? currentPids() : undefined;
  const child = spawn(command, args, {
    cwd: options.cwd,
    env: withTag(options.env ?? process.env, tag),
    detached: true,
    stdio: [options.stdinFile ?? (options.stdin === undefined ? "ignore" : "pipe"), "pipe", "pipe"],
  });
  if (child.pid === undefined) return failureToStart(child, options);

  const spared = options.isSupervisor ? child.pid : undefined;
  const tree = trackProcessTree({ tag, leader: child.pid, spared, strangers });
  let ending: ProcessResult["ending"] = "exit";
  let ended: Promise<unknown> | undefined;
  let callbackFailure: { error: unknown } | undefined;
  const exited = new Promise<boolean>((resolve) => child.once("exit", () => resolve(true)));
  async function interrupt(): Promise<void> {
    // Its whole session, since the program may be behind a wrapper.
    for (const { pid, session } of tree.survey())
      if (session === child.pid && pid !== spared) sendSignal(pid, "SIGINT");
    await within(exited, INTERRUPT_GRACE_MS);
  }
  function end(reason: ProcessResult["ending"]): void {
    if (ended) return;
    ending = reason;
    ended = options.interruptFirst && reason !== "exit" ? interrupt().then(tree.end) : tree.end();
  }
  const limits = options.timeoutMs || options.idleTimeoutMs ? watchLimits(options, end) : undefined;
  const surveyTimer = setInterval(tree.survey, SURVEY_EVERY_MS);
  const onAbort = (): void => end("abort");
  options.signal?.addEventListener("abort", onAbort);

  const forward = (listener: ProcessOptions["onStdout"]) => (chunk: Buffer) => {
    limits?.noteOutput();
    try {
      if (!callbackFailure) listener?.(chunk);
    } catch (error) {
      callbackFailure = { error };
      end("abort");
    }
  };
  child.stdout?.on("data", forward(options.onStdout));
  child.stderr?.on("data", forward(options.onStderr));
  // A program may exit without reading its input.
  const input = child.stdin?.on("error", () => {});
  if (input && typeof options.stdin === "function") options.stdin(input);
  else input?.end(options.stdin);

  const closed = new Promise<boolean>((resolve) => child.once("close", () => resolve(true)));
  await exited;
  limits?.stop();
  clearInterval(surveyTimer);
  options.signal?.removeEventListener("abort", onAbort);

  if (!(await within(closed, PIPE_GRACE_MS)) || options.endLeftovers) end("exit");
  await ended;
  await within(closed, PIPE_GRACE_MS);
  for (const stream of child.stdio) stream?.destroy();
  if (callbackFailure) throw callbackFailure.error;
  return { ending, code: child.exitCode, signal: child.signalCode, durationMs: performance.now() - startedAt };
}

function watchLimits(
  { timeoutMs, idleTimeoutMs }: ProcessOptions,
  end: (reason: "timeout" | "idle") => void,
): { noteOutput(): void; stop(): void } {
  const startedAt = awakeMs();
  let lastOutputAt = startedAt;
  let pending: NodeJS.Immediate | undefined;
  function check(): void {
    if (timeoutMs && awakeMs() - startedAt > timeoutMs) end("timeout");
    else if (idleTimeoutMs && awakeMs() - lastOutputAt > idleTimeoutMs) end("idle");
  }
  const timer = setInterval(() => {
    // Output that piled up while this process was held up is read before an immediate runs.
    pending = setImmediate(check);
  }, CHECK_LIMITS_EVERY_MS);
  return {
    noteOutput() {
      lastOutputAt = awakeMs();
    },
    stop() {
      clearInterval(timer);
      clearImmediate(pending);
    },
  };
}

async function failureToStart(child: ChildProcess, options: ProcessOptions): Promise<ProcessResult> {
  const error = await new Promise<NodeJS.ErrnoException>((resolve) => child.once("error", resolve));
  const missing = error.code === "ENOENT";
  options.onStderr?.(Buffer.from(`${options.argv[0]}: ${missing ? "command not found" : error.message}\n`));
  return { ending: "unstartable", code: missing ? 127 : 126, signal: null, durationMs: 0 };
}

function within(promise: Promise<boolean>, ms: number): Promise<boolean> {
  return new Promise((resolve) => {
    const timer = setTimeout(resolve, ms, false);
    promise.then((value) => {
      clearTimeout(timer);
      resolve(value);
    });
  });
}
