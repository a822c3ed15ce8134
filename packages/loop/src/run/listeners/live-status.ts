import type { LiveStatus } from "@ralph/core/loops/live-status";
import { writeLiveStatus } from "@ralph/core/loops/presence";
import { type Emit, narrate, type RunEvent } from "../../events.ts";

const WRITE_EVERY_MS = 200;

/** Keeps the small file from which `ralph status` and `ralph loops` tell what a loop is doing. */
export function createLiveStatus(projectRoot: string, loopId: string): { take: Emit; stop(): void } {
  const status: LiveStatus = { task: null, iteration: 0, activity: "Starting", waitingUntil: null, logFile: null };
  /** Put into words only when it is written, since an agent can print a million lines a second. */
  let latest: RunEvent | null = null;
  let timer: NodeJS.Timeout | null = null;
  let stopped = false;
  /** What a run with workers says of itself. */
  let asLeader: string | null = null;

  function write(): void {
    timer = null;
    // Each worker is a loop of its own, so the last thing that the run itself did may be hours old.
    const leads = asLeader && (latest?.type === "check_finished" || latest?.type === "resumed");
    const said = leads ? asLeader : latest && narrate(latest, Date.now()).at(-1)?.text;
    status.activity = said || status.activity;
    try {
      writeLiveStatus(projectRoot, loopId, status);
    } catch {
      // Only a display. If the disk is full, the next write of state says so.
    }
  }

  return {
    take(event) {
      if (stopped || event.type === "notice" || event.type === "task_taken") return;
      if (event.type === "merge_queue") {
        const { checking, waiting } = event;
        status.mergeQueue = checking.length + waiting.length > 0 ? { checking, waiting } : undefined;
        timer ??= setTimeout(write, WRITE_EVERY_MS);
        return;
      }
      if (event.type === "run_started" && event.workers > 1) asLeader = `Running up to ${event.workers} tasks at once`;
      if (event.type === "run_started" && event.fleet) asLeader = `Handing out tasks through ${event.fleet}`;
      if (event.type === "log_opened") status.logFile = event.logFile;
      if (event.type === "iteration_started") Object.assign(status, { task: event.task, iteration: event.iteration });
      if (event.type === "waiting" && event.cause === "idle") status.task = null;
      status.waitingUntil =
        event.type === "waiting" && event.untilMs !== null ? new Date(event.untilMs).toISOString() : null;
      const isSaid =
        event.type === "agent_output"
          ? event.events.some(({ type }) => type === "tool_call" || type === "text")
          : event.type !== "agent_started" && event.type !== "log_opened";
      if (isSaid) latest = event;
      if (event.type === "waiting" || event.type === "run_started") {
        clearTimeout(timer ?? undefined);
        write();
      } else timer ??= setTimeout(write, WRITE_EVERY_MS);
    },
    stop() {
      stopped = true;
      clearTimeout(timer ?? undefined);
    },
  };
}
