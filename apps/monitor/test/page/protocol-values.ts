import type { LoopState, MonitorEvent, Snapshot, VmState } from "../../src/lib/protocol.ts";

// Protocol values for the unit tests of the page's logic. The browser tests get theirs from the real server.

export function vmState(fields: Partial<VmState> = {}): VmState {
  const config = { name: "vm", host: "localhost", user: "dev", local: true, watchDir: "/logs" };
  return {
    ...config,
    connection: "connected",
    since: 0,
    error: null,
    hint: null,
    nextRetryAt: null,
    clockOffsetMs: 0,
    ...fields,
  };
}

export function loopState(loopId: string, fields: Partial<LoopState> = {}): LoopState {
  return {
    loopId,
    vmName: "vm",
    vmConfig: vmState(),
    sessionFile: `/logs/${loopId}.jsonl`,
    status: "connected",
    health: "running",
    currentIteration: 0,
    mode: null,
    branch: null,
    model: null,
    project: loopId,
    projectPath: null,
    replaced: false,
    agent: null,
    startedAt: 0,
    finishedAt: null,
    lastActivity: 60_000,
    task: null,
    progress: null,
    workers: [],
    queue: null,
    doing: null,
    stuckOn: null,
    waiting: null,
    ended: null,
    costUsd: null,
    listCostUsd: null,
    counts: { toolCalls: 0, commits: 0, errors: 0 },
    activity: { lastBucketAt: 0, toolCalls: [], errors: [] },
    ...fields,
  };
}

export function event(seq: number, fields: Partial<MonitorEvent> = {}): MonitorEvent {
  const place = { id: `e${seq}`, seq, order: seq, vmName: "vm", loopId: "shop", timestamp: 0 };
  return { ...place, type: "notice", summary: `Event ${seq}`, tone: "plain", failed: false, ...fields } as MonitorEvent;
}

export function snapshot(fields: Partial<Snapshot> = {}): Snapshot {
  return {
    type: "snapshot",
    epoch: "first",
    seq: 0,
    now: 0,
    resumed: false,
    gaps: [],
    vms: [vmState()],
    loops: { shop: loopState("shop") },
    alerts: [],
    recentEvents: {},
    totals: { toolCallsPerMinute: 0, commitsPerHour: 0, errorsPerHour: 0, costUsd: null },
    ...fields,
  };
}
