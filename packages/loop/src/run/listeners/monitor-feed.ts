import type { LoopEvent, StreamLine } from "@ralph/agents/loop-events";
import { messageOf } from "@ralph/core/system/errno";
import { isFields, parseJson } from "@ralph/core/system/fields";
import type { Listener, RunEvent } from "../../events.ts";
import { newStreamName, openStreamFolder, StreamFile } from "./stream-file.ts";

const HEARTBEAT_MS = 60_000;

type Started = Extract<LoopEvent, { type: "run_started" }>;

/** An agent's line must not pass for Ralph's, however it spells the word. */
function defused(line: string): string {
  if (!line.includes('"ralph"') && !line.includes("\\u00")) return line;
  const record = parseJson(line);
  return isFields(record) && record.type === "ralph" ? `> ${line}` : line;
}

/** Writes the run, and each parallel worker, to a file that the monitor follows. It never fails the loop. */
export function createMonitorFeed(
  env: NodeJS.ProcessEnv,
  costSoFar: () => number | null,
  onTrouble: (text: string) => void,
): { take: Listener; close(): void } {
  const feeds = new Map<number, { file: StreamFile; context: Map<string, LoopEvent> }>();
  const name = newStreamName("build");
  let started: Started | null = null;
  let startedMs = 0;
  const commits = new Set<string>();
  let flushIsDue = false;
  let closed = false;
  const heartbeat = setInterval(() => guarded(beat), HEARTBEAT_MS).unref();

  function lineOf(event: LoopEvent, repeated?: true): string {
    const run = { startedMs, costUsd: costSoFar(), commits: commits.size };
    const timestamp = new Date().toISOString();
    return JSON.stringify({ type: "ralph", repeated, timestamp, event, run } satisfies StreamLine);
  }

  function guarded(action: () => void): void {
    try {
      if (!closed) action();
    } catch (error) {
      close();
      const hint = "Set RALPH_STREAM_DIR to a folder that you can write to.";
      onTrouble(`The monitor will not see this run: ${messageOf(error)}. ${hint}`);
    }
  }

  function flush(): void {
    flushIsDue = false;
    for (const { file } of feeds.values()) file.flush();
  }

  function beat(): void {
    for (const { file } of feeds.values()) {
      file.reopenIfDeleted();
      file.append(lineOf({ type: "heartbeat" }));
    }
    flush();
  }

  function open(worker: number, run: Started): void {
    const start = worker === 0 ? run : { ...run, loopId: `${run.loopId}-worker-${worker}`, worker };
    const context = new Map<string, LoopEvent>([[start.type, start]]);
    // The monitor knows a worker's file by its name, and shows it as part of the run.
    const ownName = worker === 0 ? name : `${name}.worker-${worker}`;
    const file = new StreamFile(openStreamFolder(env), ownName, () =>
      [...context.values()].map((event) => lineOf(event, true)),
    );
    feeds.set(worker, { file, context });
    if (worker !== 0) file.append(lineOf(start));
  }

  function write(event: RunEvent, worker: number): void {
    if (event.type === "run_started") [started, startedMs] = [event, Date.now()];
    if (event.type === "task_done" && event.commit) commits.add(event.commit);
    if (!started || event.type === "log_opened") return;
    if (!feeds.has(worker)) open(worker, started);
    const everywhere = event.type === "run_ended";
    for (const [number, { file, context }] of feeds) {
      if (number !== worker && !everywhere) continue;
      if (event.type === "iteration_started" || event.type === "agent_started") context.set(event.type, event);
      if (event.type !== "agent_output") file.append(lineOf(event));
      else if (event.line) file.append(defused(event.line));
    }
    if (everywhere) flush();
    else if (!flushIsDue) {
      flushIsDue = true;
      setImmediate(() => guarded(flush));
    }
  }

  function close(): void {
    if (closed) return;
    closed = true;
    clearInterval(heartbeat);
    for (const { file } of feeds.values()) file.close();
  }

  return { take: (event, worker) => guarded(() => write(event, worker)), close };
}
