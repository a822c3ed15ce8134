import { ACTIVITY_BUCKET_MS, ACTIVITY_BUCKETS, type LoopState } from "../../lib/protocol.ts";

/** One busy minute among quiet ones should not look like a storm. */
const LOWEST_PEAK = 10;

export interface Bar {
  toolCalls: number;
  errors: number;
  /** From 0 to 1. */
  height: number;
  errorHeight: number;
}

/** The minutes up to `untilMs`. A silent loop sends no news, so its bars move left by the page's own clock. */
export function barsOf(activity: LoopState["activity"], untilMs: number): Bar[] {
  const shift = Math.max(0, Math.floor((untilMs - activity.lastBucketAt) / ACTIVITY_BUCKET_MS));
  const minutes = Array.from({ length: ACTIVITY_BUCKETS }, (_, index) => ({
    toolCalls: activity.toolCalls[index + shift] ?? 0,
    errors: activity.errors[index + shift] ?? 0,
  }));
  const peak = Math.max(LOWEST_PEAK, ...minutes.flatMap(({ toolCalls, errors }) => [toolCalls, errors]));
  return minutes.map((minute) => ({
    ...minute,
    height: Math.max(minute.toolCalls, minute.errors) / peak,
    errorHeight: minute.errors / peak,
  }));
}
