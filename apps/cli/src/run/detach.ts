import { spawn } from "node:child_process";
import { closeSync, mkdirSync, openSync, readFileSync } from "node:fs";
import { dirname, join, relative } from "node:path";
import { ensureRalphGitignore } from "@ralph/core/scaffold/gitignore";
import { formatStamp } from "@ralph/core/system/format";
import type { Listener, RunEvent } from "@ralph/loop";
import type { Context } from "../context.ts";

const MARK = "RALPH_DETACHED";
/** The first gates may take long. After this, the user gets their shell back even so. */
const LONGEST_WAIT_MS = 30_000;
/** Time enough for an agent to say that it is not logged in. */
const FIRST_CALL_MS = 5000;

interface Report {
  loopId: string | null;
  /** Everything that could refuse the run is behind it. */
  underWay: boolean;
}

const detached = Boolean(process.env[MARK]);
/** When the user gave the command. A time that was ahead then must not mean tomorrow to the background process. */
export const typedAtMs: number = Number(process.env[MARK]) || Date.now();
// An agent that starts `ralph run --detach` must not pass for the background process.
delete process.env[MARK];

export const isDetached = (): boolean => detached;

/** The agent is at work, or the loop waits for it. */
function showsWork(event: RunEvent): boolean {
  if (event.type === "agent_started") return event.format === "text";
  if (event.type === "agent_output") return event.events.some(({ type }) => type === "tool_call");
  if (event.type === "machine_step") return event.step !== "setting up";
  return event.type === "waiting" || (event.type === "iteration_finished" && event.outcome !== "cut_short");
}

/** In the background process: tells the one that started it how the start went. */
export function reportToLauncher(listener: Listener): Listener {
  if (!detached) return listener;
  let loopId: string | null = null;
  // The launcher may have gone already, which is no error.
  const report = (underWay: boolean): void => void process.send?.({ loopId, underWay } satisfies Report, () => {});
  return (event, worker) => {
    listener(event, worker);
    if (!process.connected) return;
    if (event.type === "run_started") {
      loopId = event.loopId;
      report(false);
    } else if (loopId && showsWork(event)) report(true);
    else if (event.type === "agent_started") setTimeout(report, FIRST_CALL_MS, true).unref();
  };
}

/** Starts this same command in a session of its own, and stays until it is under way or has refused. */
export async function detach({ ralphArgv, cwd, env, output, workspace }: Context, json: boolean): Promise<number> {
  const { root } = workspace();
  const logFile = join(root, ".ralph", "logs", `run-${formatStamp(Date.now())}-detached-${process.pid}.log`);
  ensureRalphGitignore(root);
  mkdirSync(dirname(logFile), { recursive: true });
  const log = openSync(logFile, "a");
  const [node, script] = ralphArgv;
  const child = spawn(node, [script, ...process.argv.slice(2)], {
    cwd,
    env: { ...env, [MARK]: String(typedAtMs) },
    detached: true,
    stdio: ["ignore", log, log, "ipc"],
  });
  closeSync(log);

  let loopId: string | null = null;
  const exitCode = await new Promise<number | null>((resolve, reject) => {
    setTimeout(resolve, LONGEST_WAIT_MS, null).unref();
    // Ctrl-C ends only the wait, and the user must learn that the loop goes on.
    process.once("SIGINT", () => resolve(null));
    child.on("error", reject).on("exit", (code) => resolve(code ?? 1));
    child.on("message", (report: Report) => {
      loopId = report.loopId;
      if (report.underWay) resolve(null);
    });
  });
  if (json) output.json({ loop_id: loopId, pid: child.pid, log_path: logFile, exit_code: exitCode });
  if (exitCode !== null) {
    (exitCode === 0 && !json ? process.stdout : process.stderr).write(readFileSync(logFile));
    return exitCode;
  }
  if (child.connected) child.disconnect();
  child.unref();
  if (!json) {
    output.line(
      `${output.style("green", `Running in the background${loopId ? ` as ${loopId}` : ""}`)} (process ${child.pid}). It outlives this terminal.`,
    );
    output.line(
      `  See it:   ralph status, or tail -f ${relative(cwd, logFile)}\n  Stop it:  ralph loops stop${loopId ? ` ${loopId}` : ""}\n  Later:    ralph report`,
    );
  }
  return 0;
}
