import { readFileSync } from "node:fs";
import { basename } from "node:path";
import { describeProcess, HAS_PROC, type ProcessRow, readProc } from "../system/process-table.ts";

/** The kernel reports start times in these on every Linux port. */
const TICKS_PER_SECOND = 100;
/** The boot time, and a start time from `ps`, are whole seconds. */
const CLOCK_SLACK_MS = 2000;

let bootMs: number | undefined;

/**
 * Whether a loop of ralph-orchestrator still runs. It records a pid and no process start, and pids are
 * reused. So the process must be no younger than the loop, and be claimed by a loop.lock or be a `ralph`.
 */
export function foreignProcess(pid: number, started: string, isClaimed: () => boolean): ProcessRow | null {
  const process = describeProcess(pid);
  const loopStartMs = Date.parse(started);
  // A start in the future would vouch for any process.
  if (!process || !(loopStartMs <= Date.now() + CLOCK_SLACK_MS)) return null;
  return startMsOf(process) <= loopStartMs + CLOCK_SLACK_MS && (isRalph(process) || isClaimed()) ? process : null;
}

function startMsOf({ start }: ProcessRow): number {
  if (!HAS_PROC) return Date.parse(`${start.replaceAll("_", " ")} UTC`);
  bootMs ??= Number(readFileSync("/proc/stat", "utf8").match(/^btime (\d+)/m)?.[1]) * 1000;
  return bootMs + (Number(start.split(".")[1]) / TICKS_PER_SECOND) * 1000;
}

function isRalph({ pid, name }: ProcessRow): boolean {
  const [program = "", script = ""] = (HAS_PROC && readProc(pid, "cmdline")?.split("\0")) || [];
  const names = [name, basename(program), basename(program) === "node" ? basename(script) : ""];
  return names.some((candidate) => /^ralph(\.c?js)?$/.test(candidate));
}
