export { type Loop, type LoopStatus, listLoops } from "./loops/list.ts";
export type { LiveStatus } from "./loops/live-status.ts";
