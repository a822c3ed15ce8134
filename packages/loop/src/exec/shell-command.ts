import { existsSync } from "node:fs";
import { formatDuration } from "@ralph/core/system/format";
import { runProcess } from "@ralph/core/system/run-process";
import { clip } from "@ralph/core/system/text";
import type { Site } from "../run/run.ts";
import { excerptOf } from "./excerpt.ts";
import { OutputTail } from "./output-tail.ts";
import type { Recorder } from "./recorder.ts";

/** Where checks run and are recorded. */
export interface Bench {
  site: Site;
  env: NodeJS.ProcessEnv;
  recorder: Recorder;
}

export interface CheckResult {
  kind: "gate" | "verify" | "setup";
  command: string;
  passed: boolean;
  /** A stop ended it, so it says nothing. */
  cutShort: boolean;
  /** The shell could not find or start it. */
  unstartable: boolean;
  output: string;
}

/** Gates written for ralph-gold may use bash. Not a login shell, which would reset PATH. */
export const SHELL = existsSync("/bin/bash") ? ["/bin/bash", "-c"] : ["/bin/sh", "-c"];

/** A test runner can print a great deal about what passed, after the one test that failed. */
const SEARCHED_BYTES = 2 ** 20;
const EXCERPT_LINES = 40;
const EXCERPT_LENGTH = 4000;

export async function runCheck(
  { site, env, recorder }: Bench,
  kind: CheckResult["kind"],
  command: string,
  binding = true,
): Promise<CheckResult> {
  const { timeout_seconds, idle_timeout_seconds } = site.run.config.gates;
  const argv = [...SHELL, command];
  const tail = new OutputTail(SEARCHED_BYTES);
  const take = (chunk: Buffer): void => {
    tail.push(chunk);
    recorder.log(chunk);
  };
  site.emit({ type: "check_started", kind, command });
  recorder.heading(`${kind}: ${command}`);
  const result = await runProcess({
    argv,
    cwd: site.checkout.dir,
    env,
    signal: site.run.control.signal,
    timeoutMs: timeout_seconds * 1000,
    idleTimeoutMs: idle_timeout_seconds * 1000,
    onStdout: take,
    onStderr: take,
  });
  const { ending, code, durationMs } = result;
  if (ending === "timeout") take(Buffer.from(`\nTimed out after ${formatDuration(timeout_seconds * 1000)}.\n`));
  if (ending === "idle")
    take(Buffer.from(`\nTimed out: it printed nothing for ${formatDuration(idle_timeout_seconds * 1000)}.\n`));

  const passed = ending === "exit" && code === 0;
  const output = passed
    ? ""
    : tail.text().trim() || `It printed nothing, and ended with ${code === null ? result.signal : `status ${code}`}.`;
  recorder.receipt(kind, argv, result, { cmd: command, passed, binding, output_tail: tail.text(2000) });
  const excerpt = clip(excerptOf(output, EXCERPT_LINES).join("\n"), EXCERPT_LENGTH);
  if (ending !== "abort")
    site.emit({ type: "check_finished", kind, command, passed, binding, durationMs, output: excerpt });
  return { kind, command, passed, cutShort: ending === "abort", unstartable: code === 126 || code === 127, output };
}
