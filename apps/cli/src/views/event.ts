import type { ProjectEvent } from "@ralph/core/events";
import { oneLine } from "@ralph/core/system/text";
import { formatTime } from "../output/layout.ts";

export function eventJson({ ts, topic, payload, loopId, iteration, hat }: ProjectEvent, project: string): object {
  return { ts, topic, payload, loop_id: loopId, project, iteration, hat };
}

export function eventCells({ ts, loopId, topic, payload }: ProjectEvent, nowMs: number): string[] {
  return [`[${formatTime(ts, nowMs)}]`, oneLine(loopId), oneLine(topic, 60), oneLine(payload, 300)];
}
