// What the server tells a browser. No Node imports here: the page uses this file too.
// Times are milliseconds since the epoch on the server's clock. Every string from a VM is untrusted text.

import type { EndReason, IterationOutcome, Progress, TaskRef } from "@ralph/agents/loop-events";
import type { Narration } from "@ralph/agents/narrate-loop";
import type { NeedKind, NotedTask } from "@ralph/agents/project-note";

/** Events kept for each VM. */
export const RING_SIZE = 500;
/** Events of each VM that a new browser gets. */
export const SNAPSHOT_SIZE = 100;
/** The server sends `totals` at least this often, so a longer silence means a dead link. */
export const HEARTBEAT_MS = 5000;
/** Clocks that differ by less than this count as the same. */
export const CLOCK_TOLERANCE_MS = 30_000;
/** With this in `Accept`, an events route sends a `PageLine` for each event as it is found. */
export const EVENT_STREAM_TYPE = "application/x-ndjson";
export const ACTIVITY_BUCKET_MS = 60_000;
export const ACTIVITY_BUCKETS = 30;

export type Tone = Narration["tone"];

/** What a browser may know of a VM's entry: never a key or a password. */
export interface PublicVmConfig {
  name: string;
  host: string;
  user: string;
  local: boolean;
}

export interface VmState extends PublicVmConfig {
  watchDir: string;
  /** `connecting` is the first attempt only. Later attempts stay `disconnected` until one succeeds. */
  connection: "connecting" | "connected" | "disconnected";
  /** When `connection` last changed. */
  since: number;
  /** Why it is disconnected; or, while connected, a folder or file that cannot be read. */
  error: string | null;
  /** How to fix `error`. */
  hint: string | null;
  nextRetryAt: number | null;
  /** How far its clock is behind the server's, where it could be asked. */
  clockOffsetMs: number;
}

/** Something that will not fix itself. It lasts as long as its cause does. */
export interface Alert {
  /** The same while it lasts, and another where the same trouble comes back. */
  id: string;
  kind: NeedKind | "stale" | "disconnected" | "unreadable";
  vmName: string;
  /** The VM's name, for the last two kinds. */
  project: string;
  projectPath: string | null;
  /** The loop that shows most of it; null where none has a log. */
  loopId: string | null;
  task: TaskRef | null;
  reason: string;
  hint: string | null;
  /** What deals with it, as typed on the monitor's machine. */
  command: string;
}

/**
 * `waiting`: for a usage limit or an outage to pass. `stale`: silent for five minutes without having ended.
 * `errored`: it ended, or stopped, with work left. `disconnected`: it had not ended when its VM was last reached.
 */
export type Health = "running" | "waiting" | "stale" | "errored" | "completed" | "disconnected";

export type Phase = "setting up" | "working" | "checking" | "merging";

/** One worker of a parallel run. With neither a task nor a wait, it is idle. */
export interface WorkerState extends Pick<LoopState, "task" | "doing" | "waiting"> {
  /** From 1. The merge queue has 0. */
  worker: number;
  phase: Phase | null;
}

/** A loop is one log file. The logs of a parallel run's workers belong to the run's. */
export interface LoopState {
  /** `<vm>:<path below watchDir>`. */
  loopId: string;
  vmName: string;
  vmConfig: PublicVmConfig;
  /** The file's path on its VM. */
  sessionFile: string;
  /** `inactive`: connected, and silent for five minutes. */
  status: "connected" | "disconnected" | "inactive";
  health: Health;
  /** 0 until the log names one. */
  currentIteration: number;
  mode: string | null;
  branch: string | null;
  model: string | null;
  project: string | null;
  /** Tells projects of the same name apart. */
  projectPath: string | null;
  /** A later loop has taken its place. */
  replaced: boolean;
  agent: string | null;
  startedAt: number;
  finishedAt: number | null;
  lastActivity: number;
  /** Only `ralph run` reports these two. `position` is the task's 1-based place in the list. */
  task: { id: string; title: string; position: number; attempt: number } | null;
  progress: Progress | null;
  /** Empty unless a parallel run is going. `task` and `doing` are then those of the worker that last began a step. */
  workers: WorkerState[];
  /** Set while a parallel run merges what its workers have handed over. */
  queue: WorkerState | null;
  /** What it is doing now: "Running: `npm test`". Null once it has ended. */
  doing: { text: string; since: number } | null;
  /** The last thing that held it back and has not cleared since: a red gate, a refused claim, a blocked task. */
  stuckOn: string | null;
  /** Set while `health` is `waiting`. */
  waiting: { reason: string; until: number | null } | null;
  /** Set once it has ended. `reason` is null for a log that Ralph did not write. */
  ended: { reason: EndReason | "killed" | null; message: string; hint: string | null } | null;
  /** Of this run. Null where the agent reports none. */
  costUsd: number | null;
  /** Of its whole list, as in `ralph status`. Only the latest loop on a list has it. */
  listCostUsd: number | null;
  /** Since it began. */
  counts: { toolCalls: number; commits: number; errors: number };
  /** Tool calls and errors in `ACTIVITY_BUCKETS` buckets, oldest first. The last one begins at `lastBucketAt`. */
  activity: { lastBucketAt: number; toolCalls: number[]; errors: number[] };
}

