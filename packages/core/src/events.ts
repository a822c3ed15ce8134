export type { ProjectEvent } from "./events/log.ts";
export { type EventFilter, readEvents } from "./events/read.ts";
