import { type Announcement, announceLoop, type Presence } from "@ralph/core/loops/presence";
import { hasCode } from "@ralph/core/system/errno";
import type { Workspace } from "@ralph/core/workspace";
import { type Emit, type Listener, warn } from "../../events.ts";
import { createEventLog } from "./event-log.ts";
import { createLiveStatus } from "./live-status.ts";

/** A loop as the outside sees it: its id, its registration, and where its events go. */
export interface AnnouncedLoop {
  id: string;
  presence: Presence;
  emit: Emit;
  /** The same, on behalf of one worker of a parallel run. */
  emitAs(worker: number): Emit;
  close(reason: string): Promise<void>;
}

/** Announces a loop, and has its events reach its own event log and live status as well as the listener. */
export async function announce(
  { workspace, listener }: { workspace: Workspace; listener: Listener },
  announcement: Announcement,
  worker = 0,
): Promise<AnnouncedLoop> {
  const { id } = announcement;
  const presence = await announceLoop(workspace, announcement);
  const log = createEventLog(presence, id);
  const live = createLiveStatus(workspace.projectRoot, id);
  const emitAs =
    (number: number): Emit =>
    (event) => {
      listener(event, number);
      live.take(event);
      try {
        log(event);
      } catch (error) {
        // The next write of state says so, and the end of the run must still be told.
        if (!hasCode(error, "ENOSPC", "EDQUOT")) throw error;
      }
    };
  const emit = emitAs(worker);
  for (const problem of presence.problems) warn(emit, problem.message);
  const close = (reason: string): Promise<void> => {
    live.stop();
    return presence.withdraw(reason);
  };
  return { id, presence, emit, emitAs, close };
}