interface EventBase {
  /** Made of the log, the line and the block. A `tool_paired` has its call's id, and replaces that row. */
  id: string;
  /** For `before`, `after` and `at` in the events routes. */
  cursor: string;
  /** Rises with every event that the server sends, over all VMs. 0 for one that was read from the log on request. */
  seq: number;
  /** The `seq` that the row first had. */
  order: number;
  vmName: string;
  loopId: string;
  /** The agent's own time where it has one; otherwise when the line arrived, or an estimate for an old line. */
  timestamp: number;
  /** One plain line. */
  summary: string;
  tone: Tone;
  /** A failed tool, check or agent. These are what the status bar counts as errors. */
  failed: boolean;
  /** It was written while the server could not see the log, so it may come out of the order of time. */
  late?: boolean;
  /** A sub-agent's step. */
  nested?: boolean;
  /** Which worker of a parallel run did it. */
  worker?: number;
}

interface CallFields {
  toolName: string;
  toolUseId: string;
  /** The tool's arguments, with long values shortened. */
  input: unknown;
  /** The command line, where the tool runs one. */
  command?: string;
  model: string | null;
  sessionId: string | null;
}

/** Long texts are shortened in the middle, with a line that says how much is left out. */
export type MonitorEvent = EventBase &
  /** `abandoned`: its agent has ended without a result for it. */
  (
    | ({ type: "tool_call"; abandoned?: boolean } & CallFields)
    | ({
        type: "tool_paired";
        durationMs: number | null;
        resultContent: string;
        /** "3 files found", "exit 1". */
        resultSummary: string;
        /** Unified. */
        diff?: string;
        /** The lines of the whole diff, however much of it is left out here. */
        changes?: { added: number; removed: number };
      } & CallFields)
    /** A result whose call was never seen. */
    | { type: "tool_result"; toolUseId: string; content: string; durationMs: number | null }
    /** What the agent says; with `reasoning`, what it thinks. */
    | { type: "thinking"; excerpt: string; fullText: string; reasoning: boolean }
    | { type: "iteration"; iterationNumber: number }
    /** A line that is not JSON. */
    | { type: "raw"; line: string }
    /** News from Ralph, the agent or the monitor: a gate's result, a finished task, a retry, a truncated log. */
    | { type: "notice"; command?: string; output?: string; durationMs?: number; refused?: boolean }
  );

type Without<Union, Key extends PropertyKey> = Union extends unknown ? Omit<Union, Key> : never;

/** An event without its place in a feed. */
export type Row = Without<MonitorEvent, Exclude<keyof EventBase, "summary" | "tone" | "failed">>;

/** What follows the events of an events route. */
export interface PageEnd {
  /** It stopped at `limit`, so there may be more. */
  more: boolean;
  /** It met the start of a log whose older lines have been deleted. */
  cut: boolean;
  /** Of the latest event when the request came. Later ones may be missing from the answer. */
  seq: number;
}

export type PageLine = { event: MonitorEvent } | { end: PageEnd } | { error: string };

/** A part of a loop's time. */
export interface Stretch {
  kind: "setup" | "work" | "check" | "merge" | "wait";
  label: string;
  from: number;
  /** Null where the log does not say that it is over. */
  to: number | null;
  failed: boolean;
  /** 0 for the run itself. */
  worker: number;
  /** Its place among the events. */
  cursor: string;
}

/** An attempt that failed. */
export interface Setback {
  task: TaskRef;
  iteration: number;
  outcome: IterationOutcome;
  reason: string | null;
  at: number;
  cursor: string;
  /** The cursors of the check that refused the claim, and of the agent's last edit before it. */
  failedCheck: string | null;
  lastEdit: string | null;
}

/** What `/api/loops/<id>/story` gives. */
export interface Story {
  loopId: string;
  /** For the latest loop on a list, all of the list as `ralph status` has it. Otherwise those that the log names. */
  tasks: NotedTask[];
  stretches: Stretch[];
  setbacks: Setback[];
  /** Its start is no longer known. */
  isCut: boolean;
}

/** The status bar. Counted from the files, so it outlasts the ring and a restart. */
export interface Totals {
  toolCallsPerMinute: number;
  commitsPerHour: number;
  errorsPerHour: number;
  /** Over the loops that are listed. Null where none reports a cost. */
  costUsd: number | null;
  /** Set where an agent reports no cost, or a VM has not been read. */
  costIsPartial?: boolean;
}

/**
 * The first message on `/ws`. To resume, connect to `/ws?epoch=<epoch>&after=<seq>`, where `seq` is the highest
 * one seen in a snapshot or an event.
 */
export interface Snapshot {
  type: "snapshot";
  /** Names this run of the server. A cursor from another run is void. */
  epoch: string;
  seq: number;
  now: number;
  /** True: `recentEvents` holds what came after the cursor, to be added. False: it replaces every feed. */
  resumed: boolean;
  /** VMs that had more events after the cursor than their ring holds. The gap lies before their first event here. */
  gaps: string[];
  /** In the config's order. */
  vms: VmState[];
  /** By loop id. */
  loops: Record<string, LoopState>;
  alerts: Alert[];
  /** By loop id, each in `order`. */
  recentEvents: Record<string, MonitorEvent[]>;
  totals: Totals;
}

export type ServerMessage =
  | Snapshot
  | { type: "event"; loopId: string; event: MonitorEvent }
  /** It comes before a new loop's first event. */
  | { type: "loop_status"; loopId: string; state: LoopState }
  /** Its file is gone, or has been silent for too long. Its events go with it. */
  | { type: "loop_removed"; loopId: string }
  | { type: "vm_status"; vm: VmState }
  /** It replaces all of that VM's. */
  | { type: "alerts"; vmName: string; alerts: Alert[] }
  | { type: "totals"; totals: Totals; now: number };
