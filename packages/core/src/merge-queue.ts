export { type MergeEntry, type MergeState, readMergeQueue } from "./merge-queue/queue.ts";
