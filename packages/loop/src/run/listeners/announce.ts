import { type Announcement, announceLoop } from "@ralph/core/loops/presence";
import { hasCode } from "@ralph/core/system/errno";
import { type Emit, type Listener, warn } from "../../events.ts";
import type { Surroundings } from "../../request.ts";
import type { Voice } from "../run.ts";
import { createEventLog } from "./event-log.ts";
import { createLiveStatus } from "./live-status.ts";

/** Announces a loop, and has its events reach its own event log and live status as well as the listener. */
export async function openVoice(
  { workspace, listener }: Pick<Surroundings, "workspace"> & { listener: Listener },
  announcement: Announcement,
  worker = 0,
): Promise<Voice> {
  const loopId = announcement.id;
  const presence = await announceLoop(workspace, announcement);
  const log = createEventLog(presence, loopId);
  const live = createLiveStatus(workspace.projectRoot, loopId);
  const emitAs =
    (number: number): Emit =>
    (event) => {
      listener(event, number);
      live.take(event);
      try {
        if (event.type !== "agent_output") log(event);
      } catch (error) {
        // The next write of state says so, and the end of the run must still be told.
        if (!hasCode(error, "ENOSPC", "EDQUOT")) throw error;
      }
    };
  const emit = emitAs(worker);
  for (const problem of presence.problems) warn(emit, problem.message);
  return {
    loopId,
    presence,
    emit,
    emitAs,
    close(reason) {
      live.stop();
      return presence.withdraw(reason);
    },
  };
}
