import { emit } from "./operations/emit.ts";
import { resolveWorkspace } from "./workspace.ts";

export type { ProjectEvent } from "./events/log.ts";
export { type EventFilter, readEvents } from "./events/read.ts";

/**
 * Records an event in the project at `root`, as `ralph emit` does. The payload is text or any JSON value. That of
 * the topic "human.guidance" goes into every later prompt of the running loops, or of the one that `loopId` names.
 * Gives the running loops that it went to.
 */
export function emitEvent(
  root: string,
  event: { topic: string; payload?: unknown; loopId?: string },
): { loopIds: string[]; warnings: string[] } {
  const { topic, payload, loopId } = event;
  const { loopIds, warnings } = emit(
    { workspace: resolveWorkspace(root), env: process.env },
    { topic, payload, loopId },
  );
  return { loopIds, warnings };
}
