export { type Loop, type LoopStatus, listLoops } from "./loops/list.ts";
export type { LiveStatus, QueuedBranch } from "./loops/live-status.ts";
