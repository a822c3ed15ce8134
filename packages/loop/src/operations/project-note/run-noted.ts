import type { NotedRun } from "@ralph/agents/project-note";
import { shellQuote } from "@ralph/core/system/text";
import type { Listener, RunEvent } from "../../events.ts";
import type { RunSummary } from "../../run/drive.ts";
import { commandAgain } from "../../run/ending.ts";
import type { RunRequest } from "../../run/request.ts";
import { runLoop } from "../../run/run-loop.ts";
import { restateProject } from "./restate.ts";

/** Quick iterations share one note. */
const RESTATE_AFTER_MS = 1000;
/** A long list takes a while to describe, and is described less often. */
const MOST_TIME_SHARE = 1 / 50;
const LONGEST_WAIT_MS = 5000;

const CHANGES: RunEvent["type"][] = [
  ...(["iteration_started", "iteration_finished", "task_done", "task_blocked"] as const),
  ...(["merge", "pull_request", "machine_step", "waiting", "resumed"] as const),
];

/** Those without which the next run would do other work, deliver it elsewhere, or leave the sandbox. */
function flagsOf({ listFile, issues, pr, fleet, config }: RunRequest): string[] {
  return [
    listFile && `--prd-file ${shellQuote(listFile)}`,
    issues && `--issues ${shellQuote(issues)}`,
    pr && "--pr",
    fleet && `--fleet ${shellQuote(fleet.address)}`,
    config.sandbox.enabled && "--sandbox",
  ].flatMap((flag) => flag || []);
}

/** `runLoop`, with the project's note kept true from the run's start to its end. */
export async function runNotedLoop(request: RunRequest): Promise<RunSummary> {
  let started: NotedRun | undefined;
  let timer: NodeJS.Timeout | undefined;
  let waitMs = RESTATE_AFTER_MS;
  let summary: RunSummary | undefined;

  function restate(): void {
    timer = undefined;
    const before = performance.now();
    restateProject(request, { started });
    waitMs = Math.min(Math.max(RESTATE_AFTER_MS, (performance.now() - before) / MOST_TIME_SHARE), LONGEST_WAIT_MS);
  }

  const listener: Listener = (event, worker) => {
    request.listener(event, worker);
    if (event.type === "run_started") {
      started = {
        loopId: event.loopId,
        branch: event.branch,
        file: event.mode === "tasks" ? event.source : null,
        startedMs: Date.now(),
        isDead: false,
        command: commandAgain(request, (words) => ["ralph", words, ...flagsOf(request)].join(" ")),
      };
      restate();
    } else if (started && CHANGES.includes(event.type)) timer ??= setTimeout(restate, waitMs).unref();
  };

  try {
    summary = await runLoop({ ...request, listener });
    return summary;
  } finally {
    clearTimeout(timer);
    if (started) restateProject(request, { started, lastHint: summary?.hint ?? null });
  }
}
