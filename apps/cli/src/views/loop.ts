import type { Loop } from "@ralph/core/loops/list";
import { formatClock } from "@ralph/core/system/format";

/** What a loop is doing. Each field is null for one that is not running. */
export function liveJson(live: Loop["live"]): object {
  return {
    task: live?.task ?? null,
    iteration: live?.iteration ?? null,
    activity: live?.activity ?? null,
    waiting_until: live?.waitingUntil ?? null,
    merge_queue: live?.mergeQueue ?? null,
  };
}

export const runningJson = ({ id, live }: Pick<Loop, "id" | "live">): object => ({ id, ...liveJson(live) });

/** "waiting until 03:10", or null for a loop that does not wait. */
export function waitingUntil(live: Loop["live"], nowMs: number): string | null {
  const untilMs = Date.parse(live?.waitingUntil ?? "");
  return untilMs ? `waiting until ${formatClock(untilMs, nowMs)}` : null;
}
